package config

import (
	"cmp"
	"maps"
	"slices"

	"tunic/core/base/conf"
	"tunic/core/detect"
	"tunic/core/guard"
)

// PII is what a gateway or an exit does about personal data and secrets. What it
// leaves out is as in guard.GatewayPolicy.
type PII struct {
	Enabled          *bool                            `yaml:"enabled"`
	Input            guard.Action                     `yaml:"input"`
	Output           guard.Action                     `yaml:"output"`
	InputCategories  map[detect.Category]guard.Action `yaml:"input_categories"`
	OutputCategories map[detect.Category]guard.Action `yaml:"output_categories"`
	Mode             guard.Mode                       `yaml:"mode"`
	Restore          bool                             `yaml:"restore"`
	Always           []string                         `yaml:"always"`
	Never            []string                         `yaml:"never"`
	Custom           []detect.Pattern                 `yaml:"custom"`
	MaxHold          int                              `yaml:"max_hold"`
}

// Policy returns the block as the guard takes it.
func (p PII) Policy() guard.Policy {
	if !or(p.Enabled, true) {
		return guard.OffPolicy()
	}
	return p.stated()
}

func (p PII) stated() guard.Policy {
	byDefault := guard.GatewayPolicy()
	return guard.Policy{
		Input:  guard.Rules{Default: cmp.Or(p.Input, byDefault.Input.Default), Categories: p.InputCategories},
		Output: guard.Rules{Default: cmp.Or(p.Output, byDefault.Output.Default), Categories: p.OutputCategories},
		Mode:   cmp.Or(p.Mode, byDefault.Mode), Restore: p.Restore,
		Always: p.Always, Never: p.Never, Patterns: p.Custom, MaxHold: p.MaxHold,
	}
}

// check tries the settings one by one, so that an error has the right line.
func (p PII) check() error {
	policy := p.stated()
	switch {
	case policy.Mode != guard.Label && policy.Mode != guard.Mask:
		return conf.Atf("mode", "expected label or mask")
	case policy.Mode == guard.Mask && p.Restore:
		return conf.Atf("restore", "a mask cannot be restored; use `mode: label`")
	case p.MaxHold < 0:
		return conf.Atf("max_hold", "must not be negative")
	}
	for i, pattern := range p.Custom {
		if err := conf.CheckRegex(pattern.Regex); err != nil {
			return conf.At(item("custom", i)+".regex", err)
		}
		if _, err := detect.New(detect.Options{Patterns: []detect.Pattern{pattern}}); err != nil {
			return conf.At(item("custom", i), err)
		}
	}
	known := policy.Categories()
	return firstError(checkRules("input", policy.Input, known), checkRules("output", policy.Output, known), policy.Check())
}

func checkRules(direction string, rules guard.Rules, known []detect.Category) error {
	const expected = "expected redact, block, alert or off"
	if !slices.Contains(guard.Actions(), rules.Default) {
		return conf.Atf(direction, expected)
	}
	for _, category := range slices.Sorted(maps.Keys(rules.Categories)) {
		switch key := direction + "_categories." + string(category); {
		case !slices.Contains(known, category):
			return conf.Atf(key, "no such category; there are %v", known)
		case !slices.Contains(guard.Actions(), rules.Categories[category]):
			return conf.Atf(key, expected)
		}
	}
	return nil
}
