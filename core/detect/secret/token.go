package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// objectPrefixes start the ids of APIs' objects, which look like keys and open nothing.
var objectPrefixes = words.Set(`call toolu srvtoolu mcptoolu msg msgbatch req resp rs fc run step asst thread file vs batch
	evt cs pi ch cus sub acct price prod user org proj sess id pk pub cache hash sha test func`)

// ShapedToken finds the keys that have no listed prefix, given a digit at i within one.
func ShapedToken(s *scan.Scanner, i int) {
	if i < s.Done.Shape {
		return
	}
	start := s.RunBack(i, ascii.URLSafe, scan.MaxLocalPart)
	end := s.Run(i, ascii.URLSafe, scan.MaxToken)
	s.Done.Shape = end
	if end-start < 5 || s.Is(start-1, ascii.URLSafe) || s.Is(end, ascii.URLSafe) {
		return
	}
	if s.AfterEscape(start+1) && start < i {
		start++
	}
	token, rule := s.Text[start:end], ""
	switch next := s.At(end); {
	case next == ':' && s.Has(end, ":AA") && ascii.Only(strings.TrimPrefix(token, "bot"), ascii.Digit):
		if stop := s.Run(end+1, ascii.URLSafe, 40); stop-end > 33 {
			end, rule = stop, "telegram"
		}
	case next == '.' && s.Has(end, ".atlasv1."):
		end, rule = s.Run(end+len(".atlasv1."), ascii.URLSafe, scan.MaxToken), "terraform"
	case next == '!' && strings.HasPrefix(token, "00D") && len(token) == 15:
		if stop := s.Run(end+1, ascii.WordByte|ascii.Dot, scan.MaxToken); stop-end > 60 {
			end, rule = stop, "salesforce"
		}
	case len(token) < 23:
	case len(token) == 40 && strings.HasSuffix(token, "NRAL"):
		rule = "new-relic"
	case next == '.' && len(token) <= 28 && ascii.OneOf(token[0], "MNO") && s.Run(end+1, ascii.URLSafe, 8) == end+7 && s.At(end+7) == '.':
		if stop := s.Run(end+8, ascii.URLSafe, 48); stop-end >= 8+27 {
			end, rule = stop, "discord"
		}
	case len(token) == 34 && ascii.Only(token[2:], ascii.Hex) && (token[:2] == "SK" || token[:2] == "AC" && !ascii.Only(token, ascii.Digit|ascii.Upper)):
		rule = "twilio"
	case len(token) >= 36 && len(token) <= 37 && token[32:35] == "-us" && ascii.Only(token[35:], ascii.Digit) && ascii.Only(token[:32], ascii.Alnum):
		rule = "mailchimp"
	case len(token) >= 52 && strings.Contains(token, "JQQJ99"):
		rule = "azure"
	case !ascii.OneOf(next, "+/") && !insideBlob(s, start) && isPrefixedKey(token):
		rule = "prefixed-key"
	}
	if rule != "" && !isFiller(s.Text[start:end]) {
		s.Report(start, end, scan.Secret, rule)
		s.Done.Shape, s.Done.Number = end, end
	}
}

// keyPrefixes say that even hexadecimal digits after them are a key.
var keyPrefixes = words.Set("key apikey secret token tok pat sk")

// isPrefixedKey knows the form that most new keys take: a short name or two, and much randomness.
func isPrefixedKey(token string) bool {
	const minBody = 24
	i := strings.IndexAny(token, "_-")
	if i < 2 || i > 10 || !ascii.Only(token[:i], ascii.Lower|ascii.Digit) || ascii.Classes[token[0]]&ascii.Lower == 0 {
		return false
	}
	prefix, body := token[:i], token[i+1:]
	named := false
	for part := range strings.FieldsFuncSeq(token[:min(len(token), minBody)], func(r rune) bool { return r == '_' || r == '-' }) {
		named = named || keyPrefixes[part]
	}
	switch run := spelling.LongestRun(body); {
	case objectPrefixes[prefix] || strings.HasPrefix(prefix, "sha") || ascii.ContainsFold(body, "example") || run < minBody ||
		strings.Contains(token, "__") && strings.Count(token, "_") > 4 || spelling.ReadsAsWords(body):
		return false
	case named:
		return run >= 32 || ascii.ClassesOf(body)&ascii.Alnum == ascii.Alnum
	default:
		return token[i] == '_' && len(prefix) <= 8 && ascii.Only(prefix, ascii.Lower) && run >= 32 &&
			ascii.ClassesOf(body)&ascii.Alnum == ascii.Alnum && spelling.IsRandom(body)
	}
}

// clientSecret finds a client secret of Microsoft Entra, given the "8Q~" after its first three characters.
func clientSecret(s *scan.Scanner, mark, i int) {
	inKey := func(i int) bool { return s.Is(i, ascii.URLSafe|ascii.Dot) || s.At(i) == '~' }
	start, end := mark-3, i
	for end < i+34 && inKey(end) {
		end++
	}
	if s.Text[mark+1] == 'Q' && end-i >= 31 && inKey(start) && inKey(start+1) && inKey(start+2) {
		s.Report(start, end, scan.Secret, "azure")
	}
}

// webToken finds a JSON Web Token: a header and two more parts, or four when encrypted.
func webToken(s *scan.Scanner, start, _ int) {
	if start < s.Done.Token || !s.Has(start, "eyJ") || !s.StartsWord(start) {
		return
	}
	end, parts := s.Run(start, ascii.URLSafe, scan.MaxValue), 1
	header := end - start
	for ; parts < 5 && s.At(end) == '.'; parts++ {
		next := s.Run(end+1, ascii.URLSafe, scan.MaxValue)
		if next == end+1 && (parts > 1 || s.At(next) != '.') || parts > 2 && next-end < 12 {
			break
		}
		end = next
	}
	if header >= 12 && parts > 1 && end-start-header >= 10 {
		s.Report(start, end, scan.Secret, "jwt")
	}
	s.Done.Token = end
}

// webKeyWindow is how far after its type the private parts of a JSON Web Key are looked for.
const webKeyWindow = 8 << 10

// webKey finds the private members of the JSON Web Key whose "kty" ends at i.
func webKey(s *scan.Scanner, _, i int) {
	if i < s.Done.Block {
		return
	}
	for stop := i + webKeyWindow; i < stop && !s.Ended(i) && s.At(i) != '}'; i++ {
		if name := s.SkipAny(i, `"d"`, `"k"`, `"p"`, `"q"`, `"dp"`, `"dq"`, `"qi"`); name > i {
			start := s.SkipAny(name, `:"`, `: "`, ` : "`)
			if end := s.Run(start, ascii.URLSafe, webKeyWindow); end-start >= 20 {
				s.Report(start, end, scan.Secret, "jwk")
			}
		}
	}
	s.Done.Block = i
}
