package account

import (
	"strings"
	"unicode"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// homeFolders hold a folder for each user. Those with a backslash also match where it is escaped.
var homeFolders = []string{"/home/", "/users/", `\users\`, `\/home\/`, "and settings\\"}

// homeParents may come before one of them on Unix. The last three are drives and a distribution under WSL.
var homeParents = []string{"/var", "/usr", "/export", "/data", "/mnt", "/nfs", "/c", "/d", "ubuntu"}

// roleLogins are accounts of images, services and examples, which name nobody.
var roleLogins = words.Set(`linuxbrew ec2-user vagrant jenkins jovyan circleci travis runner runneradmin vscode codespace gitpod appuser nonroot
	centos debian ubuntu fedora gopher docker deploy hadoop oracle postgres opc azureuser cloud-user sagemaker-user wsluser defaultuser
	username user_name yourname myname myuser testuser someuser johndoe janedoe foo bar baz pi me you xxx claude`)

// maxLogin bounds the name of an account.
const maxLogin = 64

// homeFolder finds the login in a path such as /home/jkowalski, given the parent folder.
func homeFolder(s *scan.Scanner, parent, start int) {
	windows := s.Text[start-1] == '\\'
	inPath := s.Is(parent-1, ascii.WordByte) && !s.AfterEscape(parent) || ascii.OneOf(s.At(parent-1), ".@~}")
	route := s.Has(parent, "/users/") && s.At(parent-1) != ':'
	if route || !windows && inPath && !s.Follows(parent, homeParents...) {
		return // a folder of a project, or a route
	}
	for windows && s.At(start) == '\\' && start < parent+maxLogin {
		start++
	}
	end := loginEnd(s, start)
	if name := s.Run(end, ascii.Letter|ascii.High|ascii.Blank, maxLogin/2); windows && s.At(end) == ' ' &&
		s.At(name) == '\\' && strings.Count(s.Text[end:name], " ") < 3 {
		end = name // Windows allows spaces
	}
	if namesSomebody(s.Text[start:end]) {
		s.Report(start, end, scan.User, "home-folder")
	}
}

// loginEnd returns the end of the account's name at i, without the full stop of a sentence.
func loginEnd(s *scan.Scanner, start int) int {
	end := start
	for end < start+maxLogin {
		r, size := s.Rune(end)
		if !s.Is(end, ascii.URLSafe|ascii.Dot) && !scan.SpacedLetter(r) {
			break
		}
		end += size
	}
	return s.RunBack(end, ascii.Dot, end-start)
}

// namesSomebody reports whether a login holds a given name, or a word that is no everyday one.
func namesSomebody(login string) bool {
	if words.LookUp(roleLogins, login) || strings.HasPrefix(login, ".") || words.LookUp(notDomains, login[strings.LastIndexByte(login, '.')+1:]) {
		return false
	}
	for part := range strings.FieldsFuncSeq(login, func(r rune) bool { return !unicode.IsLetter(r) }) {
		kind := lexicon.KeyOf(part).Kind()
		given := kind&lexicon.CommonGiven != 0 && len(part) >= 3
		initials := len(login) == 3 && part == login && kind&(lexicon.Word|lexicon.Product) == 0
		if given || initials || !words.Ordinary(part) && !words.LookUp(roleLogins, part) {
			return true
		}
	}
	return false
}

var (
	// profileSites come before a name that is somebody's own.
	profileSites = []string{
		"linkedin.com/in/", "linkedin.com/pub/", "xing.com/profile/", "tiktok.com/@", "youtube.com/@", "youtube.com/user/", "medium.com/@",
		"threads.net/@", "threads.com/@", "mastodon.social/@", "bsky.app/profile/", "reddit.com/u/", "reddit.com/user/", "snapchat.com/add/",
		"venmo.com/u/", "paypal.me/", "cash.app/$", "keybase.io/", "calendly.com/", "orcid.org/", "steamcommunity.com/id/",
		"twitter.com/", "x.com/", "instagram.com/", "facebook.com/", "fb.com/", "t.me/", "vk.com/", "twitch.tv/", "pinterest.com/", "linktr.ee/",
	}
	// forges have a profile only where no repository follows the name.
	forges = []string{"github.com/", "gitlab.com/", "codeberg.org/"}
	// sitePages are where a profile's name would be.
	sitePages = words.Set(`home about help login signup search explore settings share sharer sharer.php intent hashtag i p reel reels stories groups
		pages events watch profile.php privacy terms tos policies legal features pricing orgs topics marketplace sponsors apps api docs tr plugins
		dialog user username yourname example`)
)

// profileLink finds the name that follows a site's address.
func profileLink(s *scan.Scanner, site, start int) {
	if !s.StartsWord(site) || s.At(site-1) == '-' || s.Follows(site, "api.", "developer.", "developers.", "docs.", "help.") {
		return
	}
	end := loginEnd(s, start)
	name := s.Text[start:end]
	if forge := s.SkipAny(site, forges...) > site; forge &&
		(s.At(end) == '/' && !s.Is(end+1, ascii.Space|ascii.Quote) && !s.Ended(end+1) || !namesSomebody(name)) {
		return
	}
	if len(name) >= 3 && !words.LookUp(sitePages, name) && lexicon.KeyOf(name).Kind()&lexicon.Product == 0 {
		s.Report(start, end, scan.User, "profile-link")
	}
}

// Tilde finds the login in ~jkowalski/bin, given the tilde.
func Tilde(s *scan.Scanner, i int) {
	if !s.Is(i+1, ascii.Lower) || s.Is(i-1, ascii.Alnum) {
		return
	}
	if end := loginEnd(s, i+1); s.At(end) == '/' && namesSomebody(s.Text[i+1:end]) {
		s.Report(i+1, end, scan.User, "home-folder")
	}
}
