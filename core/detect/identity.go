package detect

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// publicForges are the git hosts whose names tell nothing of their users.
var publicForges = words.Set(`github.com ssh.github.com gist.github.com gitlab.com bitbucket.org codeberg.org gitee.com git.sr.ht
	dev.azure.com ssh.dev.azure.com huggingface.co hf.co go.googlesource.com git.kernel.org localhost`)

func (t *terms) addIdentity(id Identity) {
	if id.Workplace {
		t.addWorkplace()
	}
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
			parents = append(parents, ascii.ToLowerString(folders[n-2]))
		}
	}
	for _, name := range slices.Compact(names) {
		atRoot := len(folders) == 1 && folders[0] == name
		tells := func(s *scan.Scanner, start, end int) bool {
			return inHomePath(s, start, end, parents, atRoot) || tellsLogin(s, start, end, shortHost)
		}
		t.addOwn(name, User, "login", tells)
		if dashed := strings.ReplaceAll(name, ".", "-"); dashed != name { // as agents name their project folders
			t.addOwn(dashed, User, "login", tells)
		}
	}
	if !strings.EqualFold(shortHost, "localhost") {
		for _, name := range slices.Compact([]string{host, shortHost}) {
			t.addOwn(name, Host, "host", func(s *scan.Scanner, start, end int) bool { return tellsHost(s, start, end, login) })
		}
	}
	t.addGitName(strings.TrimSpace(id.GitName))
	t.addOwn(strings.TrimSpace(id.GitEmail), Email, "git-email", func(*scan.Scanner, int, int) bool { return false })
	for _, remote := range id.Remotes {
		t.addRemote(strings.TrimSpace(remote))
	}
}

// addOwn hides a value wherever it is a word or, if it is an ordinary one, only where tells says so.
func (t *terms) addOwn(value string, c Category, rule string, tells func(s *scan.Scanner, start, end int) bool) {
	ordinary := Ordinary(value)
	t.add(value, func(s *scan.Scanner, start, end int) {
		if isWord(s, start, end) && (!ordinary || tells(s, start, end)) {
			s.Report(start, end, c, rule)
		}
	})
}

func (t *terms) addGitName(name string) {
	t.addOwn(name, Person, "git-name", func(s *scan.Scanner, start, end int) bool {
		return labelled(s, start, "author", "committer", "git user", "user.name", "-by") && (s.EndsLine(end) || s.Has(end, " <"))
	})
	for part := range strings.FieldsSeq(name) {
		if part == name || Ordinary(part) {
			continue
		}
		t.add(part, func(s *scan.Scanner, start, end int) {
			if first, _ := utf8.DecodeRuneInString(s.Text[start:]); !unicode.IsLower(first) && isWord(s, start, end) {
				s.Report(start, end, Person, "git-name")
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
	afterHost := func(s *scan.Scanner, start, _ int) bool {
		return ascii.OneOf(s.At(start-1), "/:") && s.Follows(start-1, host)
	}
	t.addOwn(path, User, "git-remote", afterHost)
	if owner, _, nested := strings.Cut(path, "/"); nested && len(host) < scan.MaxDomain {
		t.addOwn(strings.ReplaceAll(path, "/", "%2F"), User, "git-remote", afterHost)
		t.add(owner, func(s *scan.Scanner, start, end int) {
			if afterHost(s, start, end) && !s.Is(end, ascii.URLSafe) {
				s.Report(start, end, User, "git-remote")
			}
		})
	}
	if ip, err := netip.ParseAddr(host); !publicForges[host] && (err != nil || !ip.IsLoopback()) {
		t.addOwn(host, Host, "git-remote", func(s *scan.Scanner, start, end int) bool {
			return ascii.OneOf(s.At(end), "/:") && s.HasFold(end+1, ascii.ToLowerString(path))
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
	return ascii.ToLowerString(host), strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}

// inHomePath reports whether the name at start is the folder in one of parents, or at the root of a path.
func inHomePath(s *scan.Scanner, start, end int, parents []string, atRoot bool) bool {
	for _, separator := range []string{`\\\\`, `\\`, `\/`, "/", `\`, "%2f", "%5c", "-"} {
		if !s.Follows(start, separator) {
			continue
		}
		if separator != "-" && (s.Is(end, ascii.Dash|ascii.Underscore) || s.At(end) == '.' && s.Is(end+1, ascii.Alnum)) {
			return false // another user's name goes on
		}
		i := start - len(separator)
		for _, parent := range parents {
			if s.Follows(i, separator+parent) && (separator != "-" || !s.Is(i-len(parent)-2, ascii.Alnum)) {
				return true
			}
		}
		if atRoot && separator == "-" {
			return s.At(i-1) == '/' && s.At(end) == '-'
		}
		return atRoot && separator == "/" && s.StartsWord(i) && !ascii.OneOf(s.At(i-1), "<._-/~})*")
	}
	return s.At(start-1) == '~' && s.At(end) == '/'
}

// labelled reports whether one of the labels and a colon or equals sign stand before i, or the JSON key is one.
func labelled(s *scan.Scanner, i int, labels ...string) bool {
	if i == 0 {
		key := ascii.ToLowerString(s.Key)
		return slices.ContainsFunc(labels, func(label string) bool { return strings.HasSuffix(key, label) })
	}
	i = s.RunBack(i, ascii.Blank|ascii.Quote, 8)
	return ascii.OneOf(s.At(i-1), ":=") && s.Follows(s.RunBack(i-1, ascii.Blank|ascii.Quote, 2), labels...)
}

// tellsLogin reports whether an ordinary word stands where only a login name does.
func tellsLogin(s *scan.Scanner, start, end int, host string) bool {
	switch {
	case s.Is(end, ascii.Dash|ascii.Underscore) || ascii.OneOf(s.At(end), ".(") && s.Is(end+1, ascii.Alnum):
		return false
	case labelled(s, start, "user", "username", "user_name", "logname", "login", "user_identity"):
		return s.EndsPart(end) && s.At(start-1) != ' ' || s.EndsLine(end) && !s.Follows(start, "= ")
	case s.At(end) == '@':
		return host != "" && s.HasFold(end+1, ascii.ToLowerString(host))
	case s.At(start-1) == '(':
		return s.Follows(s.RunBack(start-1, ascii.Digit, 10), "uid=", "gid=", "groups=")
	}
	return s.Follows(start, "whoami\n", `whoami\n`, "logged in as ") || inListing(s, start, s.Text[start:end])
}

// inListing reports whether name at i is the owner or group in a line of ls -l.
func inListing(s *scan.Scanner, i int, name string) bool {
	i = s.RunBack(i, ascii.Blank, 16)
	if s.Follows(i, ascii.ToLowerString(name)) {
		i = s.RunBack(i-len(name), ascii.Blank, 16)
	}
	links := s.RunBack(i, ascii.Digit, 6)
	mode := s.RunBack(links, ascii.Blank, 8)
	if ascii.OneOf(s.At(mode-1), "@+.") {
		mode--
	}
	return links < i && mode < links && mode >= 9 && strings.Trim(s.Text[mode-9:mode], "rwxsStT-") == ""
}

// tellsHost reports whether an ordinary word stands where only a host name does.
func tellsHost(s *scan.Scanner, start, end int, login string) bool {
	return login != "" && s.Follows(start, ascii.ToLowerString(login)+"@") ||
		s.HasFold(end, ".local") && s.EndsWord(end+len(".local")) && !s.Is(start-1, ascii.Dot) ||
		labelled(s, start, "hostname", "host", "computername") && s.EndsPart(end) && !s.Is(end, ascii.Dash|ascii.Underscore|ascii.Dot) && !s.Follows(start, "= ") ||
		s.Follows(start, "hostname\n", `hostname\n`) || s.Follows(start, "linux ", "darwin ") && s.At(end) == ' ' && s.Is(end+1, ascii.Digit)
}
