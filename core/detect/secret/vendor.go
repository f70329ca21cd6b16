package secret

import (
	"strings"
	"sync"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
)

// vendor is a format with one of its prefixes.
type vendor struct {
	*format
	prefix string
}

var vendors = sync.OnceValue(func() (all []vendor) {
	for i := range formats {
		for prefix := range strings.FieldsSeq(formats[i].prefixes) {
			all = append(all, vendor{&formats[i], prefix})
		}
	}
	return all
})

func (v vendor) find(s *scan.Scanner, start, body int) {
	if start < s.Done.Token || !s.Has(start, v.prefix) || ascii.Classes[v.prefix[0]]&ascii.Alnum != 0 && !s.StartsWord(start) {
		return
	}
	if len(v.prefix) <= 4 && insideBlob(s, start) {
		return
	}
	limit := scan.MaxValue
	if v.exact {
		limit = v.length + 1
	}
	end := s.Run(body, v.class, limit)
	for end-body < limit && ascii.OneOf(s.At(end), v.signs) && (s.Is(end+1, v.class) || ascii.OneOf(s.At(end+1), v.signs) && v.signs != ".") {
		end = s.Run(end+1, v.class, limit-(end-body))
	}
	key := s.Text[body:end]
	if len(key) > scan.MaxLocalPart && !v.exact { // an exact one has read little, and may stand in another's way: pat and pat.
		s.Done.Token = end
	}
	if len(key) < v.length || v.exact && len(key) > v.length || isFiller(key) {
		return
	}
	switch {
	case v.rule != "aws" && s.Follows(end, "example"), len(key) > 20 && ascii.Only(key, ascii.Digit):
		return
	case v.rule == "aws" && v.exact:
		if !ascii.Only(key, ascii.Upper|ascii.Digit) {
			return
		}
	case v.rule == "airtable":
		if key[14] != '.' {
			return
		}
	case v.rule == "zoho" && (len(key) != v.length || key[32] != '.'), v.prefix == "A3-" && !ascii.Only(key, ascii.Upper|ascii.Digit|ascii.Dash):
		return
	case len(v.prefix) <= 4 && v.prefix != "A3-" && v.prefix != "LTAI" && !isKeyBody(v.prefix, key):
		return // a short prefix also starts names: sk-learn-compatible-estimators
	}
	if v.rule == "webhook" {
		start = body
	}
	s.Report(start, end, scan.Secret, v.rule)
	s.Done.Token = end
	if length := pairedSecrets[v.prefix]; length > 0 {
		pairedSecret(s, end, length)
	}
}

// pairedSecrets gives the length of the secret, itself without a prefix, that goes with a kind of key id.
var pairedSecrets = map[string]int{"AKIA": 40, "ASIA": 40, "LTAI": 30, "AKID": 32}

// pairedSecret finds a random word of the given length soon after i, as in a credentials.csv.
func pairedSecret(s *scan.Scanner, i, length int) {
	for stop := i + scan.MaxName; i < stop && !s.Ended(i); i++ {
		start := i
		for s.Is(i, ascii.Base64Std) && s.At(i) != '=' && i-start <= length {
			i++
		}
		if key := s.Text[start:i]; len(key) == length && ascii.ClassesOf(key)&ascii.Letter == ascii.Letter && spelling.IsRandom(key) {
			s.Report(start, i, scan.Secret, "paired-secret")
			return
		}
	}
}

// insideBlob reports whether i is in the middle of base64 text, where any short prefix turns up by chance.
func insideBlob(s *scan.Scanner, i int) bool {
	if !ascii.OneOf(s.At(i-1), "+/-_") {
		return false
	}
	before := s.Text[s.RunBack(i, ascii.Base64Std|ascii.URLSafe, 32):i]
	return len(before) == 32 && ascii.ClassesOf(before)&(ascii.Upper|ascii.Lower) == ascii.Upper|ascii.Lower && spelling.IsRandom(before)
}

// isKeyBody judges what follows a prefix that is short enough to start a name as well.
func isKeyBody(prefix, key string) bool {
	c, run := ascii.ClassesOf(key), spelling.LongestRun(key)
	switch {
	case prefix == "sk_" && run < 16: // OpenSSL's sk_X509_NAME_pop_free
		return false
	case prefix == "re_" || prefix == "as-" || prefix == "pa-" || prefix == "fw_" || prefix == "pat." || prefix == "sat.":
		return run >= 12 && c&ascii.Letter == ascii.Letter && !spelling.ReadsAsWords(key)
	case c&ascii.Letter == ascii.Letter && run >= 12 && !spelling.ReadsAsWords(key):
		return true
	}
	return spelling.IsRandom(key) || c&ascii.Digit != 0 && run >= 16
}
