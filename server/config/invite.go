package config

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/server/admit"
)

// Invite adds a caller with a new token, of which the file keeps only the hash.
// It returns what the caller needs: a link, or at a gateway the key itself.
func Invite(role Role, path, name string, limits Limits) (secret string, err error) {
	if err := firstError(checkName(name), limits.check()); err != nil {
		return "", err
	}
	token := invite.NewToken()
	err = edit(role, path, func(file File, text []byte) ([]byte, error) {
		if indexOf(file, name) >= 0 {
			return nil, fmt.Errorf("%q is invited already; revoke it first, or choose another name", name)
		}
		if secret, err = secretFor(file, token); err != nil {
			return nil, err
		}
		return conf.Append(text, role.callersKey(), Tenant{Caller{name, admit.HashOf(token.Reveal())}, limits})
	})
	return secret, err
}

func secretFor(file File, token invite.Token) (string, error) {
	var link invite.Link
	var err error
	switch file := file.(type) {
	case *Exit:
		link, err = file.link(invite.ToExit, file.URL, token)
	case *Relay:
		link, err = file.link(invite.ToRelay, file.URL, token)
	default:
		return token.Reveal(), nil
	}
	return link.Encode(), err
}

// Revoke removes a caller, and at an exit also the link that dials it.
func Revoke(role Role, path, name string) error {
	return edit(role, path, func(file File, text []byte) (_ []byte, err error) {
		index := indexOf(file, name)
		if index < 0 {
			return nil, fmt.Errorf("nobody is called %q; `tunicd %s list` shows the names", name, role)
		}
		if exit, ok := file.(*Exit); ok {
			if text, err = exit.removeDials(text, func(dial invite.Link) bool { return exit.indexOfDial(dial) == index }); err != nil {
				return nil, err
			}
		}
		return conf.Remove(text, role.callersKey(), index)
	})
}

// AddDial makes an exit dial a relay, and returns that relay's name.
func AddDial(path string, dial invite.Link) (name string, err error) {
	err = edit(RoleExit, path, func(file File, text []byte) ([]byte, error) {
		exit := file.(*Exit)
		index := exit.indexOfDial(dial)
		if index < 0 {
			return nil, errors.New("this link comes from a relay that the exit has not invited, or has revoked")
		}
		name = exit.Relays[index].Name
		text, err := exit.removeDials(text, func(old invite.Link) bool { return old.URL == dial.URL })
		if err != nil {
			return nil, err
		}
		return conf.Append(text, "dial", dial.Encode())
	})
	return name, err
}

func (e *Exit) removeDials(text []byte, unwanted func(invite.Link) bool) (_ []byte, err error) {
	for i, encoded := range slices.Backward(e.Dial) {
		if dial, parseErr := invite.Parse(invite.ToDial, encoded); parseErr == nil && unwanted(dial) {
			if text, err = conf.Remove(text, "dial", i); err != nil {
				return nil, err
			}
		}
	}
	return text, nil
}

func indexOf(file File, name string) int {
	folded := foldName(name)
	return slices.IndexFunc(file.Callers(), func(t admit.Tenant) bool { return foldName(t.Name) == folded })
}

// edit changes a file that a server would load, and only into another such: a
// running server ignores a bad file, so a revocation in one would do nothing.
func edit(role Role, path string, change func(File, []byte) ([]byte, error)) error {
	if _, err := os.Stat(path); err != nil {
		return missing(role, path, err)
	}
	return conf.Edit(path, func(text []byte) ([]byte, error) {
		file, err := inspect(role, path, text)
		if err != nil {
			return nil, err
		}
		if text, err = change(file, text); err != nil {
			return nil, err
		}
		if _, err := inspect(role, path, text); err != nil {
			return nil, fmt.Errorf("the file is unchanged, because the edit would break it: %w", err)
		}
		return text, nil
	})
}
