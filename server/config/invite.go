package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/server/admit"
)

// Terms are what a new caller may do.
type Terms struct {
	Limits
	Expires Moment
	Models  []string // at a gateway
}

// Invite adds callers with new tokens, of which the file keeps only the hashes: all of them, or
// after an error none. It returns what each needs: a link, or at a gateway the key itself.
func Invite(role Role, path string, names []string, terms Terms) (secrets []string, err error) {
	for i, name := range names {
		if err := checkName(name); err != nil {
			return nil, fmt.Errorf("name %d: %w", i+1, err)
		}
	}
	if err := cmp.Or(terms.check(), checkModels(terms.Models)); err != nil {
		return nil, err
	}
	err = edit(role, path, func(file File, text []byte) ([]byte, error) {
		taken := map[string]string{}
		for _, caller := range file.Callers() {
			taken[foldName(caller.Name)] = "is invited already; revoke or rotate it, or choose another name"
		}
		var entries []Key
		for _, name := range names {
			if why := taken[foldName(name)]; why != "" {
				return nil, fmt.Errorf("%q %s", name, why)
			}
			taken[foldName(name)] = "is named twice"
			secret, hash, err := newSecret(file)
			if err != nil {
				return nil, err
			}
			caller := Caller{name, Secret{Hash: hash, Expires: terms.Expires}}
			secrets, entries = append(secrets, secret), append(entries, Key{Tenant: Tenant{caller, terms.Limits}, Models: terms.Models})
		}
		return conf.Append(text, role.callersKey(), entries...)
	})
	return secrets, err
}

// Rotate gives a caller a new token, and keeps its old one good until a time.
// It returns the time that holds, which is zero if the old token ends now. A
// zero expiry keeps the caller's own. If deliver fails, the file is unchanged.
func Rotate(role Role, path, name string, oldUntil time.Time, expiry Moment, deliver func(secret string) error) (time.Time, error) {
	err := edit(role, path, func(file File, text []byte) ([]byte, error) {
		index, err := indexOf(file, name)
		if err != nil {
			return nil, err
		}
		old := file.Callers()[index]
		secret, hash, err := newSecret(file)
		if err != nil {
			return nil, err
		}
		next := Secret{Hash: hash, Expires: cmp.Or(expiry, Moment(old.Expires))}
		if !next.Expires.IsZero() && time.Now().After(time.Time(next.Expires)) {
			return nil, fmt.Errorf("%q expired at %s; give the new secret a time with --expires", name, next.Expires)
		}
		if !old.Expires.IsZero() && old.Expires.Before(oldUntil) {
			oldUntil = old.Expires
		}
		switch {
		case !oldUntil.After(time.Now()):
			oldUntil = time.Time{}
		case old.Hash.IsZero():
			return nil, fmt.Errorf("the key of %q comes from a variable that is not set here; set it, or end the key now with --grace 0", name)
		default:
			next.PreviousHash, next.PreviousExpires = old.Hash, Moment(oldUntil)
		}
		if text, err = conf.Update(text, role.callersKey(), index, next, "key", "previous_hash", "previous_expires"); err != nil {
			return nil, err
		}
		return text, deliver(secret)
	})
	return oldUntil, err
}

// newSecret makes a token, and returns it in the form in which a caller gets it.
func newSecret(file File) (string, admit.Hash, error) {
	// A server that lacks its certificate takes no new callers.
	if _, err := file.Common().Certificate(); err != nil {
		return "", admit.Hash{}, conf.At("tls", err)
	}
	token := invite.NewToken()
	secret, err := secretFor(file, token)
	return secret, admit.HashOf(token.Reveal()), err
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

// Revoke removes callers, and at an exit also the links that dial them.
func Revoke(role Role, path string, names ...string) error {
	return edit(role, path, func(file File, text []byte) (_ []byte, err error) {
		gone := map[int]bool{}
		for _, name := range names {
			index, err := indexOf(file, name)
			if err != nil {
				return nil, err
			}
			gone[index] = true
		}
		if exit, ok := file.(*Exit); ok {
			if text, err = exit.removeDials(text, func(dial invite.Link) bool { return gone[exit.indexOfDial(dial)] }); err != nil {
				return nil, err
			}
		}
		for _, index := range slices.Backward(slices.Sorted(maps.Keys(gone))) {
			if text, err = conf.Remove(text, role.callersKey(), index); err != nil {
				return nil, err
			}
		}
		return text, nil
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

func indexOf(file File, name string) (int, error) {
	folded := foldName(name)
	index := slices.IndexFunc(file.Callers(), func(t admit.Tenant) bool { return foldName(t.Name) == folded })
	if index < 0 {
		return 0, fmt.Errorf("nobody is called %q; `tunicd %s list` shows the names", name, file.Common().role)
	}
	return index, nil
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
