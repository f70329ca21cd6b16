package secret

import (
	"strings"
	"testing"

	"tunic/core/detect/internal/scan"
)

const noise = "q7Zr2LmX9vTb4KcW8nYd3HsF6gJp1RwE5uAx"

func find(x *scan.Triggers, text string) []scan.Finding {
	s := &scan.Scanner{Settings: &scan.Settings{Rank: func(scan.Category) int { return 0 }}, Text: text, Final: true}
	for i := range len(text) - 2 {
		x.Run(s, i)
	}
	found, _ := s.Settle(len(text))
	return found
}

func TestEachVendorPrefixFindsAKey(t *testing.T) {
	x := new(scan.Triggers)
	AddTriggers(x)
	for _, v := range vendors() {
		body := strings.Repeat(noise, 4)[:v.length]
		switch v.rule {
		case "aws":
			body = strings.ToUpper(body)
		case "airtable":
			body = noise[:14] + "." + strings.Repeat("9f", 32)
		}
		text := "x " + v.prefix + body + " y"
		if found := find(x, text); v.length == 0 || len(found) != 1 || found[0].End != len(text)-2 {
			t.Errorf("%s %s: %v", v.rule, v.prefix, found)
		}
	}
}
