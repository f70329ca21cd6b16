package detect

import "strings"

// codeWords are the triggers for one-time codes, PINs and the security codes of cards.
var codeWords = []string{"code", "otp", "cvv", "cvc", "pin ", "código", "验证码", "驗證碼", "校验码", "动态码", "認証コード", "인증번호", "код ", "Код "}

// codeKinds, before or after "code", make it one that opens something.
var codeKinds = wordSet(`verification verify security authentication authenticator auth authorization confirmation activation access
	login signin fa mfa otp totp sms pin door gate alarm lockbox unlock entry garage safe recovery backup
	bestätigungs sicherheits verifizierungs vérification verificación verificação sécurité seguridad segurança подтверждения`)

// shortCode finds the digits after one of codeWords.
func (s *scanner) shortCode(start, end int) {
	shortest, named := 4, true
	switch {
	case s.hasFold(start, "cv"):
		shortest, end = 3, s.skipAny(end, "2")
	case s.hasFold(start, "pin "):
		if end--; !s.follows(start, "the ") && secrecyOf(s.text[max(0, start-maxWord):end]) == notSecret {
			return
		}
	case s.hasFold(start, "code"), s.hasFold(start, "código"), s.follows(end, "од "):
		end = s.skipAny(s.runBack(end, blank, 1), "s")
		before := s.runBack(start, blank|dash|underscore, 1)
		first := s.runBack(before, letter|high, maxWord)
		kind := s.text[first:before]
		branded := s.is(first, upper) && s.is(first+1, lower) && s.follows(first, "your ") && !isKnownWord(kind) // your Acme code
		if named = branded || lookUp(codeKinds, kind) || s.follows(before, "one-time", "one time"); strings.EqualFold(kind, "security") {
			shortest = 3
		}
		if after := s.skipAny(end, " de ", " "); !named && (after > end+1 || s.is(after, high)) {
			if last := s.run(after, letter|high, maxWord); lookUp(codeKinds, s.text[after:last]) {
				named, end = true, last
			}
		}
		if !named && !s.follows(start, "your ", "use ", "enter ") {
			return
		}
	}
	if !s.endsWord(end) && s.is(start, letter) || !named && !s.startsWord(start) {
		return
	}
	i := s.codeStart(end)
	last := s.run(i, digit, 9)
	if size := last - i; (size == 3 || size == 4) && oneOf(s.at(last), " -") && s.run(last+1, digit, 5) == last+1+size {
		last += 1 + size
	}
	if stop := s.run(i, alnum|dash, maxName); s.follows(start, "recovery ", "backup ") && stop-i >= 8 && isRandom(s.text[i:stop]) {
		last = stop
	}
	// "Your code" is more often a program, and a year is more often a year.
	if !named && (last-i < 6 || !s.endsPart(last) && s.skipAny(last, " to ", " for ") == last) || last-i == 4 && i == end+1 && isYear([]byte(s.text[i:last])) {
		return
	}
	if last-i >= shortest && s.endsWord(last) && !s.numberGoesOn(last) {
		s.report(i, last, Secret, "code")
		s.done.number = max(s.done.number, last)
	}
}

// codeStart skips from a code's name to its value, over " number is " or " for the front door: ".
func (s *scanner) codeStart(end int) int {
	i := s.skipAny(end, " number", " code", " #")
	if aside := s.skipAny(i, " for ", " to ", " on ", " of ", " i ", " you ", " they "); aside > i {
		for i = aside; i < end+proseReach && s.is(i, letter|blank) && s.skipAny(i, " is ", " was ") == i; {
			i++
		}
	}
	i = s.skipAny(i, " is", " was", " are", " lautet", " ist", " est", " es", " é", "是", "为", "為", "は", "는")
	for range len(`": "`) + 1 {
		c, size := s.glyph(i)
		if !oneOf(c, " \t:=*\"'[>") {
			break
		}
		i += size
	}
	return i
}

// leadingCode finds the digits from start to end in "123456 is your Acme code".
func (s *scanner) leadingCode(start, end int) {
	if s.has(end, " is your ") && s.startsWord(start) && containsFold(s.text[end:s.run(end, urlSafe|blank, proseReach)], " code", " otp", " pin", " passcode", " verif") {
		s.report(start, end, Secret, "code")
	}
}

// A wallet's recovery phrase has 12 to 24 words of 3 to 8 letters (BIP 39).
const shortestSeed, longestSeed = 12, 24

// seedPhrase finds the words that follow "seed phrase" or "mnemonic".
func (s *scanner) seedPhrase(name, end int) {
	if name < s.done.value || s.hasFold(name, "phrase") && !s.follows(s.runBack(name, blank|underscore, 1), "seed", "recovery", "backup", "secret", "wallet", "mnemonic") {
		return
	}
	start := s.run(s.codeStart(end), lineBreak, 2)
	words := 0
	for i := start; words < longestSeed; words++ {
		next := s.run(i, lower, 9)
		if next-i < 3 || next-i > 8 || s.skipAny(i, "the ", "and ", "for ", "with ", "are ") > i {
			break
		}
		end, i = next, s.skipAny(next, " ")
	}
	if words >= shortestSeed {
		s.report(start, end, Secret, "seed-phrase")
		s.done.value = end
	}
}
