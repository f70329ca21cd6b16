package detect

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// publicForges are the git hosts whose names tell nothing of their users.
var publicForges = wordSet(`github.com ssh.github.com gist.github.com gitlab.com bitbucket.org codeberg.org gitee.com git.sr.ht
	dev.azure.com ssh.dev.azure.com huggingface.co hf.co go.googlesource.com git.kernel.org localhost`)

func (t *terms) addIdentity(id Identity) {
	login := strings.TrimSpace(id.Login[strings.LastIndexByte(id.Login, '\\')+1:]) // after a Windows domain
	host := strings.TrimSuffix(strings.TrimSpace(id.Host), ".")
	shortHost, _, _ := strings.Cut(host, ".")
	if _, err := netip.ParseAddr(host); err == nil {
		shortHost = host
	}
	folders := strings.FieldsFunc(id.Home, func(r rune) bool { return r == '/' || r == '\\' })
	parents, names := []string{"home", "users"}, []string{login}
	if n := len(folders); n > 0 {
		names = append(names, folders[n-1])
		if n > 1 {
			parents = append(parents, lowerASCII(folders[n-2]))
		}
	}
	for _, name := range slices.Compact(names) {
		atRoot := len(folders) == 1 && folders[0] == name
		tells := func(s *scanner, start, end int) bool {
			return s.inHomePath(start, end, parents, atRoot) || s.tellsLogin(start, end, shortHost)
		}
		t.addOwn(name, User, "login", tells)
		if dashed := strings.ReplaceAll(name, ".", "-"); dashed != name { // as agents name their project folders
			t.addOwn(dashed, User, "login", tells)
		}
	}
	if !strings.EqualFold(shortHost, "localhost") {
		for _, name := range slices.Compact([]string{host, shortHost}) {
			t.addOwn(name, Host, "host", func(s *scanner, start, end int) bool { return s.tellsHost(start, end, login) })
		}
	}
	t.addGitName(strings.TrimSpace(id.GitName))
	t.addOwn(strings.TrimSpace(id.GitEmail), Email, "git-email", func(*scanner, int, int) bool { return false })
	for _, remote := range id.Remotes {
		t.addRemote(strings.TrimSpace(remote))
	}
}

// addOwn hides a value wherever it is a word or, if it is an ordinary one, only where tells says so.
func (t *terms) addOwn(value string, c Category, rule string, tells func(s *scanner, start, end int) bool) {
	ordinary := Ordinary(value)
	t.add(value, func(s *scanner, start, end int) {
		if s.isWord(start, end) && (!ordinary || tells(s, start, end)) {
			s.report(start, end, c, rule)
		}
	})
}

func (t *terms) addGitName(name string) {
	t.addOwn(name, Person, "git-name", func(s *scanner, start, end int) bool {
		return s.labelled(start, "author", "committer", "git user", "user.name", "-by") && (s.endsLine(end) || s.has(end, " <"))
	})
	for part := range strings.FieldsSeq(name) {
		if part == name || Ordinary(part) {
			continue
		}
		t.add(part, func(s *scanner, start, end int) {
			if first, _ := utf8.DecodeRuneInString(s.text[start:]); !unicode.IsLower(first) && s.isWord(start, end) {
				s.report(start, end, Person, "git-name")
			}
		})
	}
}

// addRemote hides a repository's path, and its host unless that is a public one.
func (t *terms) addRemote(remote string) {
	host, path := splitRemote(remote)
	if host == "" || path == "" {
		return
	}
	afterHost := func(s *scanner, start, _ int) bool {
		return oneOf(s.at(start-1), "/:") && s.follows(start-1, host)
	}
	t.addOwn(path, User, "git-remote", afterHost)
	if owner, _, nested := strings.Cut(path, "/"); nested && len(host) < maxDomain {
		t.addOwn(strings.ReplaceAll(path, "/", "%2F"), User, "git-remote", afterHost)
		t.add(owner, func(s *scanner, start, end int) {
			if afterHost(s, start, end) && !s.is(end, urlSafe) {
				s.report(start, end, User, "git-remote")
			}
		})
	}
	if address, err := netip.ParseAddr(host); !publicForges[host] && (err != nil || !address.IsLoopback()) {
		t.addOwn(host, Host, "git-remote", func(s *scanner, start, end int) bool {
			return oneOf(s.at(end), "/:") && s.hasFold(end+1, lowerASCII(path))
		})
	}
}

// splitRemote takes a remote as a URL, as user@host:path or as host/path. A local path has no host.
func splitRemote(remote string) (host, path string) {
	if strings.Contains(remote, "://") {
		u, err := url.Parse(remote)
		if err != nil {
			return "", ""
		}
		host, path = u.Hostname(), u.Path
	} else if i := strings.IndexAny(remote, ":/"); i > 1 && remote[0] != '.' {
		host, path = remote[strings.LastIndexByte(remote[:i], '@')+1:i], remote[i+1:]
	}
	return lowerASCII(host), strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}

// inHomePath reports whether the name at start is the folder in one of parents, or at the root of a path.
func (s *scanner) inHomePath(start, end int, parents []string, atRoot bool) bool {
	for _, separator := range []string{`\\\\`, `\\`, `\/`, "/", `\`, "%2f", "%5c", "-"} {
		if !s.follows(start, separator) {
			continue
		}
		if separator != "-" && (s.is(end, dash|underscore) || s.at(end) == '.' && s.is(end+1, alnum)) {
			return false // another user's name goes on
		}
		i := start - len(separator)
		for _, parent := range parents {
			if s.follows(i, separator+parent) && (separator != "-" || !s.is(i-len(parent)-2, alnum)) {
				return true
			}
		}
		if atRoot && separator == "-" {
			return s.at(i-1) == '/' && s.at(end) == '-'
		}
		return atRoot && separator == "/" && s.startsWord(i) && !oneOf(s.at(i-1), "<._-/~})*")
	}
	return s.at(start-1) == '~' && s.at(end) == '/'
}

// labelled reports whether one of the labels and a colon or equals sign stand before i, or the JSON key is one.
func (s *scanner) labelled(i int, labels ...string) bool {
	if i == 0 {
		key := lowerASCII(s.key)
		return slices.ContainsFunc(labels, func(label string) bool { return strings.HasSuffix(key, label) })
	}
	i = s.runBack(i, blank|quote, 8)
	return oneOf(s.at(i-1), ":=") && s.follows(s.runBack(i-1, blank|quote, 2), labels...)
}

// tellsLogin reports whether an ordinary word stands where only a login name does.
func (s *scanner) tellsLogin(start, end int, host string) bool {
	switch {
	case s.is(end, dash|underscore) || oneOf(s.at(end), ".(") && s.is(end+1, alnum):
		return false
	case s.labelled(start, "user", "username", "user_name", "logname", "login", "user_identity"):
		return s.endsPart(end) && s.at(start-1) != ' ' || s.endsLine(end) && !s.follows(start, "= ")
	case s.at(end) == '@':
		return host != "" && s.hasFold(end+1, lowerASCII(host))
	case s.at(start-1) == '(':
		return s.follows(s.runBack(start-1, digit, 10), "uid=", "gid=", "groups=")
	}
	return s.follows(start, "whoami\n", `whoami\n`, "logged in as ") || s.inListing(start, s.text[start:end])
}

// inListing reports whether name at i is the owner or group in a line of ls -l.
func (s *scanner) inListing(i int, name string) bool {
	i = s.runBack(i, blank, 16)
	if s.follows(i, lowerASCII(name)) {
		i = s.runBack(i-len(name), blank, 16)
	}
	links := s.runBack(i, digit, 6)
	mode := s.runBack(links, blank, 8)
	if oneOf(s.at(mode-1), "@+.") {
		mode--
	}
	return links < i && mode < links && mode >= 9 && strings.Trim(s.text[mode-9:mode], "rwxsStT-") == ""
}

// tellsHost reports whether an ordinary word stands where only a host name does.
func (s *scanner) tellsHost(start, end int, login string) bool {
	return login != "" && s.follows(start, lowerASCII(login)+"@") ||
		s.hasFold(end, ".local") && s.endsWord(end+len(".local")) && !s.is(start-1, dot) ||
		s.labelled(start, "hostname", "host", "computername") && s.endsPart(end) && !s.is(end, dash|underscore|dot) && !s.follows(start, "= ") ||
		s.follows(start, "hostname\n", `hostname\n`) || s.follows(start, "linux ", "darwin ") && s.at(end) == ' ' && s.is(end+1, digit)
}
