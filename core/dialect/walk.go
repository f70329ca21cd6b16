package dialect

import (
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/jsontree"
)

// Leaf is a string, a key or a number that a walk has reached. It is valid
// until the visitor returns.
type Leaf struct {
	Value jsontree.Value
	Name  string // of the member that holds it; empty for a key
	Form  Form

	path []step
}

// step is one level of the way down to a Leaf.
type step struct {
	container jsontree.Value
	name      string // if container is an object
	position  int    // if it is an array
	content   bool   // name may be the user's text, and not the API's
}

type member struct {
	name       string
	key, value jsontree.Value
}

func sortedMembers(object jsontree.Value) []member {
	members := make([]member, 0, 8)
	for key, value := range object.Members() {
		members = append(members, member{key.Text(), key, value})
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	return members
}

// Walk visits the turn's leaves in an order that does not depend on that of
// the JSON keys. It passes over only what classify calls opaque.
func (t Turn) Walk(visit func(*Leaf)) {
	w := Walker{visit: visit}
	w.walk(t.Value, jsontree.Value{}, t.Field, rootZone(t.Field))
}

// Walker keeps its memory from one walk to the next. The zero value works.
type Walker struct {
	visit  func(*Leaf)
	answer bool
	leaf   Leaf
}

// WalkAnswer visits the leaves of an answer or an event as they are written.
func (w *Walker) WalkAnswer(root jsontree.Value, visit func(*Leaf)) {
	w.visit, w.answer = visit, true
	w.walk(root, jsontree.Value{}, "", protocolZone)
}

func (w *Walker) emit(value jsontree.Value, name string, form Form) {
	if form != opaque {
		w.leaf.Value, w.leaf.Name, w.leaf.Form = value, name, form
		w.visit(&w.leaf)
	}
}

// walk descends into value, the member called name of the object owner.
func (w *Walker) walk(value, owner jsontree.Value, name string, z zone) {
	if value.Replaced() {
		return
	}
	depth := len(w.leaf.path)
	switch value.Kind() {
	case jsontree.String:
		if z == protocolZone && depth > 0 && w.leaf.path[depth-1].container.Kind() == jsontree.Array {
			// No exception is for a list, and asking owner about each element is quadratic.
			w.emit(value, name, z.classify(owner, "", value.Inside()))
		} else {
			w.emit(value, name, z.classify(owner, name, value.Inside()))
		}
	case jsontree.Number:
		if z == argumentZone {
			w.emit(value, name, Number)
		}
	case jsontree.Array:
		for position, element := range value.Elements() {
			w.leaf.path = append(w.leaf.path[:depth], step{container: value, position: position})
			w.walk(element, owner, name, z)
		}
	case jsontree.Object:
		if !w.answer {
			for _, m := range sortedMembers(value) {
				w.walkMember(value, m, depth, z)
			}
			break
		}
		for key, child := range value.Members() {
			switch name := key.Text(); {
			case z == protocolZone && name == "embedding":
			case z != protocolZone || child.Kind() <= jsontree.String || !listsTokens(name):
				w.walkMember(value, member{name, key, child}, depth, z)
			case child.Raw() != "[]":
				w.leaf.path = w.leaf.path[:depth]
				w.emit(child, name, Tokens)
			}
		}
	}
	w.leaf.path = w.leaf.path[:depth]
}

func listsTokens(name string) bool {
	return name == "logprobs" || name == "prompt_logprobs" || name == "token_ids" || name == "completion_probabilities"
}

func (w *Walker) walkMember(owner jsontree.Value, m member, depth int, z zone) {
	content := z != protocolZone || !isFieldName(m.name)
	w.leaf.path = append(w.leaf.path[:depth], step{container: owner, name: m.name, content: content})
	if content {
		w.emit(m.key, "", Key)
	}
	if m.value.Kind() > jsontree.String {
		z = z.enter(owner, m.name)
	}
	w.walk(m.value, owner, m.name, z)
}

// Text returns the leaf as it is written, less a string's quotes, and where
// that starts in the document.
func (l *Leaf) Text() (raw string, start int) {
	if l.Form == Number {
		return l.Value.Raw(), l.Value.Start()
	}
	return l.Value.Inside(), l.Value.Start() + 1
}

// Context returns the leaf's name as a hint of what it holds. The APIs' names for
// running text are none: one text goes by several, from a stream to the next turn.
func (l *Leaf) Context() string {
	switch l.Name {
	case "content", "text", "output", "input", "system", "instructions",
		"refusal", "reasoning", "reasoning_content", "thinking", "summary", "transcript":
		return ""
	}
	return l.Name
}

// Where names the leaf below the value that is walked, as in .content[0].text.
// A key that could be content is shown as *.
func (l *Leaf) Where() string { return l.where(func(i int) int { return l.path[i].position }) }

func (l *Leaf) where(position func(step int) int) string {
	where := make([]byte, 0, 64)
	for i, s := range l.path {
		switch {
		case s.container.Kind() == jsontree.Array:
			where = append(strconv.AppendInt(append(where, '['), int64(position(i)), 10), ']')
		case !s.content:
			where = append(append(where, '.'), s.name...)
		default:
			where = append(where, ".*"...)
		}
	}
	return string(where)
}

func (l *Leaf) under(names ...string) bool {
	return slices.ContainsFunc(l.path, func(s step) bool { return slices.Contains(names, s.name) })
}

// InToolCall reports whether an answer's leaf is input for a tool.
func (l *Leaf) InToolCall() bool {
	return l.under("arguments", "partial_json", "input", "action", "operation")
}

// IsSpoken reports whether an answer's leaf is the model's text for the user,
// which is JSON when structured output is on.
func (l *Leaf) IsSpoken() bool {
	return (l.Name == "content" || l.Name == "text") && !l.InToolCall() && !l.under("summary", "citations", "results")
}

// IsEcho reports whether an answer's leaf only repeats the request.
func (l *Leaf) IsEcho() bool { return l.under("instructions", "tools") }
