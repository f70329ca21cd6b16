package main

import (
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A grammar is rules. A line "[rule]" or "[rule=LABEL]" starts one, and each line after it
// is one of its choices. Choices on the first line itself stand between bars. In a choice:
//
//	{rule}   is a choice of that rule, or a word of that pool
//	{^rule}  is the same in capitals, {_rule} in lower case, {~rule} with a first capital
//	{a|b|}   is one of these
//	¶ ⇥      are a line break and a tab
//	⟦ ⟧ ¦    are plain braces and a plain bar
//
//go:embed grammar/*.txt
var grammars embed.FS

// genres says how many texts to make from which rule, and what share of them in lower case.
var genres = []struct {
	rule      string
	count     int
	lowerCase float64
}{
	{"chat", 24000, 0.3}, {"mail", 6000, 0.05}, {"record", 18000, 0.03}, {"judgment", 7000, 0}, {"business", 10000, 0}, {"file", 4000, 0},
	{"technical", 10000, 0.05}, {"german", 14000, 0.12}, {"french", 14000, 0.12}, {"other-language", 4000, 0.2},
}

const generatedWeight = 0.25

type rule struct {
	label   string
	choices []string
}

type generator struct {
	rules  map[string]*rule
	random *rand.Rand
}

var (
	ruleHead  = regexp.MustCompile(`^\[([\w.-]+)(?:=([A-Z]+))?\](?: (.*))?$`)
	reference = regexp.MustCompile(`\{[_^~]?([\w.-]+)\}`)
	literals  = strings.NewReplacer("¶", "\n", "⇥", "\t", "⟦", "{", "⟧", "}", "¦", "|")
)

func newGenerator(files fs.FS, pools map[string][]string, random *rand.Rand) (*generator, error) {
	g := &generator{rules: map[string]*rule{}, random: random}
	for name, words := range pools {
		g.rules[name] = &rule{choices: words}
	}
	names, err := fs.Glob(files, "grammar/*.txt")
	if err != nil {
		return nil, err
	}
	var used [][]string
	for _, name := range names {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		if err := g.addRules(string(data)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		used = append(used, reference.FindAllStringSubmatch(string(data), -1)...)
	}
	for _, match := range used {
		if r := g.rules[match[1]]; r == nil || len(r.choices) == 0 {
			return nil, fmt.Errorf("the grammars use %s, which no rule, set or list fills", match[0])
		}
	}
	return g, nil
}

func (g *generator) addRules(grammar string) error {
	current := new(rule)
	for line := range strings.Lines(grammar) {
		line = strings.TrimRight(line, "\r\n")
		switch head := ruleHead.FindStringSubmatch(line); {
		case line == "" || strings.HasPrefix(line, "## "):
		case head == nil:
			current.choices = append(current.choices, line)
		case g.rules[head[1]] != nil:
			return fmt.Errorf("there are two rules named %s", head[1])
		default:
			current = &rule{label: head[2]}
			if g.rules[head[1]] = current; head[3] != "" {
				current.choices = alternatives(head[3])
			}
		}
	}
	return nil
}

// closing returns the index of the brace that closes the one at i.
func closing(text string, i int) int {
	for i++; i < len(text) && text[i] != '}'; i++ {
		if text[i] == '{' {
			i = closing(text, i)
		}
	}
	return i
}

// alternatives splits text at the bars that are in no braces.
func alternatives(text string) (parts []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			i = closing(text, i)
		case '|':
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func (g *generator) pick(choices []string) sample {
	return g.expand(choices[g.random.IntN(len(choices))])
}

func (g *generator) expand(template string) (s sample) {
	start := 0
	for i := 0; i < len(template); i++ {
		if template[i] != '{' {
			continue
		}
		end := closing(template, i)
		s.Text += literals.Replace(template[start:i])
		if choices := alternatives(template[i+1 : end]); len(choices) > 1 {
			s.add(g.pick(choices))
		} else {
			s.add(g.generate(choices[0]))
		}
		i, start = end, end+1
	}
	s.Text += literals.Replace(template[start:])
	return s
}

// generate returns a text of the named rule.
func (g *generator) generate(name string) sample {
	switch name[0] {
	case '^':
		return g.generate(name[1:]).inCase(strings.ToUpper)
	case '_':
		return g.generate(name[1:]).inCase(strings.ToLower)
	case '~':
		s := g.generate(name[1:])
		first, size := utf8.DecodeRuneInString(s.Text)
		if capital := string(unicode.ToUpper(first)); len(capital) == size {
			s.Text = capital + s.Text[size:]
		}
		return s
	}
	r := g.rules[name]
	s := g.pick(r.choices)
	if r.label != "" {
		return labelledAs(s.Text, r.label)
	}
	return s
}

var madeUp = map[string]string{"LOCATION": "rare-city", "ORG": "org", "PRODUCT": "made-brand"}

// otherName replaces a person's name by a random one of as many words, and now and then
// that of a thing, lest every unknown word pass for a person. It is for sample.rewrite.
func (g *generator) otherName(text, label string) string {
	if other := madeUp[label]; other != "" && text != strings.ToLower(text) && g.random.IntN(2) == 0 {
		return g.generate(other).Text
	}
	if label != "PERSON" || text == strings.ToUpper(text) {
		return text
	}
	name := "name"
	if !strings.Contains(text, " ") {
		name = "lone-name"
	}
	if text == strings.ToLower(text) {
		name = "_" + name
	}
	return g.generate(name).Text
}

// wrapLines breaks lines at random spaces, as mail and comments do. It is for sample.rewrite.
func (g *generator) wrapLines(text, _ string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' && g.random.IntN(5) == 0 {
			return '\n'
		}
		return r
	}, text)
}

func (g *generator) examples() (examples []example) {
	for _, genre := range genres {
		for range genre.count {
			s := g.generate(genre.rule)
			if g.random.Float64() < genre.lowerCase {
				s = s.inCase(strings.ToLower)
			}
			examples = append(examples, examplesOf(s.Text, generatedWeight, s.allowed)...)
		}
	}
	return examples
}
