package conf

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"go.yaml.in/yaml/v3"
)

// Edit replaces the file's text with what change makes of it. Edits of one file
// take turns, also across processes.
func Edit(path string, change func(text []byte) ([]byte, error)) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// The file itself cannot carry the lock, since each edit replaces it.
	lock := flock.New(filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot edit %s: %w", path, err)
	}
	defer lock.Close()
	shareOwner(lock.Path(), target)
	text, err := Read(target)
	if err != nil {
		return err
	}
	if text, err = change(text); err != nil {
		return err
	}
	if len(text) > MaxFile {
		return fmt.Errorf("%s is unchanged, because it would grow past %d MiB", path, MaxFile>>20)
	}
	return Write(target, text)
}

// Append adds items, each on one line, to the top-level list called key. Comments
// stay, and unless the list is written as [a, b] so does every other byte.
func Append[T any](text []byte, key string, more ...T) ([]byte, error) {
	l, err := findList(text, key)
	if err != nil {
		return nil, err
	}
	items := slices.Clone(l.value.Content)
	for _, item := range more {
		node, err := flowNode(item)
		if err != nil {
			return nil, err
		}
		items = append(items, node)
	}
	if l.inBrackets() {
		return l.rewritten(items)
	}
	margin := strings.Repeat(" ", max(l.root.Column-1, 0))
	indent := margin + "  "
	if len(l.value.Content) > 0 {
		indent = indentation.FindString(l.lines[l.start(0)])
	}
	added, err := itemLines(indent, items[len(l.value.Content):]...)
	if err != nil {
		return nil, err
	}
	if l.value.Line == 0 {
		added = margin + key + ":\n" + added
	}
	end := l.trim(l.end)
	if end > 0 && !strings.HasSuffix(l.lines[end-1], "\n") {
		added = "\n" + added
	}
	return l.checked([]byte(strings.Join(slices.Insert(l.lines, end, l.withLineEnds(added)), "")), items)
}

func flowNode[T any](item T) (*yaml.Node, error) {
	var node yaml.Node
	err := node.Encode(item)
	escape(&node)
	node.Style |= yaml.FlowStyle
	return &node, err
}

func itemLines(indent string, items ...*yaml.Node) (string, error) {
	var lines strings.Builder
	for _, item := range items {
		encoded, err := encode(item)
		if err != nil {
			return "", err
		}
		lines.WriteString(indent + "- " + string(encoded))
	}
	return lines.String(), nil
}

// withLineEnds gives added the line ends of the file.
func (l *placedList) withLineEnds(added string) string {
	if slices.ContainsFunc(l.lines, func(line string) bool { return strings.HasSuffix(line, "\r\n") }) {
		return strings.ReplaceAll(added, "\n", "\r\n")
	}
	return added
}

// Update takes the keys in unset out of an item of the top-level list called
// key, and sets those of fields. The item is then on one line, with the comments
// that stood beside its values at the end.
func Update[T any](text []byte, key string, index int, fields T, unset ...string) ([]byte, error) {
	l, err := findList(text, key)
	if err != nil {
		return nil, err
	}
	given, err := flowNode(fields)
	if err != nil {
		return nil, err
	}
	if index >= len(l.value.Content) || l.value.Content[index].Kind != yaml.MappingNode {
		return nil, fmt.Errorf("item %d of %s must be edited by hand", index, key)
	}
	for pair := range slices.Chunk(given.Content, 2) {
		unset = append(unset, pair[0].Value)
	}
	items := slices.Clone(l.value.Content)
	item := *items[index]
	comments := takeComments(&item)
	item.Style, item.Content, item.LineComment = yaml.FlowStyle, nil, strings.Join(comments, " ")
	for pair := range slices.Chunk(items[index].Content, 2) {
		if !slices.Contains(unset, pair[0].Value) {
			item.Content = append(item.Content, pair...)
		}
	}
	item.Content = append(item.Content, given.Content...)
	items[index] = &item
	if l.inBrackets() {
		return l.rewritten(items)
	}
	start := l.start(index)
	line, err := itemLines(indentation.FindString(l.lines[start]), &item)
	if err != nil {
		return nil, err
	}
	l.erase(index)
	l.lines[start] = l.withLineEnds(line)
	return l.checked([]byte(strings.Join(l.lines, "")), items)
}

// takeComments clears a node's comments, and returns those that share a line with a value.
func takeComments(node *yaml.Node) (comments []string) {
	if node.LineComment != "" {
		comments = append(comments, node.LineComment)
	}
	node.HeadComment, node.LineComment, node.FootComment = "", "", ""
	for _, child := range node.Content {
		comments = append(comments, takeComments(child)...)
	}
	return comments
}

// Remove deletes an item of the top-level list called key, as Append adds one.
// Comments that have a line to themselves stay.
func Remove(text []byte, key string, index int) ([]byte, error) {
	l, err := findList(text, key)
	if err != nil {
		return nil, err
	}
	if index >= len(l.value.Content) {
		return nil, fmt.Errorf("%s has no item %d", key, index)
	}
	items := slices.Delete(slices.Clone(l.value.Content), index, index+1)
	if l.inBrackets() {
		return l.rewritten(items)
	}
	l.erase(index)
	return l.checked([]byte(strings.Join(l.lines, "")), items)
}

// erase empties the lines of an item.
func (l *placedList) erase(index int) {
	end := l.end
	if index+1 < len(l.value.Content) {
		end = l.start(index + 1)
	}
	for i := l.start(index); i < end; i++ {
		if !holdsNoValue.MatchString(l.lines[i]) {
			l.lines[i] = ""
		}
	}
}

var (
	// oneLine ends lines where the YAML library counts them.
	oneLine      = regexp.MustCompile(`[^\r\n\x{85}\x{2028}\x{2029}]*(?:\r\n|[\r\n\x{85}\x{2028}\x{2029}]|$)`)
	holdsNoValue = regexp.MustCompile(`^(?:\s*#|\s*$|(?:---|\.\.\.)(?:\s|$))`)
	indentation  = regexp.MustCompile(`^ *`)
)

// placedList is a list and where it stands in the text.
type placedList struct {
	lines                 []string
	document, root, value *yaml.Node
	end                   int // the line of the next key, from 0
}

func findList(text []byte, key string) (*placedList, error) {
	document, err := parseDocument("", text)
	if err != nil {
		return nil, err
	}
	l := &placedList{lines: oneLine.FindAllString(string(text), -1), document: document, root: document.Content[0]}
	l.end = len(l.lines)
	for pair := range slices.Chunk(l.root.Content, 2) {
		if l.value != nil {
			l.end = pair[0].Line - 1
			break
		}
		if pair[0].Value == key {
			l.value = pair[1]
		}
	}
	if l.value == nil {
		l.value = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
		l.root.Content = append(l.root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, l.value)
	}
	if l.root.Kind != yaml.MappingNode || l.value.Kind != yaml.SequenceNode && !isNull(l.value) {
		return nil, fmt.Errorf("%s is not a plain list", key)
	}
	return l, nil
}

// inBrackets reports whether items have no lines of their own to add or remove.
func (l *placedList) inBrackets() bool {
	return (l.root.Style|l.value.Style)&yaml.FlowStyle != 0 || l.value.Value != ""
}

func (l *placedList) hold(items []*yaml.Node) {
	l.value.Kind, l.value.Tag, l.value.Value, l.value.Content = yaml.SequenceNode, "", "", items
}

func (l *placedList) rewritten(items []*yaml.Node) ([]byte, error) {
	l.hold(items)
	text, err := encode(l.document)
	if err != nil {
		return nil, err
	}
	return l.checked(text, items)
}

// checked returns text if it means the old file with these items in the list.
// YAML has rare forms, such as an alias of a removed item, for which it does not.
func (l *placedList) checked(text []byte, items []*yaml.Node) ([]byte, error) {
	l.hold(items)
	if edited, err := parseDocument("", text); err != nil || !same(l.root, edited.Content[0]) {
		return nil, errors.New("the file is unchanged: the list is written in a form that must be edited by hand")
	}
	return text, nil
}

func same(a, b *yaml.Node) bool {
	if isNull(a) || isNull(b) {
		empty := func(n *yaml.Node) bool { return isNull(n) || n.Kind == yaml.SequenceNode && len(n.Content) == 0 }
		return empty(a) && empty(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && a.Anchor == b.Anchor && slices.EqualFunc(a.Content, b.Content, same)
}

// start returns the line of an item's dash.
func (l *placedList) start(index int) int {
	line := l.value.Content[index].Line - 1
	for line = min(line, len(l.lines)-1); line > 0 && !strings.HasPrefix(strings.TrimSpace(l.lines[line]), "-"); {
		line--
	}
	return line
}

// trim moves end back over comments, which belong to what follows them.
func (l *placedList) trim(end int) int {
	for end > 0 && holdsNoValue.MatchString(l.lines[end-1]) {
		end--
	}
	return end
}
