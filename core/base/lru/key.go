package lru

import "hash/maphash"

// Key names a text in this process only: the seeds are random and secret,
// so a sender cannot make two texts share one.
type Key [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// With returns the Key of k followed by a name and a text.
func (k Key) With(name, text string) Key {
	input := struct {
		before     Key
		name, text string
	}{k, name, text}
	return Key{maphash.Comparable(seeds[0], input), maphash.Comparable(seeds[1], input)}
}

// Join returns the Key of k followed by another.
func (k Key) Join(other Key) Key {
	both := [2]Key{k, other}
	return Key{maphash.Comparable(seeds[0], both), maphash.Comparable(seeds[1], both)}
}
