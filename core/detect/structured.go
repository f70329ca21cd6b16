package detect

import (
	"sync"

	"tunic/core/base/ascii"
	"tunic/core/detect/account"
	"tunic/core/detect/address"
	"tunic/core/detect/embedded"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/number"
	"tunic/core/detect/secret"
)

var triggers = sync.OnceValue(func() *scan.Triggers {
	x := new(scan.Triggers)
	digits, joiners := ascii.BytesOf(ascii.Digit), " -./()%+"+ascii.BytesOf(ascii.High)
	x.AddShape(digits, ascii.BytesOf(ascii.Alnum), ascii.BytesOf(ascii.URLSafe)+joiners)
	x.AddShape(digits, joiners, digits+" -(%+"+ascii.BytesOf(ascii.High))
	x.AddShape(":%", ascii.BytesOf(ascii.Hex)+":", ascii.BytesOf(ascii.Hex)+":")
	x.AddShape("\xef", "\xbc", "\x90\x91\x92\x93\x94\x95\x96\x97\x98\x99\xa0") // full-width digits and @
	x.AddByte('@')
	x.AddByte('~')
	account.AddTriggers(x)
	secret.AddTriggers(x)
	address.AddTriggers(x)
	number.AddTriggers(x)
	embedded.AddTriggers(x)
	return x
})

// scanStructured is the pass for what starts at a trigger word, a digit or a sign.
// Secrets, numbers and accounts share it, since one search for all their starts is quicker.
func scanStructured(s *scan.Scanner, from int) (resume, hold int) {
	if from == 0 && s.Key != "" {
		before := s.Checkpoint()
		if secret.FromKey(s); s.Rollback(before) { // If it runs again, what it finds merges.
			return 0, 0
		}
	}
	x := triggers()
	i := x.Next(s.Text, from)
	// Nothing starts in the last two bytes, and the filter has yet to judge the one before them.
	for i+3 < len(s.Text) || s.Final && i+2 < len(s.Text) {
		before := s.Checkpoint()
		x.Run(s, i)
		next := i + 1
		if c := s.Text[i]; ascii.Classes[c]&ascii.Digit != 0 {
			next = digits(s, i)
		} else if c == '@' || c == '%' || c == ':' || c == '~' || c == 0xef {
			next = sign(s, i)
		}
		if s.Rollback(before) {
			break
		}
		i = x.Next(s.Text, next)
	}
	if s.Final {
		return i, i
	}
	return i, reach(s, i)
}

// maxDigits is the most digits that one step reads.
const maxDigits = 38

// digits runs the rules that start at a digit, and returns where to go on.
func digits(s *scan.Scanner, i int) int {
	end := s.Run(i, ascii.Digit, maxDigits)
	if end == i {
		end += len("０")
	}
	if i < s.Done.Number {
		return min(end, s.Done.Number)
	}
	if end-i == 1 && s.At(end) == 'x' && s.Text[i] == '0' && !s.Is(i-1, ascii.URLSafe) {
		return s.Run(end+1, ascii.Hex, maxDigits)
	}
	if s.Is(end, ascii.URLSafe) || s.Is(i-1, ascii.URLSafe) || s.At(end) == ':' {
		secret.ShapedToken(s, i)
	}
	if end-i >= 4 && end-i <= 8 && s.At(end) == ' ' {
		secret.LeadingCode(s, i, end)
	}
	if s.At(end) == ':' && s.At(i-1) == ':' {
		secret.PasswordFile(s, i, end)
	}
	return number.FromDigits(s, i, end)
}

// sign runs the rules that start at a sign, and returns where to go on.
func sign(s *scan.Scanner, i int) int {
	switch c, size := s.Glyph(i); {
	case c == '@':
		secret.DataSourcePassword(s, i)
		account.Email(s, i, i+size)
		account.Handle(s, i, i+size)
		return i + size
	case c == '~' && size == 1:
		account.Tilde(s, i)
	case c == ':' && size == 1:
		number.IPv6(s, i)
	case ascii.Classes[c]&ascii.Digit != 0: // a full-width one
		return digits(s, i)
	default:
		return i + size
	}
	return i + 1
}

// reach returns the earliest start of a finding whose trigger is at or after i.
// Only e-mail addresses, tokens and the like begin before their trigger.
func reach(s *scan.Scanner, i int) int {
	i = scan.RuneStart(s.Text, i)
	start := min(account.LocalStart(s, i), s.RunBack(i, ascii.URLSafe, scan.MaxLocalPart), number.DialStart(s, i), number.MachineLineStart(s, i), secret.Reach(s, i))
	if s.At(i-1) == ' ' {
		start = min(start, account.LocalStart(s, i-1))
	}
	return scan.RuneStart(s.Text, start)
}
