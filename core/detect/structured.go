package detect

import "sync"

// A trigger is a word, in lower case, at which a rule is worth running.
type trigger struct {
	word string
	rule func(s *scanner, start, end int)
}

// triggerIndex says where the structured rules may start, and which.
type triggerIndex struct {
	filter
	words [1 << 10][]trigger // by bucket
}

// bucket hashes three bytes without regard to ASCII case.
func bucket(text string) uint32 {
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | 0x202020) * 0x9e3779b1 >> 22
}

var triggers = sync.OnceValue(func() *triggerIndex {
	x := new(triggerIndex)
	digits, joiners := bytesOf(digit), " -./()%+"+bytesOf(high)
	x.addShape(digits, bytesOf(alnum), bytesOf(urlSafe)+joiners)
	x.addShape(digits, joiners, digits+" -(%+"+bytesOf(high))
	x.addShape(":%", bytesOf(hex)+":", bytesOf(hex)+":")
	x.addShape("\xef", "\xbc", "\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99\xa0") // full-width digits and @
	x.addByte('@')
	add := func(rule func(s *scanner, start, end int), words ...string) {
		for _, word := range words {
			x.addWord(word)
			x.words[bucket(word)] = append(x.words[bucket(word)], trigger{word, rule})
		}
	}
	for _, v := range vendors() {
		add(v.find, lowerASCII(v.prefix))
	}
	add((*scanner).spelledEmail, "[at]", "(at)")
	add((*scanner).spokenEmail, " at ")
	add((*scanner).privateKey, "-----begin ")
	add((*scanner).puttyKey, "private-lines: ")
	add((*scanner).urlCredentials, "://", `:\/\/`)
	add((*scanner).webToken, "eyj")
	add((*scanner).webKey, `"kty"`)
	add((*scanner).schemeCredentials, "bearer ", "basic ")
	add((*scanner).commandPassword, passwordCommands...)
	add((*scanner).pipedPassword, "echo ")
	add((*scanner).oraclePassword, ":thin:")
	add((*scanner).loginPair, loginWords...)
	add((*scanner).shortCode, codeWords...)
	add((*scanner).seedPhrase, "phrase", "mnemonic")
	add((*scanner).namedSecret, secretWords...)
	add((*scanner).tableHeader, columnWords...)
	add((*scanner).foreignSecret, foreignPasswordWords...)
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
	for i+2 < len(s.text) { // nothing can start in the last two bytes
		before := s.begin()
		for _, t := range x.words[bucket(s.text[i:i+3])] {
			// Most words differ in their last byte, which is quicker to test than all.
			if last := len(t.word) - 1; i+last < len(s.text) && s.text[i+last]|0x20 != t.word[last]|0x20 {
				continue
			}
			if s.hasFold(i, t.word) {
				t.rule(s, i, i+len(t.word))
			}
		}
		next := i + 1
		if c := s.text[i]; classes[c]&digit != 0 {
			next = s.digits(i)
		} else if c == '@' || c == '%' || c == ':' || c == 0xef {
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
	s.headersRead = i
	return i, s.reach(i)
}

// sign runs the rules that start at a sign, and returns where to go on.
func (s *scanner) sign(i int) int {
	switch c, size := s.glyph(i); {
	case c == '@':
		s.dataSourcePassword(i)
		s.email(i, i+size)
		return i + size
	case c == ':' && size == 1:
		s.ipv6(i)
	case classes[c]&digit != 0: // a full-width one
		return s.digits(i)
	default:
		return i + size
	}
	return i + 1
}

// reach returns the earliest start of a finding whose trigger is at or after i.
// Only e-mail addresses, tokens and the like begin before their trigger.
func (s *scanner) reach(i int) int {
	i = runeStart(s.text, i)
	start := min(s.localStart(i), s.runBack(i, urlSafe, maxLocalPart), s.dialStart(i), s.wordStart(i))
	if s.at(i-1) == ' ' {
		start = min(start, s.localStart(i-1))
	}
	return runeStart(s.text, start)
}
