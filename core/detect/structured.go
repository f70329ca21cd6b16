package detect

import "sync"

// A trigger is a word, in lower case, at which a rule is worth running.
type trigger struct {
	word string
	rule func(s *scanner, start, end int)
}

var triggers = sync.OnceValue(func() *index[trigger] {
	x := new(index[trigger])
	for _, b := range []byte("0123456789@%:\xef") { // 0xef starts every full-width character
		x.single[b] = 1
	}
	add := func(rule func(s *scanner, start, end int), words ...string) {
		for _, word := range words {
			x.add(word, trigger{word, rule})
		}
	}
	add((*scanner).spelledEmail, "[at]", "(at)")
	add((*scanner).privateKey, "-----begin ")
	add((*scanner).puttyKey, "private-lines: ")
	add((*scanner).urlCredentials, "://", `:\/\/`)
	add((*scanner).webToken, "eyj")
	add((*scanner).webKey, `"kty"`)
	add((*scanner).schemeCredentials, "bearer ", "basic ")
	add((*scanner).commandPassword, passwordCommands...)
	add((*scanner).namedSecret, secretWords...)
	add((*scanner).foreignSecret, foreignPasswordWords...)
	for _, v := range vendors() {
		add(v.find, lowerASCII(v.prefix))
	}
	return x
})

// scanStructured is the pass for everything but names, addresses and the user's own terms.
func scanStructured(s *scanner, from int) (resume, hold int) {
	if from == 0 && s.key != "" {
		before := s.begin()
		if s.keyedSecret(); s.undone(before) { // If it runs again, what it finds merges.
			return 0, 0
		}
	}
	x := triggers()
	i := x.next(s.text, from)
	for i < len(s.text) {
		before := s.begin()
		for _, t := range x.at(s, i) {
			if s.hasFold(i, t.word) {
				t.rule(s, i, i+len(t.word))
			}
		}
		next := i + 1
		if x.single[s.text[i]] != 0 {
			next = s.sign(i)
		}
		if s.undone(before) {
			break
		}
		i = x.next(s.text, next)
	}
	if s.final {
		return i, i
	}
	return i, s.reach(i)
}

// sign runs the rules that start at a digit or a sign, and returns where to go on.
func (s *scanner) sign(i int) int {
	switch c, size := s.glyph(i); {
	case c == '@':
		s.dataSourcePassword(i)
		s.email(i, i+size)
		return i + size
	case c == ':' && size == 1:
		s.ipv6(i)
	case classes[c]&digit != 0:
		return s.digits(i)
	default:
		return i + size
	}
	return i + 1
}

// reach returns the earliest start of a finding whose trigger is at or after i.
// Only e-mail addresses, tokens and the like begin before their trigger.
func (s *scanner) reach(i int) int {
	start := min(s.localStart(i), s.runBack(i, urlSafe, maxLocalPart), s.dialStart(i), s.wordStart(i))
	if s.at(i-1) == ' ' {
		start = min(start, s.localStart(i-1))
	}
	return runeStart(s.text, start)
}
