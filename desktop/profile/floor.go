package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/conf"
	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/privacy"
)

// FloorPath is the system-wide policy file. No variable or flag moves it, since
// that would be a way round it.
var FloorPath = floorPath()

// Floor is what this computer's administrator requires. The user's settings and
// flags can hide more, and never less. The zero value requires nothing.
type Floor struct {
	Version int `yaml:"version"`
	// Relays, if any, are the only ways to a model, and ExitKeys the only exits behind them.
	Relays   []string    `yaml:"relays"`
	ExitKeys []string    `yaml:"exit_keys"`
	Policy   FloorPolicy `yaml:"policy"`
}

// FloorPolicy has the keys of a privacy.Policy. One that is empty requires nothing.
type FloorPolicy struct {
	Input    privacy.Rules    `yaml:"input"`
	Output   privacy.Rules    `yaml:"output"`
	Mode     privacy.Mode     `yaml:"mode"`
	Restore  *bool            `yaml:"restore"`
	Strict   bool             `yaml:"strict"`
	Always   []string         `yaml:"always"`
	Patterns []detect.Pattern `yaml:"patterns"`
	MaxHold  int              `yaml:"max_hold"`
	// Never is what users may have in theirs. If nil it is not limited, as with "*".
	Never []string `yaml:"never"`

	Attachments    privacy.Attachments    `yaml:"attachments"`
	Injection      privacy.Action         `yaml:"injection"`
	SecretsInCalls privacy.SecretsInCalls `yaml:"secrets_in_calls"`
	// TrustedTools is what users may have in theirs, once SecretsInCalls is set.
	TrustedTools []string `yaml:"trusted_tools"`
}

// These are in rising order of protection.
var (
	actions     = []privacy.Action{privacy.Off, privacy.Alert, privacy.Redact, privacy.Block}
	attachments = []privacy.Attachments{privacy.PassFiles, privacy.InspectFiles, privacy.BlockFiles}
)

// LoadFloor reads FloorPath. With no file there is no floor; with a bad one
// nothing may be sent.
func LoadFloor() (Floor, error) {
	var f Floor
	text, err := conf.Read(FloorPath)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err == nil {
		err = conf.Parse(FloorPath, text, &f, func(string) (string, bool) { return "", false }) // variables are the user's to set
	}
	if err != nil {
		return Floor{}, fault.WithRemedy(err, "This is the policy of the whole computer. Ask its administrator to mend it.")
	}
	f.Policy.closeGaps()
	return f, nil
}

// closeGaps makes the floor hold against the settings that would lead round it,
// unless the file speaks of them.
func (p *FloorPolicy) closeGaps() {
	if p.TrustedTools != nil {
		p.SecretsInCalls = cmp.Or(p.SecretsInCalls, privacy.AskForSecrets) // or every tool would be trusted
	}
	var own []detect.Category
	if len(p.Always) > 0 {
		own = append(own, detect.Term)
	}
	for _, pattern := range p.Patterns {
		own = append(own, pattern.Category)
	}
	for _, category := range own {
		if _, set := p.Input.Categories[category]; !set {
			if p.Input.Categories == nil {
				p.Input.Categories = map[detect.Category]privacy.Action{}
			}
			p.Input.Categories[category] = higher(actions, privacy.Redact, p.Input.Default)
		}
	}
	hides := func(action privacy.Action) bool { return action == privacy.Redact || action == privacy.Block }
	if !hides(p.Input.Default) && !slices.ContainsFunc(slices.Collect(maps.Values(p.Input.Categories)), hides) {
		return
	}
	p.Mode = cmp.Or(p.Mode, privacy.Label) // a mask shows part of its value
	p.Attachments = cmp.Or(p.Attachments, privacy.InspectFiles)
	if p.Never == nil {
		p.Never = []string{}
	}
}

// IsSet reports whether there is a floor.
func (f Floor) IsSet() bool { return f.Version != 0 }

// Check reports the first thing wrong with the file.
func (f Floor) Check() error {
	if f.Version != 1 {
		return conf.Atf("version", "this Tunic needs the line `version: 1`")
	}
	for i, relay := range f.Relays {
		if err := invite.CheckURL(relay); err != nil {
			return conf.At(fmt.Sprintf("relays[%d]", i), err)
		}
	}
	for i, key := range f.ExitKeys {
		if _, err := keyset.ParseExitKey(key); err != nil {
			return conf.At(fmt.Sprintf("exit_keys[%d]", i), err)
		}
	}
	if f.Policy.MaxHold < 0 {
		return conf.Atf("policy.max_hold", "must not be negative")
	}
	return conf.At("policy", f.Raise(privacy.OffPolicy()).Check())
}

// higher returns whichever comes later in order. A floor that is not in it
// wins, so that the policy's own check names the mistake.
func higher[T ~string](order []T, own, floor T) T {
	if floor == "" || slices.Contains(order, floor) && slices.Index(order, own) > slices.Index(order, floor) {
		return own
	}
	return floor
}

// Allows reports whether the floor leaves an action as it is.
func Allows(floor, action privacy.Action) bool { return higher(actions, action, floor) == action }

// AllowsAttachments reports whether the floor leaves a way to treat files as it is.
func (f Floor) AllowsAttachments(own privacy.Attachments) bool {
	return higher(attachments, own, f.Policy.Attachments) == own
}

// Raise returns the policy that is in force for one of the user's.
func (f Floor) Raise(own privacy.Policy) privacy.Policy {
	if !f.IsSet() {
		return own
	}
	floor, p := f.Policy, own
	p.Input, p.Output = raiseRules(own.Input, floor.Input), raiseRules(own.Output, floor.Output)
	p.Mode, p.Strict = cmp.Or(floor.Mode, own.Mode), own.Strict || floor.Strict
	if floor.Restore != nil {
		p.Restore = *floor.Restore
	}
	if floor.MaxHold > cmp.Or(own.MaxHold, detect.DefaultMaxHold) {
		p.MaxHold = floor.MaxHold
	}
	if floor.Attachments != "" {
		p.Attachments = higher(attachments, cmp.Or(own.Attachments, privacy.InspectFiles), floor.Attachments)
	}
	if floor.Injection != "" {
		p.Injection = higher(actions, own.OnInjection(), floor.Injection)
	}
	if floor.SecretsInCalls != "" {
		p.SecretsInCalls = higher(privacy.SecretsChoices(), own.SecretsFor(""), floor.SecretsInCalls)
	}
	if floor.limitsTools() {
		p.TrustedTools = slices.DeleteFunc(slices.Clone(own.TrustedTools), func(tool string) bool { return !slices.Contains(floor.TrustedTools, tool) })
	}
	p.Always, p.Patterns = union(floor.Always, own.Always), union(floor.Patterns, own.Patterns)
	p.Never = slices.DeleteFunc(slices.Clone(own.Never), func(value string) bool { return !f.AllowsNever(value) })
	return p
}

func (p FloorPolicy) limitsTools() bool {
	return p.SecretsInCalls != "" && p.SecretsInCalls != privacy.AllowSecrets
}

func raiseRules(own, floor privacy.Rules) privacy.Rules {
	raised := privacy.Rules{Default: higher(actions, own.Default, floor.Default), Categories: map[detect.Category]privacy.Action{}}
	for _, rules := range []privacy.Rules{own, floor} {
		for category := range rules.Categories {
			raised.Categories[category] = higher(actions, own.For(category), floor.For(category))
		}
	}
	return raised
}

func union[T comparable](first, second []T) []T {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(item T) bool { return slices.Contains(first, item) }))
}

// AllowsNever reports whether a user may put value among those never hidden.
func (f Floor) AllowsNever(value string) bool {
	value = strings.ToLower(strings.TrimSpace(value))
	named := slices.ContainsFunc(f.Policy.Never, func(allowed string) bool { return strings.EqualFold(allowed, value) })
	required := slices.ContainsFunc(f.Policy.Always, func(term string) bool { return strings.Contains(value, strings.ToLower(term)) })
	return named || unlimited(f.Policy.Never) && !required
}

func unlimited(allowed []string) bool { return allowed == nil || slices.Contains(allowed, "*") }

// Permit returns an error for a profile that the floor rules out.
func (f Floor) Permit(p Profile) error {
	sameRelay := func(relay string) bool {
		return strings.EqualFold(strings.TrimRight(relay, "/"), strings.TrimRight(p.Relay, "/"))
	}
	switch {
	case len(f.Relays) > 0 && !slices.ContainsFunc(f.Relays, sameRelay):
		return Locked("requests must go through " + strings.Join(f.Relays, " or "))
	case len(f.ExitKeys) > 0 && !slices.Contains(f.ExitKeys, p.ExitKey):
		return Locked("requests must go to an exit whose key it lists")
	}
	return nil
}

// Permit is Floor.Permit for the floor as it is now.
func Permit(p Profile) error {
	floor, err := LoadFloor()
	return cmp.Or(err, floor.Permit(p))
}

// Locked returns the error for something that the floor rules out.
func Locked(rule string) error {
	return fault.WithRemedy(errors.New("by this computer's policy, "+rule), "Its administrator sets that in "+FloorPath+".")
}

// Lock is one setting that the floor holds.
type Lock struct{ Key, Rule string }

// Locks lists what the floor holds, for people.
func (f Floor) Locks() (locks []Lock) {
	p := f.Policy
	add := func(when bool, key, rule string) {
		if when {
			locks = append(locks, Lock{key, rule})
		}
	}
	rules := func(key string, r privacy.Rules) {
		add(r.Default != "", key, "at least "+string(r.Default))
		for _, category := range slices.Sorted(maps.Keys(r.Categories)) {
			add(true, key+".categories."+string(category), "at least "+string(r.Categories[category]))
		}
	}
	only := func(allowed []string) string {
		if len(allowed) == 0 {
			return "none"
		}
		return "only " + strings.Join(allowed, ", ")
	}
	add(len(f.Relays) > 0, "relay", only(f.Relays))
	add(len(f.ExitKeys) > 0, "exit_key", only(f.ExitKeys))
	rules("policy.input", p.Input)
	rules("policy.output", p.Output)
	add(p.Mode != "", "policy.mode", string(p.Mode))
	add(p.Restore != nil, "policy.restore", strconv.FormatBool(p.Restore != nil && *p.Restore))
	add(p.Strict, "policy.strict", "true")
	add(len(p.Always) > 0, "policy.always", fmt.Sprintf("%d added", len(p.Always)))
	add(len(p.Patterns) > 0, "policy.patterns", fmt.Sprintf("%d added", len(p.Patterns)))
	add(p.MaxHold > 0, "policy.max_hold", fmt.Sprintf("at least %d", p.MaxHold))
	add(!unlimited(p.Never), "policy.never", only(p.Never))
	add(p.Attachments != "", "policy.attachments", "at least "+string(p.Attachments))
	add(p.Injection != "", "policy.injection", "at least "+string(p.Injection))
	add(p.SecretsInCalls != "", "policy.secrets_in_calls", "at least "+string(p.SecretsInCalls))
	add(p.limitsTools(), "policy.trusted_tools", only(p.TrustedTools))
	return locks
}
