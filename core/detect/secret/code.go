package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// codeWords are the triggers for one-time codes, PINs and the security codes of cards.
var codeWords = []string{"code", "otp", "cvv", "cvc", "pin ", "código", "验证码", "驗證碼", "校验码", "动态码", "認証コード", "인증번호", "код ", "Код "}

// codeKinds, before or after "code", make it one that opens something.
var codeKinds = words.Set(`verification verify security authentication authenticator auth authorization confirmation activation access
	login signin fa mfa otp totp sms pin door gate alarm lockbox unlock entry garage safe recovery backup
	bestätigungs sicherheits verifizierungs vérification verificación verificação sécurité seguridad segurança подтверждения`)

// shortCode finds the digits after one of codeWords.
func shortCode(s *scan.Scanner, start, end int) {
	shortest, named := 4, true
	switch {
	case s.HasFold(start, "cv"):
		shortest, end = 3, s.SkipAny(end, "2")
	case s.HasFold(start, "pin "):
		if end--; !s.Follows(start, "the ") && secrecyOf(s.Text[max(0, start-words.MaxLength):end]) == notSecret {
			return
		}
	case s.HasFold(start, "code"), s.HasFold(start, "código"), s.Follows(end, "од "):
		end = s.SkipAny(s.RunBack(end, ascii.Blank, 1), "s")
		before := s.RunBack(start, ascii.Blank|ascii.Dash|ascii.Underscore, 1)
		first := s.RunBack(before, ascii.Letter|ascii.High, words.MaxLength)
		kind := s.Text[first:before]
		branded := s.Is(first, ascii.Upper) && s.Is(first+1, ascii.Lower) && s.Follows(first, "your ") && !words.IsKnown(kind) // your Acme code
		if named = branded || words.LookUp(codeKinds, kind) || s.Follows(before, "one-time", "one time"); strings.EqualFold(kind, "security") {
			shortest = 3
		}
		if after := s.SkipAny(end, " de ", " "); !named && (after > end+1 || s.Is(after, ascii.High)) {
			if last := s.Run(after, ascii.Letter|ascii.High, words.MaxLength); words.LookUp(codeKinds, s.Text[after:last]) {
				named, end = true, last
			}
		}
		if !named && !s.Follows(start, "your ", "use ", "enter ") {
			return
		}
	}
	if !s.EndsWord(end) && s.Is(start, ascii.Letter) || !named && !s.StartsWord(start) {
		return
	}
	i := codeStart(s, end)
	last := s.Run(i, ascii.Digit, 9)
	if size := last - i; (size == 3 || size == 4) && ascii.OneOf(s.At(last), " -") && s.Run(last+1, ascii.Digit, 5) == last+1+size {
		last += 1 + size
	}
	if stop := s.Run(i, ascii.Alnum|ascii.Dash, scan.MaxName); s.Follows(start, "recovery ", "backup ") && stop-i >= 8 && spelling.IsRandom(s.Text[i:stop]) {
		last = stop
	}
	// "Your code" is more often a program, and a year is more often a year.
	if !named && (last-i < 6 || !s.EndsPart(last) && s.SkipAny(last, " to ", " for ") == last) ||
		last-i == 4 && i == end+1 && ascii.IsYear([]byte(s.Text[i:last])) {
		return
	}
	if last-i >= shortest && s.EndsWord(last) && !s.NumberGoesOn(last) {
		s.Report(i, last, scan.Secret, "code")
		s.Done.Number = max(s.Done.Number, last)
	}
}

// codeStart skips from a code's name to its value, over " number is " or " for the front door: ".
func codeStart(s *scan.Scanner, end int) int {
	i := s.SkipAny(end, " number", " code", " #")
	if aside := s.SkipAny(i, " for ", " to ", " on ", " of ", " i ", " you ", " they "); aside > i {
		for i = aside; i < end+proseReach && s.Is(i, ascii.Letter|ascii.Blank) && s.SkipAny(i, " is ", " was ") == i; {
			i++
		}
	}
	i = s.SkipAny(i, " is", " was", " are", " lautet", " ist", " est", " es", " é", "是", "为", "為", "は", "는")
	for range len(`": "`) + 1 {
		c, size := s.Glyph(i)
		if !ascii.OneOf(c, " \t:=*\"'[>") {
			break
		}
		i += size
	}
	return i
}

// LeadingCode finds the digits from start to end in "123456 is your Acme code".
func LeadingCode(s *scan.Scanner, start, end int) {
	if s.Has(end, " is your ") && s.StartsWord(start) &&
		ascii.ContainsFold(s.Text[end:s.Run(end, ascii.URLSafe|ascii.Blank, proseReach)], " code", " otp", " pin", " passcode", " verif") {
		s.Report(start, end, scan.Secret, "code")
	}
}

// A wallet's recovery phrase has 12 to 24 words of 3 to 8 letters (BIP 39).
const shortestSeed, longestSeed = 12, 24

// seedPhrase finds the words that follow "seed phrase" or "mnemonic".
func seedPhrase(s *scan.Scanner, name, end int) {
	if name < s.Done.Value || s.HasFold(name, "phrase") &&
		!s.Follows(s.RunBack(name, ascii.Blank|ascii.Underscore, 1), "seed", "recovery", "backup", "secret", "wallet", "mnemonic") {
		return
	}
	start := s.Run(codeStart(s, end), ascii.LineBreak, 2)
	count := 0
	for i := start; count < longestSeed; count++ {
		next := s.Run(i, ascii.Lower, 9)
		if next-i < 3 || next-i > 8 || s.SkipAny(i, "the ", "and ", "for ", "with ", "are ") > i {
			break
		}
		end, i = next, s.SkipAny(next, " ")
	}
	if count >= shortestSeed {
		s.Report(start, end, scan.Secret, "seed-phrase")
		s.Done.Value = end
	}
}
