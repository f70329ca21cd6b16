package config

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
	"tunic/server/admit"
	"tunic/server/passes"
)

const defaultAllowance = 4096

// allTabsLimits are those of twenty tenants.
var allTabsLimits = admit.Limits{RPM: 12_000, TPM: 200_000_000, Concurrency: 1280}

// Passes is a relay's settings for anonymous mode.
type Passes struct {
	Secret    pass.Seed `yaml:"secret"`
	FirstDay  pass.Day  `yaml:"first_day"`
	Allowance *int      `yaml:"allowance"`
	AllTabs   Limits    `yaml:"all_tabs"`
}

func (p *Passes) check() error {
	if p == nil {
		return nil
	}
	switch allowance := valueOr(p.Allowance, defaultAllowance); {
	case p.Secret == pass.Seed{}, p.FirstDay == 0:
		return errors.New("needs a secret and a first_day; `tunicd relay passes` writes them")
	case allowance <= 0 || allowance > pass.MaxAllowance || allowance%pass.BatchSize != 0:
		return conf.Atf("allowance", "must be a multiple of %d, from %[1]d to %d", pass.BatchSize, pass.MaxAllowance)
	}
	return conf.At("all_tabs", p.AllTabs.check())
}

// PassFile is where a relay with no Redis keeps spent passes and tabs.
func (r *Relay) PassFile() string {
	return strings.TrimSuffix(r.BudgetFile(), ".budgets.json") + ".passes"
}

// PassTerms derives the relay's card. It returns nil if passes are off.
func (r *Relay) PassTerms() (*passes.Terms, error) {
	if r.Passes == nil {
		return nil, nil
	}
	link, err := r.link(invite.ToRelay, r.URL, invite.Token{})
	if err != nil {
		return nil, err
	}
	issuer, err := pass.NewIssuer(r.Passes.Secret, link, r.Passes.FirstDay)
	if err != nil {
		return nil, conf.At("url", err)
	}
	perTab := r.Limits.withDefaults(admit.DefaultLimits())
	perTab.TokensPerDay, perTab.TokensPerMonth = 0, 0 // budgets bound what a tenant draws
	return &passes.Terms{
		Issuer: issuer, Allowance: valueOr(r.Passes.Allowance, defaultAllowance),
		PerTab: perTab, AllTabs: r.Passes.AllTabs.withDefaults(allTabsLimits),
	}, nil
}

const passesText = `
# Anonymous mode. Changing secret, first_day, url or a pinned certificate makes a new
# card, with which every user must join again.
passes:
  secret: %s
  first_day: %s
  allowance: %d  # for each tenant and day; a pass is worth %d tokens
`

var (
	secretValue   = regexp.MustCompile(`tunic-pass-secret1-[\w-]+`)
	firstDayValue = regexp.MustCompile(`(first_day["']?:\s*["']?)\d{4}-\d\d-\d\d`)
)

// EnablePasses gives a relay a card if it has none, or in any case with renew.
func EnablePasses(path string, renew bool) error {
	if file, err := Inspect(RoleRelay, path); err != nil || file.(*Relay).Passes != nil && !renew {
		return err
	}
	next := &Passes{Secret: pass.NewSeed(), FirstDay: pass.DayOf(time.Now())}
	secret, _ := next.Secret.MarshalText()
	return edit(RoleRelay, path, func(file File, text []byte) ([]byte, error) {
		relay := file.(*Relay)
		old := relay.Passes
		relay.Passes = next
		if _, err := relay.PassTerms(); err != nil {
			return nil, err
		}
		switch {
		case old == nil:
			added := fmt.Sprintf(passesText, secret, next.FirstDay, defaultAllowance, pass.Value)
			if bytes.Contains(text, []byte("\r\n")) {
				added = strings.ReplaceAll(added, "\n", "\r\n")
			}
			return append(text, added...), nil
		case !renew:
			return text, nil
		}
		text = firstDayValue.ReplaceAll(secretValue.ReplaceAll(text, secret), []byte("${1}"+next.FirstDay.String()))
		if edited, err := inspect(RoleRelay, path, text); err != nil || edited.(*Relay).Passes.Secret != next.Secret {
			return nil, errors.New("the secret of passes is not in the file itself; remove `passes`, and run this again")
		}
		return text, nil
	})
}
