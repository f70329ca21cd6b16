// Package identity learns, from this computer alone, the names that would tell
// a reader who the user is. Coding tools put them into prompts unasked.
package identity

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"os/user"
	"slices"
	"strings"
	"time"

	"tunic/core/detect"
)

// gitTimeout bounds a look at git's configuration, which may be on a dead mount.
const gitTimeout = 5 * time.Second

// Learn returns the user's login name, home folder and host name, and what git
// knows in dir: name, e-mail address and remotes. An empty dir is the home folder.
func Learn(ctx context.Context, dir string) detect.Identity {
	var id detect.Identity
	id.Home, _ = os.UserHomeDir()
	id.Host, _ = os.Hostname()
	if account, err := user.Current(); err == nil {
		// Windows gives DOMAIN\name.
		id.Login = account.Username[strings.LastIndexByte(account.Username, '\\')+1:]
	}
	// Tools take the name from the environment, so it wins where the two differ.
	id.Login = cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME"), id.Login)

	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "config", "--null", "--get-regexp", `^(user\.(name|email)|remote\..*\.(url|pushurl))$`)
	git.Dir = cmp.Or(dir, id.Home)
	hideWindow(git)
	// Without git, or with nothing set, there is nothing for a tool to send.
	entries, _ := git.Output()
	for entry := range strings.SplitSeq(string(entries), "\x00") {
		switch key, value, _ := strings.Cut(entry, "\n"); {
		case value == "":
		case key == "user.name":
			id.GitName = value
		case key == "user.email":
			id.GitEmail = value
		case !slices.Contains(id.Remotes, value):
			id.Remotes = append(id.Remotes, value)
		}
	}
	id.GitName = cmp.Or(id.GitName, os.Getenv("GIT_AUTHOR_NAME"))
	id.GitEmail = cmp.Or(id.GitEmail, os.Getenv("GIT_AUTHOR_EMAIL"))
	return id
}
