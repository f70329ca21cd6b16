package profile

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tunic/core/base/conf"
)

// marshalOver returns settings as YAML, with the comments and variables of the old text.
func marshalOver(old []byte, settings Settings) ([]byte, error) {
	plain, err := conf.Marshal(settings)
	var before, after yaml.Node
	if err != nil || yaml.Unmarshal(old, &before) != nil || len(before.Content) != 1 {
		return plain, err
	}
	if err := yaml.Unmarshal(plain, &after); err != nil {
		return nil, err
	}
	copyComments(&before, &after)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(&after)
	return text.Bytes(), err
}

func copyComments(from, to *yaml.Node) {
	to.HeadComment, to.LineComment, to.FootComment = from.HeadComment, from.LineComment, from.FootComment
	if from.Kind != to.Kind {
		return
	}
	if to.Kind == yaml.ScalarNode && strings.Contains(from.Value, "${") && nameOf(from) == nameOf(to) {
		to.Value, to.Tag, to.Style = from.Value, from.Tag, from.Style // the user keeps this value out of the file
	}
	step := 1
	if to.Kind != yaml.ScalarNode && len(from.Content) > 0 {
		to.Style = from.Style // a comment after [a, b] has no place in a block
	}
	if to.Kind == yaml.MappingNode {
		step = 2
	}
	index := map[string]int{}
	for i := 0; i < len(from.Content); i += step {
		index[nameOf(from.Content[i])] = i
	}
	for j := 0; j < len(to.Content); j += step {
		i, found := index[nameOf(to.Content[j])]
		delete(index, nameOf(to.Content[j]))
		for k := 0; found && k < step; k++ {
			copyComments(from.Content[i+k], to.Content[j+k])
		}
	}
	// Empty settings are not written, but the user may have notes on one.
	for _, i := range slices.Sorted(maps.Values(index)) {
		if to.Kind == yaml.MappingNode && isEmpty(from.Content[i+1]) {
			to.Content = append(to.Content, from.Content[i:i+2]...)
		}
	}
}

func isEmpty(node *yaml.Node) bool { return len(node.Content) == 0 && node.Value == "" }

// nameOf tells a key or a list's item from its neighbours.
func nameOf(node *yaml.Node) string {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == "name" {
			return nameOf(node.Content[i+1])
		}
	}
	name, _ := conf.Expand(node.Value, os.LookupEnv) // both texts load
	return name
}

// YAML returns the settings as a file would hold them.
func (s Settings) YAML() ([]byte, error) { return marshalOver(nil, s) }
