// Package detect finds personal data and secrets in text, whole or streamed.
//
// Every rule starts at one position, looks a bounded way back and reads forward
// through a scanner that notes when the text ran out. A stream therefore runs the
// same rules as Find, and only puts off those that have not seen enough.
package detect

import (
	"fmt"
	"slices"
)

// Category is a kind of value, as it appears in labels and policies.
type Category string

// The built-in categories.
const (
	Email      Category = "EMAIL"
	Phone      Category = "PHONE"
	CNPhone    Category = "CN_PHONE"
	CNID       Category = "CN_ID"
	USSSN      Category = "US_SSN"
	CreditCard Category = "CREDIT_CARD"
	IBAN       Category = "IBAN"
	IPAddress  Category = "IP_ADDRESS"
	Secret     Category = "SECRET"
	Person     Category = "PERSON"
	Address    Category = "ADDRESS"
	User       Category = "USER"
	Host       Category = "HOST"
	Term       Category = "TERM" // one of Options.Always
)

// Builtin lists the categories that need no pattern.
func Builtin() []Category {
	return []Category{Email, Phone, CNPhone, CNID, USSSN, CreditCard, IBAN, IPAddress, Secret, Person, Address, User, Host, Term}
}

// Finding is one value. Start and End are byte offsets on rune boundaries.
type Finding struct {
	Start, End int
	Category   Category
	Rule       string
}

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
}

// Options adjusts a Detector. The zero value finds every built-in category.
type Options struct {
	Off      []Category
	Always   []string // hidden as whole words, in any letter case
	Never    []string // a finding that lies within one of these is dropped
	Patterns []Pattern
	Identity Identity
	MaxHold  int // the longest match of a Pattern that a Stream is sure to find; 0 means DefaultMaxHold
}

// Detector finds values in text. It is safe for concurrent use.
type Detector struct {
	off    []Category
	passes []pass
}

// A pass reads the text from a position on and reports findings to the scanner.
// It returns where to go on when there is more text, and the earliest position
// at which it may yet start a finding.
type pass func(s *scanner, from int) (resume, hold int)

// New checks the options and builds a Detector.
func New(o Options) (*Detector, error) {
	d := &Detector{off: slices.Clone(o.Off), passes: []pass{scanStructured, scanColumns}}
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
	d.passes = slices.Concat(d.passes, patterns, terms)
	if !slices.Contains(o.Off, Person) || !slices.Contains(o.Off, Address) {
		d.passes = append(d.passes, scanWords)
	}
	return d, nil
}

// Find returns the values in text, in order, with overlapping ones merged.
// key is the name of the JSON member that holds text, or "".
func (d *Detector) Find(key, text string) []Finding {
	if text == "" {
		return nil
	}
	s := scanners.Get().(*scanner)
	*s = scanner{off: d.off, key: key, text: text, final: true}
	for _, scan := range d.passes {
		scan(s, 0)
	}
	found, _ := s.settle(len(text))
	*s = scanner{}
	scanners.Put(s)
	return found
}
