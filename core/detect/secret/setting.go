package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/spelling"
	"tunic/core/detect/internal/words"
)

// commands are programs that, after PASSWORD=x, are given the variable. One with an option or a path needs no entry.
var commands = words.Set(`make go python node npm npx pnpm yarn bun deno docker podman kubectl helm cargo bundle rails rake ruby java mvn
	gradle dotnet php composer flask celery poetry uv pytest uvicorn gunicorn alembic bash sh zsh env exec sudo ssh sshpass echo
	psql createdb dropdb pgbench pgcli mysql mysqldump mariadb mongosh sqlcmd git curl terraform ansible restic borg gpg`)

// phrase is the rest of a line, where that is only words.
type phrase struct {
	end, count int
	// These say that it holds a word such as "the", one such as "over" or "string", or one such as Tr0ub4dor.
	sentence, describes, chosen bool
	lowerCase                   bool
	second                      string
}

func readWords(s *scan.Scanner, start int) (p phrase, ok bool) {
	p.lowerCase = true
	for i := start; i < start+scan.MaxPassphrase; i = p.end + 1 {
		if p.end = s.Run(i, ascii.Alnum|ascii.High, words.MaxLength); p.end == i {
			return p, false
		}
		for n := 0; n < 4 && ascii.OneOf(s.At(p.end), "!?@%^*-_"); n++ {
			p.end = s.Run(p.end+1, ascii.Alnum|ascii.High, words.MaxLength)
		}
		word := s.Text[i:p.end]
		if p.count++; p.count == 2 {
			p.second = word
		}
		p.sentence = p.sentence || words.LookUp(sentenceWords, word)
		p.describes = p.describes || words.LookUp(emptyWords, word) || words.At(s, i).Plays(words.Function)
		p.chosen = p.chosen || len(word) >= 6 && isMixed(word)
		p.lowerCase = p.lowerCase && ascii.Only(word, ascii.Lower|ascii.Digit)
		if s.EndsLine(p.end) {
			return p, p.count > 1
		}
		if s.At(p.end) != ' ' {
			break
		}
	}
	return p, false
}

// passphraseEnd returns the end of an unquoted password of several words that starts at start, or 0.
// In .env, YAML and INI files a value runs to the end of its line.
func passphraseEnd(s *scan.Scanner, name string, start int) int {
	setting, isSetting := settingBefore(s, start)
	called := ascii.ContainsFold(name, "phrase")
	if !called && (!isSetting || len(name) <= len("pass")) {
		return 0
	}
	p, ok := readWords(s, start)
	switch text := s.Text[start:p.end]; {
	case !ok, ascii.ContainsFold(text, "passw"):
		return 0
	case called && p.lowerCase && p.count >= 4 && !p.sentence: // words drawn from a list may be any
	case ascii.ContainsFold(text, "passph", "your "):
		return 0
	case setting.inEnvFile:
		ok = !commands[strings.TrimRight(p.second, "0123456789")] && !strings.ContainsAny(p.second, "-_")
	default: // documentation and translations describe a password in the same place
		ok = !p.sentence && !p.describes && (p.chosen || p.lowerCase && p.count >= 3)
	}
	if !ok {
		return 0
	}
	return p.end
}

// setting is a line of configuration, up to its value.
type setting struct {
	name      int
	inEnvFile bool
}

// settingBefore reads back from a value to a name that starts its line.
func settingBefore(s *scan.Scanner, value int) (setting, bool) {
	link := s.RunBack(value, ascii.Blank, 8) - 1
	nameEnd := s.RunBack(link, ascii.Blank, 8)
	name := s.RunBack(nameEnd, ascii.URLSafe|ascii.Dot, scan.MaxName)
	line := s.RunBack(s.SkipBack(name, "export ", "- "), ascii.Blank, 32)
	if name >= nameEnd || !ascii.OneOf(s.At(link), "=:") || !s.StartsLine(line) && s.At(line) != '\t' && !s.Follows(line, "→") {
		return setting{}, false
	}
	inEnvFile := s.At(link) == '=' && value == nameEnd+1 && ascii.ClassesOf(s.Text[name:link])&ascii.Lower == 0 && !s.Follows(name, "export ")
	return setting{name, inEnvFile}, true
}

// settingEnd returns where a value ends, with its last signs if it is the rest of a
// line of settings: no sentence ends there, and a generator ends passwords with anything.
func settingEnd(s *scan.Scanner, v value) int {
	end := v.End
	for end < v.End+10 && ascii.OneOf(s.At(end), ".,;:*)]}>") {
		end++
	}
	if v.quoted || end == v.End || !s.EndsLine(end) {
		return v.End
	}
	line, ok := settingBefore(s, v.Start)
	if !ok {
		return v.End
	}
	inCode := strings.ContainsAny(s.Text[v.End:end], ",;)]}") || s.Is(line.name, ascii.Upper) && s.Is(line.name+1, ascii.Lower) // or in a note
	if line.inEnvFile || !inCode && spelling.IsRandom(s.Text[v.Start:v.End]) {
		return end
	}
	return v.End
}
