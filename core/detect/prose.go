package detect

import "strings"

// proseReach is how far after "password" a sentence may name the value. It keeps a stream's lag short.
const proseReach = 40

var (
	copulas = wordSet("is was to are be as ist est es lautet")
	// asides may stand between "password" and its value: "the password for the staging box is …".
	asideOpeners = wordSet("for of on at to i we you he she they has have had will should would that")
	adverbs      = wordSet("now still just currently set simply actually probably changed reset been")
)

// secretInProse finds the value in a sentence that goes on at i after a name such as "password".
func (s *scanner) secretInProse(kind secrecy, name string, i int) {
	how, aside := looseLink, false
	for stop := i + proseReach; i < stop; {
		i = s.skipAny(i, ",")
		if s.at(i) == ':' {
			i, how = i+1, proseLink
		}
		start := s.run(i, blank, 4)
		if start == i {
			return
		}
		end := s.run(start, letter, maxWord)
		word := s.text[start:end]
		plain := end > start && (s.is(end, blank) || oneOf(s.at(end), ":,"))
		switch {
		case plain && lookUp(copulas, word):
			how, aside = proseLink, aside || lookUp(asideOpeners, word)
		case plain && lookUp(adverbs, word):
		case (how == proseLink || !aside) && (s.secretValue(kind, how, name, start) || how == proseLink && s.wordPassword(kind, name, start)):
			return
		case kind != maybeSecret && (aside || plain && lookUp(asideOpeners, word)):
			how, aside = looseLink, true
			end = s.run(start, urlSafe|dot, maxWord)
			if s.at(end) == '@' {
				end = s.run(end+1, urlSafe|dot, maxWord)
			}
		default:
			return
		}
		i = end
	}
}

// wordPassword finds the plain word in "my password is swordfish." It has to end
// its sentence, and must not be one that describes a password.
func (s *scanner) wordPassword(kind secrecy, name string, start int) bool {
	end := s.run(start, letter|dash, maxWord)
	word := s.text[start:end]
	if kind != passwordName || len(name) <= len("pass") || len(word) < 5 || !s.follows(start, " is ", " was ", " is: ") || isPlaceholder(word) ||
		!s.endsLine(end) && (!oneOf(s.at(end), ".,;!") || !s.endsWord(end+1)) && (isKnownWord(word) || !s.has(end, " and ")) || isDescription(word) {
		return false
	}
	s.report(start, end, Secret, "prose")
	return true
}

// foreignPasswordWords mean "password" in other languages, or are set phrases.
var foreignPasswordWords = []string{
	"密码", "密碼", "口令", "密钥", "秘钥", "令牌", "パスワード", "비밀번호", "пароль", "Пароль",
	"mot de passe", "contraseña", "senha", "kennwort", "passwort", "wachtwoord", "hasło", "lösenord", "identified by",
}

// foreignSecret finds the value after one of foreignPasswordWords.
func (s *scanner) foreignSecret(start, end int) {
	if start < s.done.value || s.is(start, letter) && !s.startsWord(start) {
		return
	}
	if aside := s.skipAny(end, " de ", " del ", " du ", " do ", " da ", " para ", " pour ", " für ", " voor ", " van "); aside > end {
		for stop := end + proseReach; end < stop && s.is(end, letter|blank|high) && s.skipAny(end, " est ", " es ", " ist ", " is ", " é ", " lautet ") == end; {
			end++
		}
	}
	i := s.skipAny(s.run(end, blank, 4), "改成了", "改成", "改为", "修改为", "设置为", "设为", "重置为", "就是", "是", "为", "為", "は", "는", "est ", "es ", "ist ", "is ", "é ", "lautet ")
	i = s.run(s.skipAny(s.run(i, blank, 4), ":", "：", "="), blank, 4)
	v := s.readValue(i)
	text := s.text[v.start:v.end]
	if v.end-v.start > maxName {
		s.done.value = v.end
	}
	if len(text) < 4 || isPlaceholder(text) || s.labelEnd(v.start) >= v.end || classesOf(text)&space != 0 || isCode(text) && !v.quoted {
		return
	}
	told := s.is(start, high) && s.follows(i, "是", "为", "：", ":", ": ") || v.quoted && i > end
	if strings.HasPrefix(lowerASCII(s.text[start:end]), "identified") {
		told = v.quoted && s.is(start, upper)
		if !v.quoted || !told && !isMixed(text) {
			return
		}
	}
	if isMixed(text) && len(text) >= 6 || only(text, digit) || told && classesOf(text)&high == 0 {
		s.report(v.start, v.end, Secret, "prose")
		s.done.value, s.done.number, s.done.userInfo = v.end, v.end, v.end
	}
}
