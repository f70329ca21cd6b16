package config

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"tunic/core/base/conf"
	"tunic/core/detect"
	"tunic/core/privacy"
)

// Screening is the policy of a gateway or an exit, under either of its names.
type Screening struct {
	Block *PolicyBlock `yaml:"policy"`
	PII   *PolicyBlock `yaml:"pii"`
}

// PolicyBlock is the sidecar's schema, privacy.Policy, with a switch and three
// other spellings. What it leaves out is as in privacy.GatewayPolicy.
type PolicyBlock struct {
	privacy.Policy `yaml:",inline"`
	Enabled        bool `yaml:"enabled"`

	InputCategories  map[detect.Category]privacy.Action `yaml:"input_categories"`  // input.categories
	OutputCategories map[detect.Category]privacy.Action `yaml:"output_categories"` // output.categories
	Custom           []detect.Pattern                   `yaml:"custom"`            // patterns
}

// UnmarshalYAML reads the block over its defaults.
func (b *PolicyBlock) UnmarshalYAML(node *yaml.Node) error {
	type fields PolicyBlock
	*b = PolicyBlock{Policy: privacy.GatewayPolicy(), Enabled: true}
	return node.Decode((*fields)(b))
}

// block returns the file's block, which may be nil, and its key.
func (s Screening) block() (*PolicyBlock, string) {
	if s.PII != nil {
		return s.PII, "pii"
	}
	return s.Block, "policy"
}

func (s Screening) checkPolicy() error {
	switch block, key := s.block(); {
	case s.Block != nil && s.PII != nil:
		return conf.Atf("pii", "this is another name for policy; keep one of the two")
	case block != nil:
		return conf.At(key, block.check())
	}
	return nil
}

// effective returns the block as the guard takes it.
func (b *PolicyBlock) effective() privacy.Policy {
	if !b.Enabled {
		return privacy.OffPolicy()
	}
	return b.stated()
}

func (b *PolicyBlock) stated() privacy.Policy {
	policy := b.Policy
	if b.InputCategories != nil {
		policy.Input.Categories = b.InputCategories
	}
	if b.OutputCategories != nil {
		policy.Output.Categories = b.OutputCategories
	}
	if b.Custom != nil {
		policy.Patterns = b.Custom
	}
	return policy
}

func (b *PolicyBlock) check() error {
	if b.Mode == privacy.Mask && b.Restore {
		return conf.Atf("restore", "a mask cannot be restored; use `mode: label`")
	}
	err := b.stated().Check()
	for _, spelling := range []struct {
		usual, other         string
		usualUsed, otherUsed bool
	}{
		{"input.categories", "input_categories", b.Input.Categories != nil, b.InputCategories != nil},
		{"output.categories", "output_categories", b.Output.Categories != nil, b.OutputCategories != nil},
		{"patterns", "custom", b.Patterns != nil, b.Custom != nil},
	} {
		if spelling.usualUsed && spelling.otherUsed {
			return conf.Atf(spelling.other, "this is another name for %s; keep one of the two", spelling.usual)
		}
		// An error must name the key as the file spells it, to find its line.
		if located, ok := errors.AsType[*conf.Error](err); ok && spelling.otherUsed {
			located.Key = strings.Replace(located.Key, spelling.usual, spelling.other, 1)
		}
	}
	return err
}
