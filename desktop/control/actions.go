package control

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/identity"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
)

var errNoStore = errors.New("this sidecar has no stored settings")

// Reload reads the settings and the keychain again. It is the "Try again" for
// any Problem, and returns the one that remains.
func (c *Controller) Reload(ctx context.Context) error {
	return c.reroute(ctx, func(ctx context.Context) error {
		s := &c.next
		if s.route == nil {
			s.dropRoute(errStarting)
		}
		if s.localKey != "" && !s.inDemo && c.options.Store != nil && !c.options.OneTool {
			c.readKey(ctx)
		}
		c.setLastFault(nil)
		return nil
	})
}

// reread applies what another process has just saved. State shows what goes wrong.
func (c *Controller) reread(ctx context.Context) {
	_ = c.change(ctx, func(context.Context) error { return nil })
}

// reroute is change for edits that should end in a working sidecar.
func (c *Controller) reroute(ctx context.Context, edit func(context.Context) error) error {
	if err := c.change(ctx, edit); err != nil {
		return err
	}
	now := c.current()
	return now.err()
}

// Update changes the settings, saves them and applies them. If they are bad,
// or their port is taken, nothing changes.
func (c *Controller) Update(ctx context.Context, edit func(*profile.Settings)) error {
	checked := func(settings *profile.Settings) error {
		port := settings.Port
		edit(settings)
		if err := settings.Check(); err != nil || settings.Port == port || settings.Listen() == c.next.address {
			return err
		}
		listener, err := sidecar.Listen(settings.Listen())
		if err != nil {
			return err
		}
		return listener.Close()
	}
	return c.change(ctx, func(context.Context) error {
		if c.options.Store != nil {
			_, err := c.options.Store.Update(checked)
			return err
		}
		settings := c.next.settings.Clone()
		if err := checked(&settings); err != nil {
			return err
		}
		c.next.settings = settings
		return nil
	})
}

// NeverHide adds a value to those never hidden. It is saved in the settings
// file as it is, so ask first if it was found as a secret.
func (c *Controller) NeverHide(ctx context.Context, value string) error {
	if !c.Floor().AllowsNever(value) {
		return profile.Locked("this value stays hidden")
	}
	return c.Update(ctx, func(s *profile.Settings) { move(&s.Policy.Always, &s.Policy.Never, value) })
}

// AlwaysHide adds terms to those always hidden.
func (c *Controller) AlwaysHide(ctx context.Context, terms ...string) error {
	return c.Update(ctx, func(s *profile.Settings) { move(&s.Policy.Never, &s.Policy.Always, terms...) })
}

// HideAgain undoes NeverHide for a value that was found in a category.
func (c *Controller) HideAgain(ctx context.Context, value string, category detect.Category) error {
	if category == detect.Term { // no detector would find it
		return c.AlwaysHide(ctx, value)
	}
	return c.Update(ctx, func(s *profile.Settings) {
		s.Policy.Never = slices.DeleteFunc(s.Policy.Never, func(other string) bool { return strings.EqualFold(other, strings.TrimSpace(value)) })
	})
}

// move takes terms out of one list in any letter case, and adds those that the other lacks.
func move(from, to *[]string, terms ...string) {
	moved, listed := map[string]bool{}, map[string]bool{"": true}
	for _, term := range *to {
		listed[term] = true
	}
	for _, term := range terms {
		term = strings.TrimSpace(term)
		if !listed[term] {
			*to = append(*to, term)
		}
		moved[strings.ToLower(term)], listed[term] = true, true
	}
	*from = slices.DeleteFunc(*from, func(term string) bool { return moved[strings.ToLower(strings.TrimSpace(term))] })
}

// Add stores a profile made by profile.Private or profile.Direct, and switches to it.
func (c *Controller) Add(ctx context.Context, connection profile.Connection) error {
	return c.leaveDemo(ctx, func(ctx context.Context) error { return c.options.Store.Add(ctx, connection) })
}

// Use switches to a stored profile.
func (c *Controller) Use(ctx context.Context, name string) error {
	return c.leaveDemo(ctx, func(context.Context) error { return c.options.Store.Use(name) })
}

func (c *Controller) leaveDemo(ctx context.Context, choose func(context.Context) error) error {
	switch {
	case c.options.Store == nil:
		return errNoStore
	case profile.InEnvironment():
		return fault.WithRemedy(errors.New("the environment says where requests go"),
			"Unset TUNIC_INVITE, TUNIC_EXIT_KEY and TUNIC_PROVIDER_URL, and start Tunic again.")
	}
	return c.reroute(ctx, func(ctx context.Context) error {
		if err := choose(ctx); err != nil {
			return err
		}
		if c.next.inDemo || c.next.route == nil {
			c.next.inDemo = false
			c.closeRoute()
		}
		return nil
	})
}

// UseDemo switches to the demo until Use or Add is called, or the program ends.
func (c *Controller) UseDemo(ctx context.Context) error {
	if c.options.OpenDemo == nil {
		return errors.New("this sidecar has no demo")
	}
	return c.reroute(ctx, func(context.Context) error {
		c.next.inDemo = true
		return nil
	})
}

// Remove deletes a profile and its secret. If it was in use, requests are
// refused until another is chosen.
func (c *Controller) Remove(ctx context.Context, name string) error {
	if c.options.Store == nil {
		return errNoStore
	}
	return c.change(ctx, func(ctx context.Context) error { return c.options.Store.Remove(ctx, name) })
}

// NewKey replaces the local key. Tools that have the old one are turned away.
func (c *Controller) NewKey(ctx context.Context) error {
	return c.change(ctx, func(ctx context.Context) error {
		s := &c.next
		switch {
		case s.inDemo:
			return fault.WithRemedy(errors.New("the demo's key is fixed"), "Switch to a profile first.")
		case c.options.Store == nil || errors.Is(s.keyErr, keychain.ErrUnavailable):
			s.localKey = profile.RandomKey()
			return nil
		}
		key, err := c.options.Store.NewLocalKey(ctx)
		if err == nil {
			s.localKey, s.keyErr = key, nil
		}
		return err
	})
}

// Learn adds what git knows in a project's folder to what is hidden, also by
// sidecars that start later.
func (c *Controller) Learn(ctx context.Context, project identity.Projects) error {
	return c.change(ctx, func(context.Context) error {
		s := &c.next
		s.projects = s.projects.Add(project)
		if c.options.Store != nil && len(project.Remotes)+len(project.Authors) > 0 {
			s.projectsErr = project.Save(c.options.Store.ProjectsPath())
		}
		return nil
	})
}

// Preview shows what a policy, saved or not, would do to text.
func (c *Controller) Preview(policy privacy.Policy, text string) (markup.Passage, error) {
	now := c.current()
	g, err := guard.New(now.guardConfig(now.floor.Raise(policy)), nil)
	if err != nil {
		return markup.Passage{}, err
	}
	return g.Preview(text)
}
