package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// descriptions are what people say of a password, less those with a telling ending.
var descriptions = words.Set(`wrong right correct incorrect valid invalid weak strong short blank secure insecure unsafe
	known shown given written hidden stolen forgotten broken chosen taken reset found unique simple complex random different
	public private plain plaintext cleartext clear present absent below above there here enough ready fine good great easy hard
	what which something anything nothing other another gone lost empty false needed inline case-sensitive`)

func isDescription(word string) bool {
	word = ascii.ToLowerString(word)
	if descriptions[word] {
		return true
	}
	for _, ending := range []string{"ed", "ing", "ble", "ly", "ary", "ory", "al", "ive", "ant", "ent", "ful", "less", "ous", "ic", "er"} {
		if strings.HasSuffix(word, ending) {
			return words.IsKnown(word) || strings.Contains(word, "-")
		}
	}
	return false
}

// proseReach is how far after "password" a sentence may name the value. It keeps a stream's lag short.
const proseReach = 40

var (
	copulas = words.Set("is was to are be as ist est es lautet")
	// asides may stand between "password" and its value: "the password for the staging box is …".
	asideOpeners = words.Set("for of on at to i we you he she they has have had will should would that")
	adverbs      = words.Set("now still just currently set simply actually probably changed reset been")
)

// secretInProse finds the value in a sentence that goes on at i after a name such as "password".
func secretInProse(s *scan.Scanner, kind secrecy, name string, i int) {
	how, aside := looseLink, false
	for stop := i + proseReach; i < stop; {
		i = s.SkipAny(i, ",")
		if s.At(i) == ':' {
			i, how = i+1, proseLink
		}
		start := s.Run(i, ascii.Blank, 4)
		if start == i {
			return
		}
		end := s.Run(start, ascii.Letter, words.MaxLength)
		word := s.Text[start:end]
		plain := end > start && (s.Is(end, ascii.Blank) || ascii.OneOf(s.At(end), ":,"))
		switch {
		case plain && words.LookUp(copulas, word):
			how, aside = proseLink, aside || words.LookUp(asideOpeners, word)
		case plain && words.LookUp(adverbs, word):
		case (how == proseLink || !aside) && (secretValue(s, kind, how, name, start) || how == proseLink && wordPassword(s, kind, name, start)):
			return
		case kind != maybeSecret && (aside || plain && words.LookUp(asideOpeners, word)):
			how, aside = looseLink, true
			end = s.Run(start, ascii.URLSafe|ascii.Dot, words.MaxLength)
			if s.At(end) == '@' {
				end = s.Run(end+1, ascii.URLSafe|ascii.Dot, words.MaxLength)
			}
		default:
			return
		}
		i = end
	}
}

// wordPassword finds the plain word in "my password is swordfish." It has to end
// its sentence, and must not be one that describes a password.
func wordPassword(s *scan.Scanner, kind secrecy, name string, start int) bool {
	end := s.Run(start, ascii.Letter|ascii.Dash, words.MaxLength)
	word := s.Text[start:end]
	if kind != passwordName || len(name) <= len("pass") || len(word) < 5 || !s.Follows(start, " is ", " was ", " is: ") || isPlaceholder(word) ||
		!s.EndsLine(end) && (!ascii.OneOf(s.At(end), ".,;!") || !s.EndsWord(end+1)) && (words.IsKnown(word) || !s.Has(end, " and ")) || isDescription(word) {
		return false
	}
	s.Report(start, end, scan.Secret, "prose")
	return true
}

// foreignPasswordWords mean "password" in other languages, or are set phrases.
var foreignPasswordWords = []string{
	"密码", "密碼", "口令", "密钥", "秘钥", "令牌", "パスワード", "비밀번호", "пароль", "Пароль",
	"mot de passe", "contraseña", "senha", "kennwort", "passwort", "wachtwoord", "hasło", "lösenord", "identified by",
}

// foreignSecret finds the value after one of foreignPasswordWords.
func foreignSecret(s *scan.Scanner, start, end int) {
	if start < s.Done.Value || s.Is(start, ascii.Letter) && !s.StartsWord(start) {
		return
	}
	if aside := s.SkipAny(end, " de ", " del ", " du ", " do ", " da ", " para ", " pour ", " für ", " voor ", " van "); aside > end {
		for stop := end + proseReach; end < stop && s.Is(end, ascii.Letter|ascii.Blank|ascii.High) &&
			s.SkipAny(end, " est ", " es ", " ist ", " is ", " é ", " lautet ") == end; {
			end++
		}
	}
	i := s.SkipAny(s.Run(end, ascii.Blank, 4), "改成了", "改成", "改为", "修改为", "设置为", "设为", "重置为", "就是",
		"是", "为", "為", "は", "는", "est ", "es ", "ist ", "is ", "é ", "lautet ")
	i = s.Run(s.SkipAny(s.Run(i, ascii.Blank, 4), ":", "：", "="), ascii.Blank, 4)
	v := readValue(s, i)
	text := s.Text[v.Start:v.End]
	if v.End-v.Start > scan.MaxName {
		s.Done.Value = v.End
	}
	if len(text) < 4 || isPlaceholder(text) || s.LabelEnd(v.Start) >= v.End || ascii.ClassesOf(text)&ascii.Space != 0 || isCode(text) && !v.quoted {
		return
	}
	told := s.Is(start, ascii.High) && s.Follows(i, "是", "为", "：", ":", ": ") || v.quoted && i > end
	if strings.HasPrefix(ascii.ToLowerString(s.Text[start:end]), "identified") {
		told = v.quoted && s.Is(start, ascii.Upper)
		if !v.quoted || !told && !isMixed(text) {
			return
		}
	}
	if isMixed(text) && len(text) >= 6 || ascii.Only(text, ascii.Digit) || told && ascii.ClassesOf(text)&ascii.High == 0 {
		s.Report(v.Start, v.End, scan.Secret, "prose")
		s.Done.Value, s.Done.Number, s.Done.UserInfo = v.End, v.End, v.End
	}
}

// afterPasswords are the words that follow a password which comes before its name.
var afterPasswords = []string{" as ", " is ", " was ", " for ", " should ", " will ", " when ", " in the ", " into the ", " ist ", " est ", " es ", " — ", " - ", " (p"}

// passwordFirst finds the value in "use Quartz-77 as the password", given the word after it.
func passwordFirst(s *scan.Scanner, end, i int) {
	if !s.Is(end-1, ascii.Alnum|ascii.Punctuation|ascii.Quote) {
		return
	}
	start := valueStart(s, end)
	for start < end && ascii.OneOf(s.Text[start], "\"'`(") {
		start++
	}
	quoted := s.Is(start-1, ascii.Quote) && s.At(end-1) == s.At(start-1) && end > start
	if quoted {
		end--
	}
	text := s.Text[start:end]
	if len(text) < 6 || !quoted && !isMixed(text) && !ascii.Only(text, ascii.Digit) || isPlaceholder(text) ||
		isCode(text) || s.LabelEnd(start) > start || strings.ContainsAny(text, "=,") {
		return
	}
	if namesPassword(s, s.SkipBack(i, "p", "the "), len(text) >= 16 && spelling.IsRandom(text)) {
		s.Report(start, end, scan.Secret, "prose")
	}
}

// namesPassword reports whether the words from i on lead to "the password", or for a random value to "my API key".
func namesPassword(s *scan.Scanner, i int, random bool) bool {
	const maxWords, maxAdjectives = 7, 3
	role := s.Follows(i, "(", " as ") // then no article is needed, and any word may follow
	for count, owner := 0, -maxWords; count < maxWords; count++ {
		end := s.Run(i, ascii.Letter|ascii.Dash|ascii.Quote|ascii.High, words.MaxLength)
		word := s.Text[i:end]
		kind := secrecyOfKey(word)
		if (role || count-owner <= maxAdjectives) && (kind == passwordName && word != "pass" || kind != notSecret && random && !s.HasFold(end, " key")) {
			// "bcrypt2 is the password hash" goes on with a noun.
			return role || s.SkipAny(end, " field", " box", " prompt") > end || s.At(end) != ' ' || !s.Is(end+1, ascii.Letter) || words.At(s, end+1).Plays(words.Function)
		}
		if words.LookUp(owners, word) {
			owner = count
		}
		if end == i || s.At(end) != ' ' {
			break
		}
		i = end + 1
	}
	return false
}

var owners = words.Set("the my your his her our their das mein dein la mi tu")

// valueStart moves back from i over printable ASCII that no rule has taken.
func valueStart(s *scan.Scanner, i int) int {
	return max(s.RunBack(i, ascii.Alnum|ascii.Punctuation|ascii.Quote, scan.MaxLocalPart), min(i, s.Done.Value))
}
