package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// passwordOptions gives, for each command that takes a password, the option before it.
var passwordOptions = words.Table(map[string]string{
	"-p": "mysql mariadb sshpass login mongo",
	"-P": "sqlcmd zip unzip",
	"-a": "redis-cli",
	"-w": "ldap",
})

// passwordCommands start the commands in passwordOptions, and those with a form of their own.
var passwordCommands = []string{
	"mysql", "mariadb ", "sshpass ", "login ", "mongo", "sqlcmd ", "zip ", "unzip ", "redis-cli ", "ldap",
	"curl ", "smbclient ", "convertto-securestring ", "htpasswd ", "net user ",
}

// maxCommand is how much of a command line is searched for its password.
const maxCommand = 400

// commandPassword finds the password among the options of the command at start.
func commandPassword(s *scan.Scanner, start, i int) {
	if start < s.Done.Command || !s.StartsWord(start) {
		return
	}
	command := strings.TrimSpace(ascii.ToLowerString(s.Text[start:i]))
	i = s.Run(i-1, ascii.Letter, words.MaxLength) // mysqldump
	if !s.Is(i, ascii.Blank) {
		return
	}
	// Three words in a row with no option among them are prose.
	for count, stop := 0, i+maxCommand; i < stop && count < 3; {
		next := s.Run(i, ascii.Blank, 8)
		if s.At(next) == '\\' {
			next = s.Run(next+1, ascii.Space, 24)
		}
		if next == i || s.Ended(next) || s.Is(next, ascii.LineBreak) {
			break
		}
		if v, ok := passwordOption(s, command, next); ok {
			if v.End > v.Start && !isPlaceholder(s.Text[v.Start:v.End]) {
				s.Report(v.Start, v.End, scan.Secret, "command-line")
				s.Done.UserInfo = v.End
			}
			i = v.End
			break
		}
		if count++; !s.Is(next, ascii.Letter) {
			count = 0
		}
		for i = next; i < stop && !s.Ended(i) && !s.Is(i, ascii.Space|ascii.High); {
			i++
		}
	}
	s.Done.Command = i
}

// passwordOption returns the password if the argument at i is the one that gives it to the command.
func passwordOption(s *scan.Scanner, command string, i int) (v value, ok bool) {
	switch command {
	case "curl", "smbclient":
		start := s.SkipAny(i, "-u ", "--user ", "--proxy-user ")
		if start == i {
			return v, false
		}
		v = readValue(s, start)
		user := strings.IndexAny(s.Text[v.Start:v.End], ":%")
		v.Start += user + 1
		return v, user >= 0
	case "convertto-securestring":
		if s.At(i) == '-' {
			return v, false
		}
		return readValue(s, i), true
	case "htpasswd", "net user": // the password has no option, and follows the user's name
		v = readValue(s, i)
		text := s.Text[v.Start:v.End]
		return v, s.Is(i-2, ascii.Alnum) && isMixed(text) && !isPath(text) && (s.EndsLine(s.SkipAny(v.End, `"`, "'")) || s.Has(v.End, " /")) &&
			(command == "net user" && !s.Follows(i, "net user ") || ascii.ContainsFold(s.Text[max(0, i-scan.CueWindow):i], " -b", " -nb", " -cb"))
	}
	option := passwordOptions[command]
	if !s.Has(i, option) {
		return v, false
	}
	if i += len(option); command != "mysql" && command != "mariadb" { // these ask for it if a space follows
		i = s.SkipAny(i, " ")
	}
	v = readValue(s, i)
	text := s.Text[v.Start:v.End]
	return v, (s.At(i-1) == ' ' && s.At(i) != '-' || command != "login" && s.At(i-1) != ' ' || isMixed(text)) && !isPortPair(text)
}

// isPortPair knows the 27017:27017 in "docker run --name mongo -p 27017:27017".
func isPortPair(text string) bool {
	return strings.Contains(text, ":") && ascii.ClassesOf(text)&ascii.Letter == 0
}

// pipedPassword finds what "echo" hands to a command that reads a password.
func pipedPassword(s *scan.Scanner, _, i int) {
	start := s.Run(s.SkipAny(i, "-n "), ascii.Quote, 1)
	end := s.Run(start, ascii.Alnum|ascii.Punctuation, scan.MaxPhrase)
	pipe := s.Run(end, ascii.Quote, 1)
	if s.SkipAny(pipe, " | chpasswd", " | sudo chpasswd") > pipe {
		start += strings.IndexByte(s.Text[start:end], ':') + 1
	} else if !s.Has(pipe, " | sudo -S") && s.SkipAny(pipe, " | passwd ", " | docker login ", " | kinit ") == pipe {
		return
	}
	if !isPlaceholder(s.Text[start:end]) {
		s.Report(start, end, scan.Secret, "command-line")
	}
}

// literalSecret finds the value that "kubectl create secret" is given, whatever its name.
func literalSecret(s *scan.Scanner, start, i int) {
	command := s.Text[max(0, start-maxCommand):start]
	if strings.LastIndex(command, "create secret ") <= max(strings.LastIndex(command, "configmap "), strings.LastIndex(command, "create cm ")) {
		return
	}
	name := s.Run(s.Run(i+1, ascii.Quote, 1), ascii.URLSafe|ascii.Dot, scan.MaxName)
	if s.At(name) != '=' {
		return
	}
	if v := readValue(s, name+1); !isPlaceholder(s.Text[v.Start:v.End]) {
		s.Report(v.Start, v.End, scan.Secret, "command-line")
	}
}
