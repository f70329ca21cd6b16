// Package privacy is the policy: what is looked for, and what is done about it.
package privacy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tunic/core/base/conf"
	"tunic/core/detect"
	"tunic/core/redact"
)

// Action is what happens to a finding.
type Action string

// The actions.
const (
	Redact Action = "redact" // replace the value
	Block  Action = "block"  // refuse the request, or end the answer
	Alert  Action = "alert"  // let the value pass, and report it
	Off    Action = "off"    // do not look
)

// Actions lists the actions for menus and help texts.
func Actions() []Action { return []Action{Redact, Block, Alert, Off} }

// Mode is what a redacted value is replaced with.
type Mode string

// The modes.
const (
	Label Mode = "label" // [EMAIL_1], which can be restored
	Mask  Mode = "mask"  // 138****5678, which cannot
)

// Attachments says what happens to the files in a request.
type Attachments string

// The ways to treat files.
const (
	InspectFiles Attachments = "inspect" // read and redact each, and leave out what cannot be read
	PassFiles    Attachments = "pass"    // send them unread
	BlockFiles   Attachments = "block"   // refuse a request that has one
)

// SecretsInCalls says whether a secret is put back into a command, or into a
// call of any tool that is not known to stay on the computer.
type SecretsInCalls string

// The ways to treat such a call.
const (
	AskForSecrets   SecretsInCalls = "ask" // and withhold if nobody answers
	AllowSecrets    SecretsInCalls = "allow"
	WithholdSecrets SecretsInCalls = "withhold"
)

// SecretsChoices lists the ways in rising order of protection.
func SecretsChoices() []SecretsInCalls {
	return []SecretsInCalls{AllowSecrets, AskForSecrets, WithholdSecrets}
}

// Rules are the actions for one direction. In a file, `input: block` is short
// for `input: {default: block}`.
type Rules struct {
	Default    Action                     `yaml:"default" conf:"short"`
	Categories map[detect.Category]Action `yaml:"categories,omitempty"` // exceptions to Default
}

// For returns the action for a category.
func (r Rules) For(category detect.Category) Action {
	if action, ok := r.Categories[category]; ok {
		return action
	}
	if category == detect.Base64 && r.hidesAny() {
		return Redact // the file could hold any value
	}
	return r.Default
}

func (r Rules) hidesAny() bool {
	return slices.ContainsFunc(append(slices.Collect(maps.Values(r.Categories)), r.Default), func(a Action) bool { return a == Redact || a == Block })
}

// Hides reports whether a category's values are kept back.
func (r Rules) Hides(category detect.Category) bool {
	return r.For(category) == Redact || r.For(category) == Block
}

func (r Rules) watches(category detect.Category) bool { return r.For(category) == Alert }

// Policy says what a guard looks for and what it does about it. It is also the
// schema of the policy in the sidecar's settings and in the servers' files: a
// new setting is a field here, its defaults below, and a line in Check.
type Policy struct {
	Input       Rules            `yaml:"input"`
	Output      Rules            `yaml:"output"`
	Mode        Mode             `yaml:"mode"`
	Restore     bool             `yaml:"restore"`               // put hidden values back into the answer
	Note        *bool            `yaml:"note,omitempty"`        // tell the model about labels; unset means true
	Strict      bool             `yaml:"strict,omitempty"`      // also hide organisations, places, dates and public figures
	Attachments Attachments      `yaml:"attachments,omitempty"` // empty means inspect
	Always      []string         `yaml:"always,omitempty"`      // terms that are always hidden
	Never       []string         `yaml:"never,omitempty"`       // whole values that are never hidden
	Patterns    []detect.Pattern `yaml:"patterns,omitempty"`
	MaxHold     int              `yaml:"max_hold,omitempty"` // bytes of a stream held back for Patterns; 0 means 64

	SecretsInCalls SecretsInCalls `yaml:"secrets_in_calls,omitempty"` // empty means ask
	TrustedTools   []string       `yaml:"trusted_tools,omitempty"`    // tools that always get secrets, by exact name
	Injection      Action         `yaml:"injection,omitempty"`        // alert, block or off; empty means alert
}

// SidecarPolicy is the default on the user's computer. The user is the
// answer's rightful reader, and redacting it would corrupt generated code.
func SidecarPolicy() Policy {
	return Policy{Input: Rules{Default: Redact}, Output: Rules{Default: Alert}, Mode: Label, Restore: true}
}

// GatewayPolicy is the default in front of a team's model server.
func GatewayPolicy() Policy {
	return Policy{Input: Rules{Default: Redact}, Output: Rules{Default: Redact}, Mode: Label}
}

// OffPolicy looks for nothing.
func OffPolicy() Policy {
	return Policy{Input: Rules{Default: Off}, Output: Rules{Default: Off}, Mode: Label, Injection: Off}
}

// SecretsFor returns what happens to the secrets in a call of a tool.
func (p Policy) SecretsFor(tool string) SecretsInCalls {
	if slices.Contains(p.TrustedTools, tool) {
		return AllowSecrets
	}
	return cmp.Or(p.SecretsInCalls, AskForSecrets)
}

// AddsNote reports whether the model is told about labels. What the note says
// holds only where they are restored.
func (p Policy) AddsNote() bool { return p.Restore && p.Mode == Label && (p.Note == nil || *p.Note) }

// Hidden lists the categories that are hidden in requests.
func (p Policy) Hidden() []detect.Category {
	return slices.DeleteFunc(p.Labels(), func(c detect.Category) bool {
		return !p.Input.Hides(c) || c == detect.Base64 && p.Attachments == PassFiles || p.hasNoRule(c)
	})
}

// Findable lists the categories in which something can be found, whatever their actions.
func (p Policy) Findable() []detect.Category { return slices.DeleteFunc(p.Categories(), p.hasNoRule) }

func (p Policy) hasNoRule(c detect.Category) bool {
	return detect.Describe(c).Strict && !p.Strict && !slices.ContainsFunc(p.Patterns, func(own detect.Pattern) bool { return own.Category == c })
}

// OnInjection returns what happens to a request with an injection signal.
func (p Policy) OnInjection() Action { return cmp.Or(p.Injection, Alert) }

// Check reports the first thing wrong with the policy, tied to its key.
func (p Policy) Check() error {
	switch {
	case p.Mode != Label && p.Mode != Mask:
		return conf.Atf("mode", "expected label or mask")
	case !slices.Contains([]Attachments{"", InspectFiles, PassFiles, BlockFiles}, p.Attachments):
		return conf.Atf("attachments", "expected inspect, pass or block")
	case p.SecretsInCalls != "" && !slices.Contains(SecretsChoices(), p.SecretsInCalls):
		return conf.Atf("secrets_in_calls", "expected ask, allow or withhold")
	case slices.ContainsFunc(p.TrustedTools, func(name string) bool { return name == "" || strings.ContainsAny(name, "*?(), \t") }):
		return conf.Atf("trusted_tools", "expected a list of whole names of tools, such as [Bash]")
	case !slices.Contains([]Action{"", Alert, Block, Off}, p.Injection):
		return conf.Atf("injection", "expected alert, block or off")
	case p.MaxHold < 0:
		return conf.Atf("max_hold", "must not be negative")
	}
	for i, pattern := range p.Patterns {
		if err := checkPattern(pattern); err != nil {
			return conf.At(fmt.Sprintf("patterns[%d]", i), err)
		}
	}
	if err := p.checkRules(p.Input); err != nil {
		return conf.At("input", err)
	}
	if err := p.checkRules(p.Output); err != nil {
		return conf.At("output", err)
	}
	_, err := p.detector(func(detect.Category) bool { return true }, nil, false, detect.Identity{})
	return err
}

func checkPattern(pattern detect.Pattern) error {
	if err := conf.CheckRegex(pattern.Regex); err != nil {
		return conf.At("regex", err)
	}
	_, err := detect.New(detect.Options{Patterns: []detect.Pattern{pattern}})
	return err
}

func (p Policy) checkRules(rules Rules) error {
	errAction := errors.New("expected redact, block, alert or off")
	if !slices.Contains(Actions(), rules.Default) {
		return errAction
	}
	for _, category := range slices.Sorted(maps.Keys(rules.Categories)) {
		switch key := "categories." + string(category); {
		case !slices.Contains(p.Categories(), category):
			return conf.Atf(key, "there is no category %q; choose from %v", category, p.Categories())
		case !slices.Contains(Actions(), rules.Categories[category]):
			return conf.At(key, errAction)
		}
	}
	return nil
}

// Categories lists the built-in categories and then the user's own.
func (p Policy) Categories() []detect.Category {
	all := slices.Clone(detect.Builtin())
	add := func(category detect.Category) {
		if !slices.Contains(all, category) {
			all = append(all, category)
		}
	}
	add(detect.Term)
	for _, pattern := range p.Patterns {
		add(pattern.Category)
	}
	return all
}

// Labels lists all the categories that a label can have.
func (p Policy) Labels() []detect.Category { return append(p.Categories(), detect.Base64) }

// detector returns a Detector for the wanted categories, or nil if there are none.
func (p Policy) detector(wanted func(detect.Category) bool, blocked []detect.Category, files bool, identity detect.Identity) (*detect.Detector, error) {
	if !slices.ContainsFunc(p.Categories(), wanted) {
		return nil, nil
	}
	return detect.New(detect.Options{
		Off:     slices.DeleteFunc(p.Categories(), wanted),
		Blocked: blocked, Strict: p.Strict, Files: files,
		Always: p.Always, Never: p.Never, Patterns: p.Patterns, Identity: identity, MaxHold: p.MaxHold,
	})
}

// InputDetectors returns those for requests.
func (p Policy) InputDetectors(identity detect.Identity) (redact.Detectors, error) {
	return p.detectors(p.Input, p.Attachments != PassFiles, identity)
}

// OutputDetectors returns those for answers. A file in one is the model's own.
func (p Policy) OutputDetectors(identity detect.Identity) (redact.Detectors, error) {
	return p.detectors(p.Output, false, identity)
}

func (p Policy) detectors(rules Rules, files bool, identity detect.Identity) (d redact.Detectors, err error) {
	blocked := slices.DeleteFunc(p.Categories(), func(c detect.Category) bool { return rules.For(c) != Block })
	if d.Hide, err = p.detector(rules.Hides, blocked, files, identity); err == nil {
		d.Watch, err = p.detector(rules.watches, nil, false, identity)
	}
	return d, err
}
