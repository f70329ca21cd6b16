package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"tunic/server/config"
)

// direction says which way from now a duration counts.
type direction time.Duration

const (
	ago   direction = -1
	ahead direction = 1
)

// parseTime reads a flag that holds a time or a duration. "" is the zero time.
func parseTime(flag, text string, counted direction) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return time.Now().Add(time.Duration(counted) * span), nil
	}
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return time.Now().UTC().AddDate(0, 0, int(counted)*int(n)), nil
		}
	}
	var moment config.Moment
	if moment.UnmarshalText([]byte(text)) != nil {
		return time.Time{}, fmt.Errorf("--%s %q is not a duration such as 24h or 7d, a day such as 2027-01-31, or an RFC 3339 time", flag, text)
	}
	return time.Time(moment), nil
}
