package conf

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The mistakes here are valid YAML for a value that was not meant. In a term or a
// pattern such a value never matches, and what it should hide is sent.

func startsCurly(value string) bool { return strings.IndexAny(value, "“”‘’„") == 0 }

func hasWideComma(value string) bool { return strings.ContainsAny(value, "，、") }

// checkPunctuation finds what a word processor or an input method put in place
// of YAML's own marks. Straight quotes around a value say that it is meant.
func checkPunctuation(node *yaml.Node, inBrackets bool) error {
	switch {
	case node.Kind != yaml.ScalarNode || node.Style != 0:
	case startsCurly(node.Value):
		return errors.New("use straight quotes; if the curly ones are part of the value, put straight ones around them")
	case inBrackets && hasWideComma(node.Value):
		return errors.New("separate items with a plain comma; if the full-width one is part of the value, put the value in quotes")
	}
	return nil
}

// CheckRegex finds the usual mistake in a regular expression in double quotes.
func CheckRegex(regex string) error {
	if strings.Contains(regex, "\b") {
		return errors.New(`in double quotes \b is a backspace; write \\b, or use single quotes`)
	}
	return nil
}
