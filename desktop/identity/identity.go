// Package identity learns, from this computer alone, the names that would tell
// a reader who the user is. Coding tools put them into prompts unasked.
package identity

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"tunic/core/base/child"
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

	for entry := range strings.SplitSeq(gitConfig(ctx, cmp.Or(dir, id.Home)), "\x00") {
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

// gitConfig returns git's entries on authors and remotes. Without git, or with
// nothing set, there is nothing for a tool to send.
func gitConfig(ctx context.Context, dir string) string {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "config", "--null", "--get-regexp", `^(user\.(name|email)|remote\..*\.(url|pushurl))$`)
	if runtime.GOOS == "darwin" && git.Path == "/usr/bin/git" && !hasDeveloperTools(ctx) {
		return "" // that git would only open a dialog that offers to install them
	}
	git.Dir = dir
	child.HideWindow(git)
	entries, _ := git.Output()
	return string(entries)
}

// hasDeveloperTools asks macOS, in a way that opens no dialog.
func hasDeveloperTools(ctx context.Context) bool {
	folder, err := exec.CommandContext(ctx, "xcode-select", "--print-path").Output()
	if err == nil { // it also names a folder that has been deleted
		_, err = os.Stat(filepath.Join(strings.TrimSpace(string(folder)), "usr", "bin", "git"))
	}
	return err == nil
}
