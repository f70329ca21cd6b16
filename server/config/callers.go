package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/server/admit"
)

const (
	// MaxName bounds the characters of a caller's name.
	MaxName = 64
	// maxLimit keeps a bucket's arithmetic exact.
	maxLimit = 1_000_000_000_000
)

// Limits are a caller's allowances. One that is left out has its default, and 0
// means no limit.
type Limits struct {
	RPM            *int `yaml:"rpm,omitempty"`
	TPM            *int `yaml:"tpm,omitempty"`
	Concurrency    *int `yaml:"concurrency,omitempty"`
	TokensPerDay   *int `yaml:"tokens_per_day,omitempty"`
	TokensPerMonth *int `yaml:"tokens_per_month,omitempty"`
}

func (l Limits) withDefaults(base admit.Limits) admit.Limits {
	return admit.Limits{
		RPM: valueOr(l.RPM, base.RPM), TPM: valueOr(l.TPM, base.TPM), Concurrency: valueOr(l.Concurrency, base.Concurrency),
		TokensPerDay: valueOr(l.TokensPerDay, base.TokensPerDay), TokensPerMonth: valueOr(l.TokensPerMonth, base.TokensPerMonth),
	}
}

func (l Limits) check() error {
	check := func(key string, limit *int) error {
		if n := int64(valueOr(limit, 0)); n < 0 || n > maxLimit {
			return conf.Atf(key, "must be from 1 to %d, or 0 for no limit", int64(maxLimit))
		}
		return nil
	}
	return cmp.Or(check("rpm", l.RPM), check("tpm", l.TPM), check("concurrency", l.Concurrency),
		check("tokens_per_day", l.TokensPerDay), check("tokens_per_month", l.TokensPerMonth))
}

// Caller is the owner of a token.
type Caller struct {
	Name   string `yaml:"name"`
	Secret `yaml:",inline"`
}

// Secret is what a file keeps of a caller's token, and of the one that it had
// before `rotate`.
type Secret struct {
	Hash            admit.Hash `yaml:"hash"`
	Expires         Moment     `yaml:"expires,omitempty"`
	PreviousHash    admit.Hash `yaml:"previous_hash,omitempty"`
	PreviousExpires Moment     `yaml:"previous_expires,omitempty"`
}

func (c Caller) resolve() admit.Tenant {
	return admit.Tenant{
		Name: c.Name, Hash: c.Hash, Expires: time.Time(c.Expires), Previous: c.PreviousHash, PreviousExpires: time.Time(c.PreviousExpires),
	}
}

// Tenant is a user of a relay.
type Tenant struct {
	Caller `yaml:",inline"`
	Limits `yaml:",inline"`
}

// Key is a virtual key of a gateway: hashed, or as the operator chose it.
type Key struct {
	Tenant `yaml:",inline"`
	Key    string   `yaml:"key,omitempty"`
	Models []string `yaml:"models,omitempty"`
}

func (t Tenant) resolve(byDefault Limits) admit.Tenant {
	tenant := t.Caller.resolve()
	tenant.Limits = t.withDefaults(byDefault.withDefaults(admit.DefaultLimits()))
	return tenant
}

func (k Key) check() error {
	if hashed := !k.Hash.IsZero(); hashed == (k.Key != "") {
		return errors.New("needs either a key or a hash")
	}
	return cmp.Or(conf.At("key", checkSecret(k.Key)), k.Limits.check(), checkModels(k.Models))
}

func checkModels(models []string) error {
	if models != nil && len(models) == 0 || slices.Contains(models, "") {
		return conf.Atf("models", "name each model that is allowed; leave the list out to allow all")
	}
	return nil
}

// bareVariable would else become a key that anybody can guess.
var bareVariable = regexp.MustCompile(`^(\$[A-Z_][A-Z0-9_]*|%[A-Z_][A-Z0-9_]*%)$`)

func checkSecret(secret string) error {
	switch {
	case secret != "" && !invite.FitsHeader(secret):
		return errors.New("must be ASCII with no spaces, line breaks or curly quotes")
	case bareVariable.MatchString(secret):
		return errors.New("a variable is written ${NAME}")
	}
	return nil
}

// foldName makes names that look the same compare the same.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// checkName keeps out what would garble a terminal, a table or a log.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("a name is needed")
	case utf8.RuneCountInString(name) > MaxName:
		return fmt.Errorf("a name has at most %d characters", MaxName)
	case !utf8.ValidString(name), name != strings.TrimSpace(name), strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return errors.New("a name is printable text, with no space at either end")
	}
	return nil
}

func checkCallers(list string, callers []admit.Tenant) error {
	names, hashes := map[string]bool{}, map[admit.Hash]string{}
	for i, caller := range callers {
		switch key, err := itemKey(list, i), checkName(caller.Name); {
		case err != nil:
			return conf.At(key+".name", err)
		case names[foldName(caller.Name)]:
			return conf.Atf(key+".name", "%q is used twice", caller.Name)
		case caller.Hash.IsZero():
			return conf.Atf(key, "needs a hash; `invite` writes one")
		case hashes[caller.Hash] != "":
			return conf.Atf(key, "has the same key as %q", hashes[caller.Hash])
		case caller.Previous.IsZero() != caller.PreviousExpires.IsZero():
			return conf.Atf(key, "previous_hash and previous_expires go together")
		case hashes[caller.Previous] != "", caller.Previous == caller.Hash:
			return conf.Atf(key+".previous_hash", "is used twice")
		case !caller.Previous.IsZero():
			hashes[caller.Previous] = caller.Name
		}
		names[foldName(caller.Name)], hashes[caller.Hash] = true, caller.Name
	}
	return nil
}
