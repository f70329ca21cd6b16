package conf

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// walker holds a tree against the type that it will fill, and replaces its
// variables. The library's own strict mode cannot run on a tree, quotes values
// in its errors, and cuts 1.5 down to 1.
type walker struct {
	file    string
	lookup  Lookup
	partial bool // an unset variable is no error
	lines   map[string]int
	seen    map[visit]bool // so that an anchored node is expanded once
}

type visit struct {
	node *yaml.Node
	as   reflect.Type
}

var (
	variable      = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
	variableName  = regexp.MustCompile(`^\$\{([A-Za-z_][A-Za-z0-9_]*)\}$`)
	decimalNumber = regexp.MustCompile(`^[-+]?(0|[1-9][0-9_]*)$`)
)

func (w *walker) fail(node *yaml.Node, key string, err error) error {
	return &Error{File: w.file, Line: node.Line, Key: key, Err: err}
}

// locate gives an error from Check the line of its key, or of the nearest
// enclosing key that the file has.
func (w *walker) locate(err error) error {
	located := Error{Err: err}
	if keyed, ok := errors.AsType[*Error](err); ok {
		located = *keyed
	}
	key := located.Key
	for key != "" && w.lines[key] == 0 {
		key = key[:max(strings.LastIndexAny(key, ".["), 0)]
	}
	located.File, located.Line = w.file, max(w.lines[key], 1)
	return &located
}

func (w *walker) value(node *yaml.Node, t reflect.Type, key string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if w.seen[visit{node, t}] || isNull(node) {
		return nil
	}
	w.seen[visit{node, t}] = true
	switch {
	case readsItself(t):
		return w.scalar(node, t, key)
	case t.Kind() == reflect.Struct, t.Kind() == reflect.Map:
		return w.mapping(node, t, key)
	case t.Kind() == reflect.Slice:
		return w.list(node, t, key)
	}
	return w.scalar(node, t, key)
}

func readsItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func (w *walker) list(node *yaml.Node, t reflect.Type, key string) error {
	if node.Kind != yaml.SequenceNode {
		return w.fail(node, key, errors.New("expected a list, such as [a, b]"))
	}
	for i, item := range node.Content {
		itemKey := fmt.Sprintf("%s[%d]", key, i)
		w.lines[itemKey] = item.Line
		if isNull(item) {
			return w.fail(item, itemKey, errors.New("the item is empty; put it in quotes if it is a word"))
		}
		if err := checkPunctuation(item, node.Style&yaml.FlowStyle != 0); err != nil {
			return w.fail(item, itemKey, err)
		}
		if err := w.value(item, t.Elem(), itemKey); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) mapping(node *yaml.Node, t reflect.Type, key string) error {
	if node.Kind != yaml.MappingNode {
		return w.fail(node, key, errors.New("expected settings of the form `key: value`"))
	}
	fields, given := fieldsOf(t), map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0], pair[1]
		child, childKey := fields[name.Value], join(key, name.Value)
		switch {
		case name.ShortTag() == "!!merge":
			child, childKey = t, key
		case given[name.Value] != 0:
			return w.fail(name, childKey, fmt.Errorf("already set on line %d", given[name.Value]))
		case t.Kind() == reflect.Map:
			child = t.Elem()
		case child == nil:
			return w.fail(name, key, unknownKey(name.Value, fields))
		}
		given[name.Value], w.lines[childKey] = name.Line, name.Line
		if err := checkPunctuation(value, false); err != nil {
			return w.fail(value, childKey, err)
		}
		pair[1] = longForm(value, child)
		if err := w.value(pair[1], child, childKey); err != nil {
			return err
		}
	}
	return nil
}

// longForm turns a single value, given for a struct with a field tagged
// `conf:"short"`, into the mapping that sets that field.
func longForm(node *yaml.Node, t reflect.Type) *yaml.Node {
	value := cmp.Or(node.Alias, node)
	if t.Kind() != reflect.Struct || value.Kind != yaml.ScalarNode || isNull(value) {
		return node
	}
	for field := range t.Fields() {
		if field.Tag.Get("conf") == "short" {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			key := &yaml.Node{Kind: yaml.ScalarNode, Value: name, Line: node.Line}
			return &yaml.Node{Kind: yaml.MappingNode, Line: node.Line, Content: []*yaml.Node{key, node}}
		}
	}
	return node
}

func unknownKey(name string, fields map[string]reflect.Type) error {
	known := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
	// With no space after its colon, a secret value reads as part of the key.
	if oddSpace.MatchString(name) {
		return errors.New(oddSpaceCause)
	}
	if i := strings.IndexAny(name, ":=： "); i >= 0 {
		return fmt.Errorf("%q must be followed by a colon and a space", name[:i])
	}
	return fmt.Errorf("unknown key %.24q; the keys here are %s", name, known)
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline"):
			maps.Copy(fields, fieldsOf(field.Type))
		case name == "-" || !field.IsExported():
		case name == "":
			fields[strings.ToLower(field.Name)] = field.Type
		default:
			fields[name] = field.Type
		}
	}
	return fields
}

func (w *walker) scalar(node *yaml.Node, t reflect.Type, key string) error {
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "${") {
		expanded, err := Expand(node.Value, w.lookup)
		if w.partial && errors.Is(err, ErrUnset) {
			// An empty string keeps its place in a list, where a null would not.
			node.Value, node.Tag, node.Style = "", "!!null", 0
			if t.Kind() == reflect.String {
				node.Tag = "!!str"
			}
			return nil
		}
		if err != nil {
			return w.fail(node, key, err)
		}
		node.Value, node.Tag, node.Style = expanded, "!!str", yaml.DoubleQuotedStyle
	}
	if readsItself(t) {
		if err := node.Decode(reflect.New(t).Interface()); err != nil {
			return w.fail(node, key, err)
		}
		return nil
	}
	if node.Kind == yaml.ScalarNode && t.Kind() != reflect.String {
		node.Tag, node.Style = "", 0 // "60" is a number where one is wanted
	}
	target := reflect.New(t)
	ok, want := node.Decode(target.Interface()) == nil && !isNull(node), "a single value; put it in quotes if it has brackets or a colon"
	switch {
	case t == reflect.TypeFor[time.Duration]():
		want = "a duration with its unit, such as 30s or 10m"
	case t.Kind() == reflect.Bool:
		want = "true or false"
	case target.Elem().CanInt(), target.Elem().CanUint():
		ok, want = ok && decimalNumber.MatchString(node.Value) && node.ShortTag() == "!!int", "a whole number, such as 2000"
	}
	if !ok {
		return w.fail(node, key, errors.New("expected "+want))
	}
	return nil
}

// Expand returns what a value means once its variables are replaced.
func Expand(text string, lookup Lookup) (expanded string, err error) {
	expanded = variable.ReplaceAllStringFunc(text, func(use string) string {
		if use == "$${" {
			return "${"
		}
		name := variableName.FindStringSubmatch(use)
		if name == nil {
			err = errors.New("a variable is written ${NAME}; write $${ for a plain ${")
			return ""
		}
		value, set := lookup(name[1])
		if !set {
			err = fmt.Errorf("the variable %s is %w", name[1], ErrUnset)
		}
		return value
	})
	return expanded, err
}
