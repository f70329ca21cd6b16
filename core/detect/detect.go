// Package detect finds personal data and secrets in text, whole or streamed.
//
// Each package beneath it is one family of rules. Every rule starts at one position,
// looks a bounded way back and reads forward through a scanner that notes when the
// text ran out. A stream therefore runs the same rules as Find, and only puts off
// those that have not seen enough.
package detect

import (
	"fmt"
	"slices"
	"sync"

	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/secret"
)

// Finding is one value. Start and End are byte offsets on rune boundaries.
type Finding = scan.Finding

// Pattern is a user's regular expression, in RE2 syntax.
type Pattern struct {
	Name     string   `yaml:"name"`
	Regex    string   `yaml:"regex"`
	Category Category `yaml:"category"`
}

// Identity is what the local machine knows of its user. Any field may be empty.
type Identity struct {
	Login, Home, Host, GitName, GitEmail string
	Remotes                              []string
	// Workplace also hides the project's path, branch and system version where an agent states them.
	Workplace bool
}

// Options adjusts a Detector. The zero value finds every built-in category that is not a strict one.
type Options struct {
	Off      []Category
	Blocked  []Category // a finding that takes in one of these gets its category
	Strict   bool       // for documents about people: adds the strict categories, and exempts no public figure
	Files    bool       // also finds files in base64, whose length has no bound, so not for a Stream
	Always   []string   // hidden as whole words, in any letter case
	Never    []string   // a finding that lies within one of these is dropped
	Patterns []Pattern
	Identity Identity
	MaxHold  int // the longest match of a Pattern that a Stream is sure to find; 0 means DefaultMaxHold
}

// Detector finds values in text. It is safe for concurrent use.
type Detector struct {
	settings scan.Settings
	own      []scan.Pass // the user's terms and patterns, which have no state
	readers  sync.Pool
}

// New checks the options and builds a Detector.
func New(o Options) (*Detector, error) {
	for _, c := range o.Off {
		if !slices.Contains(Builtin(), c) && !slices.ContainsFunc(o.Patterns, func(p Pattern) bool { return p.Category == c }) {
			return nil, fmt.Errorf("unknown category %q", c)
		}
	}
	patterns, err := patternPasses(o)
	if err != nil {
		return nil, err
	}
	terms, err := termPasses(o)
	if err != nil {
		return nil, err
	}
	d := &Detector{settings: scan.Settings{Off: slices.Clone(o.Off), Blocked: slices.Clone(o.Blocked), Strict: o.Strict, Files: o.Files, Rank: rank}, own: slices.Concat(patterns, terms)}
	for _, info := range categories {
		ownCategory := slices.ContainsFunc(o.Patterns, func(p Pattern) bool { return p.Category == info.Category })
		if info.Strict && !o.Strict && !ownCategory {
			d.settings.Off = append(d.settings.Off, info.Category)
		}
	}
	d.readers.New = func() any { return d.newReader(0) }
	return d, nil
}

// Find returns the values in text, in order, with overlapping ones merged.
// key is the name of the JSON member that holds text, or "".
func (d *Detector) Find(key, text string) []Finding {
	if text == "" {
		return nil
	}
	r := d.readers.Get().(*reader)
	found := r.find(key, text)
	d.readers.Put(r)
	return found
}

// Ordinary reports whether a value is short or an everyday word, and so is to be
// hidden only in a telling context.
func Ordinary(value string) bool { return words.Ordinary(value) }

// PublicPrefix returns the length of the prefix that all keys of a known format
// share, such as sk-ant-api03-, or 0.
func PublicPrefix(key string) int { return secret.PublicPrefix(key) }
