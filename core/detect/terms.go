package detect

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tunic/core/base/ascii"
	"tunic/core/detect/decode"
	"tunic/core/detect/internal/scan"
)

// maxTerm bounds an always-hide or never-hide value, in bytes.
const maxTerm = 4096

// A termRule acts on the text from start to end, which spells its term.
type termRule func(s *scan.Scanner, start, end int)

// terms finds fixed strings in any letter case. Spaces, dashes and underscores stand for each other.
type terms struct {
	starts scan.Filter
	edges  map[edge]int // a trie; node 0 is its root
	rules  map[int][]termRule
}

type edge struct {
	node int
	r    rune
}

func termPasses(o Options) ([]scan.Pass, error) {
	t := &terms{edges: map[edge]int{}, rules: map[int][]termRule{}}
	always := map[string]bool{}
	for i, term := range o.Always {
		term = strings.TrimSpace(term)
		if err := checkTerm(term); err != nil {
			return nil, fmt.Errorf("always-hide term %d %w", i+1, err)
		}
		always[strings.ToLower(term)] = true
		t.add(term, func(s *scan.Scanner, start, end int) {
			if isWordPart(s, start, end) {
				s.Report(start, end, Term, "always")
			}
		})
	}
	for i, value := range o.Never {
		value = strings.TrimSpace(plain(value))
		if err := checkTerm(value); err != nil {
			return nil, fmt.Errorf("never-hide value %d %w", i+1, err)
		}
		if always[strings.ToLower(value)] {
			return nil, fmt.Errorf("never-hide value %d is also an always-hide term", i+1)
		}
		t.add(value, func(s *scan.Scanner, start, end int) {
			if strings.EqualFold(norm.NFC.String(s.Text[start:end]), norm.NFC.String(value)) {
				s.Exempt(start, end)
			}
		})
	}
	t.addIdentity(o.Identity)
	if len(t.edges) == 0 {
		return nil, nil
	}
	return []scan.Pass{scan.Func(t.scan)}, nil
}

// plain returns a term as the rules would see it in a text.
func plain(term string) string { return new(decode.Decoder).Whole(term) }

func checkTerm(term string) error {
	switch {
	case term == "":
		return errors.New("is empty")
	case len(term) > maxTerm:
		return fmt.Errorf("is longer than %d bytes", maxTerm)
	case !utf8.ValidString(term):
		return errors.New("is not valid UTF-8")
	}
	return nil
}

// add has rule run at a term, whether its accents are part of their letters or follow them.
func (t *terms) add(term string, rule termRule) {
	if term = plain(term); term == "" {
		return
	}
	spellings := []string{term, norm.NFC.String(term), norm.NFD.String(term)}
	slices.Sort(spellings)
	for _, spelling := range slices.Compact(spellings) {
		t.addSpelling(spelling, rule)
	}
}

func (t *terms) addSpelling(term string, rule termRule) {
	node := 0
	for s, i := (&scan.Scanner{Text: term, Final: true}), 0; i < len(term); {
		r, size := folded(s, i)
		next, ok := t.edges[edge{node, r}]
		if !ok {
			next = len(t.edges) + 1
			t.edges[edge{node, r}] = next
		}
		node, i = next, i+size
	}
	t.rules[node] = append(t.rules[node], rule)
	t.addStarts("", term)
}

// addStarts indexes each spelling of a term's first three bytes that begins with head.
func (t *terms) addStarts(head, rest string) {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case len(head) >= 3:
		t.starts.AddWord(head[:3])
	case rest == "" || ascii.Classes[rest[0]]&(ascii.Space|ascii.Dash|ascii.Underscore) != 0 || strings.HasPrefix(rest, "%20") || r == 0xa0:
		t.starts.AddByte((head + rest)[0])
	default:
		for other := unicode.SimpleFold(r); ; other = unicode.SimpleFold(other) {
			if t.addStarts(head+string(other), rest[size:]); other == r {
				break
			}
		}
	}
}

// folded returns the character at i in a form that is the same for each letter case and each kind of gap.
func folded(s *scan.Scanner, i int) (r rune, size int) {
	r, size = s.Rune(i)
	switch {
	case r == '-' || r == '_' || r == 0xa0:
		return ' ', size
	case s.Is(i, ascii.Space):
		return ' ', s.Run(i, ascii.Space, 16) - i
	case s.Has(i, "%20"):
		return ' ', len("%20")
	}
	for other := unicode.SimpleFold(r); ; other = unicode.SimpleFold(other) {
		if other <= r { // the orbit has wrapped round to its least member
			return other, size
		}
	}
}

func (t *terms) scan(s *scan.Scanner, from int) (resume, hold int) {
	i := t.starts.Next(s.Text, from)
	for ; i < len(s.Text); i = t.starts.Next(s.Text, i+1) {
		before := s.Checkpoint()
		for node, end := 0, i; utf8.RuneStart(s.Text[i]); {
			r, size := folded(s, end)
			if node = t.edges[edge{node, r}]; node == 0 || size == 0 {
				break
			}
			end += size
			for _, rule := range t.rules[node] {
				rule(s, i, end)
			}
		}
		if s.Rollback(before) {
			break
		}
	}
	return i, i
}

// isWord reports whether the text from start to end runs into no letter or digit.
func isWord(s *scan.Scanner, start, end int) bool {
	return (s.EndsWord(start) || s.StartsWord(start)) && (s.StartsWord(end) && !s.Is(end-1, ascii.Alnum) || s.EndsWord(end))
}

// isWordPart is isWord, but also takes a part of an identifier: Falcon in newFalconClient and falcon2.
func isWordPart(s *scan.Scanner, start, end int) bool {
	seam := func(i int) bool {
		return s.Is(i-1, ascii.Lower|ascii.Digit) && s.Is(i, ascii.Upper) || s.Is(i-1, ascii.Upper) && s.Is(i, ascii.Upper) && s.Is(i+1, ascii.Lower)
	}
	numbered := s.Is(end-1, ascii.Letter) && s.Is(end, ascii.Digit)
	if isWord(s, start, end) {
		return true
	}
	// A short term would turn up between the capitals of any base64.
	return end-start > 3 && (s.EndsWord(start) || s.StartsWord(start) || seam(start)) && (s.EndsWord(end) || seam(end) || numbered)
}
