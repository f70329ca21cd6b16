package config

import (
	"errors"
	"time"
)

// Moment is a time in a file: RFC 3339, or a day, which means its start in UTC.
type Moment time.Time

// IsZero reports whether the file leaves the time out.
func (m Moment) IsZero() bool { return time.Time(m).IsZero() }

func (m Moment) String() string { return time.Time(m).UTC().Format(time.RFC3339) }

// MarshalText is String.
func (m Moment) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads either form.
func (m *Moment) UnmarshalText(text []byte) error {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if parsed, err := time.Parse(layout, string(text)); err == nil {
			*m = Moment(parsed)
			return nil
		}
	}
	return errors.New("expected a day such as 2027-01-31, or a time such as 2027-01-31T18:00:00Z")
}
