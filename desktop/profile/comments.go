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
	restoreVariables(&after, variablesIn(&before), false)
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
	unmatched := map[string][]int{} // several items of a list can have one name
	for i := 0; i < len(from.Content); i += step {
		name := nameOf(from.Content[i])
		unmatched[name] = append(unmatched[name], i)
	}
	for j := 0; j < len(to.Content); j += step {
		name := nameOf(to.Content[j])
		if len(unmatched[name]) == 0 {
			continue
		}
		i := unmatched[name][0]
		unmatched[name] = unmatched[name][1:]
		for k := range step {
			copyComments(from.Content[i+k], to.Content[j+k])
		}
	}
	// Empty settings are not written, but the user may have notes on one.
	for _, i := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(unmatched))...))) {
		if to.Kind == yaml.MappingNode && isEmpty(from.Content[i+1]) {
			to.Content = append(to.Content, from.Content[i:i+2]...)
		}
	}
}

// variablesIn returns the values under node that use a variable, by what they stand for.
func variablesIn(node *yaml.Node) map[string]string {
	variables := map[string]string{}
	if strings.Contains(node.Value, "${") {
		variables[nameOf(node)] = node.Value
	}
	for _, child := range node.Content {
		maps.Copy(variables, variablesIn(child))
	}
	return variables
}

// restoreVariables keeps a secret out of the file even where it has no place to match in the old
// text, as behind an alias. It goes by the value, and so only under the keys that can hold secrets.
func restoreVariables(node *yaml.Node, variables map[string]string, secret bool) {
	if secret && node.Kind == yaml.ScalarNode && variables[nameOf(node)] != "" && !strings.Contains(node.Value, "${") {
		node.Value, node.Tag, node.Style = variables[nameOf(node)], "!!str", yaml.DoubleQuotedStyle
	}
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode {
			restoreVariables(child, variables, secret)
		} else if i%2 == 1 {
			key := node.Content[i-1].Value
			restoreVariables(child, variables, secret || key == "headers" || key == "proxy")
		}
	}
}

func isEmpty(node *yaml.Node) bool { return len(node.Content) == 0 && node.Value == "" }

// nameOf tells a key or a list's item from its neighbours.
func nameOf(node *yaml.Node) string {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if key := node.Content[i].Value; key == "name" || key == "base_url" {
			return nameOf(node.Content[i+1])
		}
	}
	name, _ := conf.Expand(node.Value, os.LookupEnv) // both texts load
	return name
}

// YAML returns settings as the Store's file would hold them, with its variables unexpanded.
func (s *Store) YAML(settings Settings) ([]byte, error) {
	old, _ := conf.Read(s.Path())
	return marshalOver(old, settings)
}
