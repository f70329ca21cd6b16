package detect

import "strings"

// passwordOptions gives, for each command that takes a password, the option before it.
var passwordOptions = wordTable(map[string]string{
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
func (s *scanner) commandPassword(start, i int) {
	if start < s.done.command || !s.startsWord(start) {
		return
	}
	command := strings.TrimSpace(lowerASCII(s.text[start:i]))
	i = s.run(i-1, letter, maxWord) // mysqldump
	if !s.is(i, blank) {
		return
	}
	// Three words in a row with no option among them are prose.
	for words, stop := 0, i+maxCommand; i < stop && words < 3; {
		next := s.run(i, blank, 8)
		if s.at(next) == '\\' {
			next = s.run(next+1, space, 24)
		}
		if next == i || s.ended(next) || s.is(next, lineBreak) {
			break
		}
		if v, ok := s.passwordOption(command, next); ok {
			if v.end > v.start && !isPlaceholder(s.text[v.start:v.end]) {
				s.report(v.start, v.end, Secret, "command-line")
				s.done.userInfo = v.end
			}
			i = v.end
			break
		}
		if words++; !s.is(next, letter) {
			words = 0
		}
		for i = next; i < stop && !s.ended(i) && !s.is(i, space|high); {
			i++
		}
	}
	s.done.command = i
}

// passwordOption returns the password if the argument at i is the one that gives it to the command.
func (s *scanner) passwordOption(command string, i int) (v value, ok bool) {
	switch command {
	case "curl", "smbclient":
		start := s.skipAny(i, "-u ", "--user ", "--proxy-user ")
		if start == i {
			return v, false
		}
		v = s.readValue(start)
		user := strings.IndexAny(s.text[v.start:v.end], ":%")
		v.start += user + 1
		return v, user >= 0
	case "convertto-securestring":
		if s.at(i) == '-' {
			return v, false
		}
		return s.readValue(i), true
	case "htpasswd", "net user": // the password has no option, and follows the user's name
		v = s.readValue(i)
		text := s.text[v.start:v.end]
		return v, s.is(i-2, alnum) && isMixed(text) && !isPath(text) && (s.endsLine(s.skipAny(v.end, `"`, "'")) || s.has(v.end, " /")) &&
			(command == "net user" && !s.follows(i, "net user ") || containsFold(s.text[max(0, i-cueWindow):i], " -b", " -nb", " -cb"))
	}
	option := passwordOptions[command]
	if !s.has(i, option) {
		return v, false
	}
	if i += len(option); command != "mysql" && command != "mariadb" { // these ask for it if a space follows
		i = s.skipAny(i, " ")
	}
	v = s.readValue(i)
	text := s.text[v.start:v.end]
	return v, (s.at(i-1) == ' ' && s.at(i) != '-' || command != "login" && s.at(i-1) != ' ' || isMixed(text)) && !isPortPair(text)
}

// isPortPair knows the 27017:27017 in "docker run --name mongo -p 27017:27017".
func isPortPair(text string) bool {
	return strings.Contains(text, ":") && classesOf(text)&letter == 0
}

// pipedPassword finds what "echo" hands to a command that reads a password.
func (s *scanner) pipedPassword(_, i int) {
	start := s.run(s.skipAny(i, "-n "), quote, 1)
	end := s.run(start, alnum|punctuation, maxPhrase)
	pipe := s.run(end, quote, 1)
	if s.skipAny(pipe, " | chpasswd", " | sudo chpasswd") > pipe {
		start += strings.IndexByte(s.text[start:end], ':') + 1
	} else if !s.has(pipe, " | sudo -S") && s.skipAny(pipe, " | passwd ", " | docker login ", " | kinit ") == pipe {
		return
	}
	if !isPlaceholder(s.text[start:end]) {
		s.report(start, end, Secret, "command-line")
	}
}
