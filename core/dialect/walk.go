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

	schema *Schema
	path   []step
}

// step is one level of the way down to a Leaf.
type step struct {
	container jsontree.Value
	name      string // if container is an object
	position  int    // if it is an array
	class     Class  // of name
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
// the JSON keys. It passes over only what is Opaque.
func (t Turn) Walk(visit func(*Leaf)) {
	w := Walker{visit: visit, byModel: t.Role == Assistant, leaf: Leaf{schema: t.schema}}
	w.walk(t.Value, jsontree.Value{}, t.Field, t.schema.rootZone(t.Field))
}

// Walker keeps its memory from one walk to the next. The zero value works.
type Walker struct {
	visit   func(*Leaf)
	answer  bool
	byModel bool
	leaf    Leaf
}

// WalkAnswer visits the leaves of an answer or an event as they are written.
func (w *Walker) WalkAnswer(api *API, root jsontree.Value, visit func(*Leaf)) {
	w.visit, w.answer, w.byModel, w.leaf.schema = visit, true, true, api.Dialect.Schema()
	w.walk(root, jsontree.Value{}, "", &w.leaf.schema.protocol)
}

func (w *Walker) emit(value jsontree.Value, name string, form Form) {
	if form != Opaque {
		w.leaf.Value, w.leaf.Name, w.leaf.Form = value, name, form
		w.visit(&w.leaf)
	}
}

func (z *Zone) formOf(owner jsontree.Value, name, inside string) Form {
	switch {
	case inside == "":
		return Opaque
	case isDataURL(inside):
		return Media
	case z.Form == nil:
		return Text
	}
	if form := z.Form(owner, name, inside); form != URL || !hasDataScheme(inside) {
		return form
	}
	return Text
}

// walk descends into value, the member called name of the object owner.
func (w *Walker) walk(value, owner jsontree.Value, name string, zone *Zone) {
	if value.Replaced() {
		return
	}
	depth := len(w.leaf.path)
	switch value.Kind() {
	case jsontree.String:
		member := name
		if zone.schema != nil && depth > 0 && w.leaf.path[depth-1].container.Kind() == jsontree.Array && zone.schema.Fields[name]&Listed == 0 {
			member = "" // few exceptions are for a list, and asking owner about each element is quadratic
		}
		form := zone.formOf(owner, member, value.Inside())
		if form == Text && !w.answer && w.leaf.schema.isFile(owner, member, value.Inside(), zone) {
			form = Media
		}
		if form == Media && w.byModel && w.leaf.InToolCall() {
			form = Text // it is no attachment, and may be a file that was restored there
		}
		w.emit(value, name, form)
	case jsontree.Number:
		if zone == ArgumentZone || zone.result {
			w.emit(value, name, Number)
		}
	case jsontree.Array:
		for position, element := range value.Elements() {
			w.leaf.path = append(w.leaf.path[:depth], step{container: value, position: position})
			w.walk(element, owner, name, zone)
		}
	case jsontree.Object:
		if zone.result {
			zone = zone.schema.zoneInResult(value)
		}
		if w.answer {
			w.walkAnswerObject(value, depth, zone)
			break
		}
		for _, m := range sortedMembers(value) {
			w.walkMember(value, m, w.leaf.schema.Fields[m.name], depth, zone)
		}
	}
	w.leaf.path = w.leaf.path[:depth]
}

func (w *Walker) walkAnswerObject(object jsontree.Value, depth int, zone *Zone) {
	for key, child := range object.Members() {
		name := key.Text()
		isField := zone.schema != nil
		if isField && child.Kind() < jsontree.String && !zone.result && zone.schema.IsFieldName(name) {
			continue // most members of an event, and there is nothing to read in them
		}
		class := w.leaf.schema.Fields[name]
		switch {
		case isField && class&Vector != 0 && (child.Kind() > jsontree.String || len(child.Raw()) > shortestMedia):
		case !isField || class&TokenList == 0 || child.Kind() <= jsontree.String:
			w.walkMember(object, member{name, key, child}, class, depth, zone)
		case child.Raw() != "[]":
			w.leaf.path = w.leaf.path[:depth]
			w.emit(child, name, Tokens)
		}
	}
}

func (w *Walker) walkMember(owner jsontree.Value, m member, class Class, depth int, zone *Zone) {
	content := zone.schema == nil || !zone.schema.IsFieldName(m.name)
	w.leaf.path = append(w.leaf.path[:depth], step{container: owner, name: m.name, class: class, content: content})
	if content && zone.Key != nil && !w.answer {
		w.emit(m.key, "", zone.Key(m.key.Inside()))
	} else if content {
		w.emit(m.key, "", Key)
	}
	if kind := m.value.Kind(); kind > jsontree.String || kind == jsontree.Number && !w.answer {
		zone = zone.enter(owner, m.name, class)
	}
	w.walk(m.value, owner, m.name, zone)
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
	if l.Form == Identifier || l.schema.Fields[l.Name]&Prose != 0 {
		return ""
	}
	return l.Name
}

// Depth returns the number of objects and arrays around the leaf.
func (l *Leaf) Depth() int { return len(l.path) }

// At returns the container at some depth, and if it is an object, the name of
// its member that leads to the leaf.
func (l *Leaf) At(depth int) (container jsontree.Value, name string) {
	if depth < 0 || depth >= len(l.path) {
		return jsontree.Value{}, ""
	}
	return l.path[depth].container, l.path[depth].name
}

// Owner returns the object of which the leaf is a member, if it is one.
func (l *Leaf) Owner() jsontree.Value {
	if container, _ := l.At(len(l.path) - 1); container.Kind() == jsontree.Object {
		return container
	}
	return jsontree.Value{}
}

// Where names the leaf below the value that is walked, as in .content[0].text.
// A key that could be content is shown as *.
func (l *Leaf) Where() string { return l.where(func(i int) int { return l.path[i].position }) }

// WhereByIndex is Where for an event that holds only some elements of each
// list, and gives each its own "index".
func (l *Leaf) WhereByIndex() string {
	return l.where(func(i int) int {
		element, _ := l.At(i + 1)
		return element.Get("index").Int()
	})
}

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

// Under reports whether the way to the leaf leads through a member with one of the names.
func (l *Leaf) Under(names ...string) bool {
	return slices.ContainsFunc(l.path, func(s step) bool { return slices.Contains(names, s.name) })
}

func (l *Leaf) within(class Class) bool {
	return slices.ContainsFunc(l.path, func(s step) bool { return s.class&class != 0 })
}

// IsSpoken reports whether an answer's leaf is the model's text for the user,
// which is JSON when structured output is on.
func (l *Leaf) IsSpoken() bool {
	return l.schema.Fields[l.Name]&ForTheUser != 0 && !l.within(InCall|Aside)
}

// InToolCall reports whether an answer's leaf is input for a tool.
func (l *Leaf) InToolCall() bool { return l.within(InCall) }

// IsForeign reports whether a leaf of a turn is part of a tool's result or a
// document, which neither the user nor the model wrote.
func (l *Leaf) IsForeign(in Turn) bool {
	return in.Role == Tool || l.within(Foreign) || slices.ContainsFunc(l.path, func(s step) bool {
		return slices.Contains(l.schema.ForeignTypes, s.container.Get("type").Inside())
	})
}

// IsEcho reports whether an answer's leaf only repeats the request.
func (l *Leaf) IsEcho() bool { return l.within(Echo) }
