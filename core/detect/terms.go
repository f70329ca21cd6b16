package detect

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTerm bounds an always-hide or never-hide value, in bytes.
const maxTerm = 4096

// A termRule acts on the text from start to end, which spells its term.
type termRule func(s *scanner, start, end int)

// terms finds fixed strings in any letter case. Spaces, dashes and underscores stand for each other.
type terms struct {
	starts filter
	edges  map[edge]int // a trie; node 0 is its root
	rules  map[int][]termRule
}

type edge struct {
	node int
	r    rune
}

func termPasses(o Options) ([]pass, error) {
	t := &terms{edges: map[edge]int{}, rules: map[int][]termRule{}}
	always := map[string]bool{}
	for i, term := range o.Always {
		term = strings.TrimSpace(term)
		if err := checkTerm(term); err != nil {
			return nil, fmt.Errorf("always-hide term %d %w", i+1, err)
		}
		always[strings.ToLower(term)] = true
		t.add(term, func(s *scanner, start, end int) {
			if s.isWordPart(start, end) {
				s.report(start, end, Term, "always")
			}
		})
	}
	for i, value := range o.Never {
		value = strings.TrimSpace(value)
		if err := checkTerm(value); err != nil {
			return nil, fmt.Errorf("never-hide value %d %w", i+1, err)
		}
		if always[strings.ToLower(value)] {
			return nil, fmt.Errorf("never-hide value %d is also an always-hide term", i+1)
		}
		t.add(value, func(s *scanner, start, end int) {
			if strings.EqualFold(s.text[start:end], value) {
				s.exempt = append(s.exempt, span{start, end})
			}
		})
	}
	t.addIdentity(o.Identity)
	if len(t.edges) == 0 {
		return nil, nil
	}
	return []pass{t.scan}, nil
}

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

func (t *terms) add(term string, rule termRule) {
	if term == "" {
		return
	}
	node := 0
	for s, i := (&scanner{text: term, final: true}), 0; i < len(term); {
		r, size := s.folded(i)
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
		t.starts.addWord(head)
	case rest == "" || classes[rest[0]]&(space|dash|underscore) != 0 || strings.HasPrefix(rest, "%20") || r == 0xa0:
		t.starts.addByte((head + rest)[0])
	default:
		for other := unicode.SimpleFold(r); ; other = unicode.SimpleFold(other) {
			if t.addStarts(head+string(other), rest[size:]); other == r {
				break
			}
		}
	}
}

// folded returns the character at i in a form that is the same for each letter case and each kind of gap.
func (s *scanner) folded(i int) (r rune, size int) {
	r, size = s.rune(i)
	switch {
	case r == '-' || r == '_' || r == 0xa0:
		return ' ', size
	case s.is(i, space):
		return ' ', s.run(i, space, 16) - i
	case s.has(i, "%20"):
		return ' ', len("%20")
	}
	for other := unicode.SimpleFold(r); ; other = unicode.SimpleFold(other) {
		if other <= r { // the orbit has wrapped round to its least member
			return other, size
		}
	}
}

func (t *terms) scan(s *scanner, from int) (resume, hold int) {
	i := t.starts.next(s.text, from)
	for ; i < len(s.text); i = t.starts.next(s.text, i+1) {
		before := s.begin()
		for node, end := 0, i; utf8.RuneStart(s.text[i]); {
			r, size := s.folded(end)
			if node = t.edges[edge{node, r}]; node == 0 || size == 0 {
				break
			}
			end += size
			for _, rule := range t.rules[node] {
				rule(s, i, end)
			}
		}
		if s.undone(before) {
			break
		}
	}
	return i, i
}

// isWord reports whether the text from start to end runs into no letter or digit.
func (s *scanner) isWord(start, end int) bool {
	return (s.endsWord(start) || s.startsWord(start)) && (s.startsWord(end) && !s.is(end-1, alnum) || s.endsWord(end))
}

// isWordPart is isWord, but also takes a part of an identifier: Falcon in newFalconClient and falcon2.
func (s *scanner) isWordPart(start, end int) bool {
	seam := func(i int) bool {
		return s.is(i-1, lower|digit) && s.is(i, upper) || s.is(i-1, upper) && s.is(i, upper) && s.is(i+1, lower)
	}
	numbered := s.is(end-1, letter) && s.is(end, digit)
	if s.isWord(start, end) {
		return true
	}
	// A short term would turn up between the capitals of any base64.
	return end-start > 3 && (s.endsWord(start) || s.startsWord(start) || seam(start)) && (s.endsWord(end) || seam(end) || numbered)
}
