package pass

import (
	"errors"
	"time"
)

const (
	// DaysAhead is how many days after today can be drawn for.
	DaysAhead = 3
	// Grace is how long passes stay good after their day.
	Grace = time.Hour
	// Skew is how far a sidecar's clock may be from the relay's.
	Skew = 5 * time.Minute

	secondsPerDay = 24 * 60 * 60
)

// Day is a day in UTC, counted from 1970. Each has a key of its own.
type Day int

// DayOf returns the day that t falls in.
func DayOf(t time.Time) Day { return Day(t.Unix() / secondsPerDay) }

// Start is the day's midnight.
func (d Day) Start() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Expiry is when the day's passes stop being good.
func (d Day) Expiry() time.Time { return (d + 1).Start().Add(Grace) }

// SpendableAt reports whether a relay takes the day's passes at now.
func (d Day) SpendableAt(now time.Time) bool {
	return !now.Before(d.Start().Add(-Skew)) && now.Before(d.Expiry())
}

// DrawableAt reports whether a relay issues the day's passes at now.
func (d Day) DrawableAt(now time.Time) bool {
	return d <= DayOf(now.Add(Skew))+DaysAhead && now.Before(d.Expiry())
}

func (d Day) String() string { return d.Start().Format(time.DateOnly) }

// MarshalText is String.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what String wrote.
func (d *Day) UnmarshalText(text []byte) error {
	t, err := time.Parse(time.DateOnly, string(text))
	if err != nil || t.Unix() < 0 {
		return errors.New("expected a date such as 2027-01-31")
	}
	*d = DayOf(t)
	return nil
}
