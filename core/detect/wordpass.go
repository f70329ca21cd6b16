package detect

import "tunic/core/detect/internal/lexicon"

// scanWords is the pass for names and addresses.
func scanWords(s *scanner, from int) (resume, hold int) {
	i := skipPlain(s.text, from)
	for i < len(s.text) {
		before := s.begin()
		next := s.nameOrAddress(i, classes[s.text[i]])
		if s.undone(before) {
			break
		}
		i = skipPlain(s.text, next)
	}
	return i, s.roadReach(i)
}

// skipPlain passes over what plainly starts no name or address: most words in lower case,
// and most of code. It stops at a word that reaches the end of the text.
func skipPlain(text string, i int) int {
	table := roles()
	for i < len(text) {
		c := classes[text[i]]
		if c&(alnum|high) == 0 {
			i++
			continue
		}
		if c&high != 0 && plainHan(text, i) {
			i += hanSize
			continue
		}
		if c&high != 0 || i == 0 || text[i-1] == '\\' || classes[text[i-1]]&(alnum|high) != 0 {
			return i
		}
		end, key := i+1, lexicon.Empty.AddASCII(text[i])
		if c&digit == 0 {
			for ; end < len(text) && classes[text[end]]&lower != 0; end++ {
				key = key.AddASCII(text[end])
			}
		}
		last := end
		for last < len(text) && last-i < maxWord && classes[text[last]]&wordByte != 0 {
			last++
		}
		if last == len(text) || last-i >= maxWord || classes[text[last]]&high != 0 {
			return i
		}
		switch next := text[last]; {
		case c&digit != 0:
			if next == ' ' && last-i <= 6 || next == ',' && last-i <= 4 || next == '-' || next == '/' || text[i-1] == '[' || text[i-1] == ';' ||
				text[i-1] == '%' {
				return i
			}
		case c&upper != 0:
			if next != '(' && (last == end || text[i-1] != '.' && only(text[end:last], letter) && (end-i <= 4 || last-end == 1) ||
				text[end] == '_' && (last-end <= 2 || end-i >= 3)) {
				return i
			}
		case last == end && next != '(' && text[i-1] != '.':
			if kind := key.Kind(); kind&lexicon.CommonGiven != 0 || table.of(key)&(opensAddress|particle) != 0 {
				return i
			} else if kind&lexicon.Word == 0 && classes[text[i-1]]&(space|quote) != 0 {
				// It may be a rare name, follow "name is" or "mr", or be a street before its number.
				if kind&lexicon.Given != 0 || i < 2 || oneOf(text[i-2], ".:?esr") ||
					end-i >= 7 && (last+1 == len(text) || classes[text[last+1]]&(digit|blank) != 0) {
					return i
				}
			}
		}
		i = last
	}
	return i
}

// nameOrAddress runs the rules that start at i, whose byte is of class c, and returns where to go on.
func (s *scanner) nameOrAddress(i int, c class) int {
	if c&high != 0 {
		if r, size := s.rune(i); isHan(r) {
			return max(i+size, s.chinese(i, r))
		} else if isHangul(r) {
			return max(i+size, s.koreanName(i, r))
		} else if !spacedLetter(r) {
			return i + size
		}
	}
	if !s.startsWord(i) || s.at(i-1) == '_' && s.is(i-2, wordByte) {
		if c&high != 0 {
			_, size := s.rune(i)
			return i + size
		}
		return s.run(i, wordByte, maxWord)
	}
	if s.at(i-1) == '\\' && oneOf(s.text[i], "nrt") {
		return i + 1
	}
	if c&digit != 0 {
		if end := s.addressFromNumber(i); end > 0 {
			return end
		}
		if s.at(i-1) == '[' || s.at(i-1) == ';' { // a terminal's colour code ends in m
			return s.skipAny(s.run(i, digit, maxWord), "m")
		}
		return s.run(i, wordByte, maxWord)
	}
	w := s.word(i)
	s.at(s.run(w.end, wordByte, maxWord) + 1) // skipPlain reads this far, and so must get its turn again when more text has come
	if w.casing == identifier {
		return max(w.end, s.underscoredName(w))
	}
	if end := s.addressFromWord(w); end > 0 {
		return end
	}
	return max(w.end, s.person(w))
}
