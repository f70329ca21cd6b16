package detect

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"tunic/core/detect/internal/scan"
)

const (
	// DefaultMaxHold is Options.MaxHold when that is 0.
	DefaultMaxHold = 64
	// MaxMaxHold bounds Options.MaxHold, since a stream reads that much again for each piece.
	MaxMaxHold = 4096
	// maxPatternSize bounds a compiled pattern, in instructions: each costs time on every byte of text.
	maxPatternSize = 5000
)

// categoryName keeps a user's category fit for a label.
var categoryName = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,31}$`)

type pattern struct {
	Pattern
	whole *regexp.Regexp
	// later matches one character and then the pattern, so that \b and ^ see what precedes a search.
	later   *regexp.Regexp
	maxHold int
}

func patternPasses(o Options) ([]scan.Pass, error) {
	if o.MaxHold < 0 || o.MaxHold > MaxMaxHold {
		return nil, fmt.Errorf("max_hold is %d; it must be between 0 and %d", o.MaxHold, MaxMaxHold)
	}
	if o.MaxHold == 0 {
		o.MaxHold = DefaultMaxHold
	}
	var passes []scan.Pass
	for i, p := range o.Patterns {
		if p.Name == "" {
			return nil, fmt.Errorf("pattern %d has no name", i+1)
		}
		if slices.ContainsFunc(o.Patterns[:i], func(q Pattern) bool { return q.Name == p.Name }) {
			return nil, fmt.Errorf("pattern %q: two patterns have this name", p.Name)
		}
		compiled, err := compilePattern(p, o.MaxHold)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", p.Name, err)
		}
		if !slices.Contains(o.Off, p.Category) {
			passes = append(passes, scan.Func(compiled.scan))
		}
	}
	return passes, nil
}

func compilePattern(p Pattern, maxHold int) (*pattern, error) {
	if !categoryName.MatchString(string(p.Category)) {
		return nil, fmt.Errorf("category %q must be up to 32 capital letters, digits and underscores, such as EMPLOYEE_ID", p.Category)
	}
	tree, err := syntax.Parse(p.Regex, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if matchesNothing(tree) {
		return nil, errors.New("it matches empty text")
	}
	if program, err := syntax.Compile(tree.Simplify()); err != nil || len(program.Inst) > maxPatternSize {
		return nil, fmt.Errorf("it compiles to more than %d instructions", maxPatternSize)
	}
	whole, err := regexp.Compile(p.Regex)
	if err != nil {
		return nil, err
	}
	later, err := regexp.Compile(`(?s:.)(` + tree.String() + `)`)
	return &pattern{p, whole, later, maxHold}, err
}

// matchesNothing reports whether a match can be zero bytes long.
func matchesNothing(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, matchesNothing)
	case syntax.OpRepeat:
		return re.Min == 0 || matchesNothing(re.Sub[0])
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !matchesNothing(sub) })
	default:
		return true
	}
}

func (p *pattern) scan(s *scan.Scanner, from int) (resume, hold int) {
	if s.Final && from == 0 {
		for _, m := range p.whole.FindAllStringIndex(s.Text, -1) {
			s.Report(m[0], m[1], p.Category, p.Name)
		}
		return len(s.Text), len(s.Text)
	}
	open := len(s.Text) // a match that starts here or later may be incomplete
	if !s.Final {
		for open -= p.maxHold; open > 0 && open < len(s.Text) && !utf8.RuneStart(s.Text[open]); {
			open++
		}
	}
	for from < open {
		start, end := p.next(s, from)
		if start >= open {
			return open, open
		}
		before := s.Checkpoint()
		s.Ended(min(end, start+scan.MaxValue))
		if s.Report(start, end, p.Category, p.Name); s.Rollback(before) {
			return start, start
		}
		from = end
	}
	return from, from
}

// next returns the first match at or after from, or the end of the text.
func (p *pattern) next(s *scan.Scanner, from int) (start, end int) {
	if from == 0 {
		if m := p.whole.FindStringIndex(s.Text); m != nil {
			return m[0], m[1]
		}
	} else {
		_, size := s.RuneBefore(from)
		from -= size
		if m := p.later.FindStringSubmatchIndex(s.Text[from:]); m != nil {
			return from + m[2], from + m[3]
		}
	}
	return len(s.Text), len(s.Text)
}
