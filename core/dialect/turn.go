package dialect

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"tunic/core/base/jsontree"
)

// Turn is a part of a request that is redacted as one.
type Turn struct {
	Field    string
	Position int // in Field's array, or -1
	Role     Role
	Value    jsontree.Value

	schema *Schema
}

// Where names the turn, as in messages[2].
func (t Turn) Where() string {
	if !t.schema.IsFieldName(t.Field) || t.Field == "" {
		return "*"
	}
	if t.Position < 0 {
		return t.Field
	}
	return t.Field + "[" + strconv.Itoa(t.Position) + "]"
}

// Turns yields the request in reading order: tools, system, each message, then
// the other fields by name. The order of the JSON keys plays no part.
func (r *Request) Turns() iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		root, fields, schema := r.Doc.Root(), r.API.Turns, r.API.Dialect.Schema()
		spoken := func(field string, position int, value jsontree.Value) bool {
			return yield(Turn{field, position, r.API.Role(field, value), value, schema})
		}
		for i, field := range fields {
			value := root.Get(field)
			if i < len(fields)-1 || value.Kind() != jsontree.Array {
				if value.IsSet() && !spoken(field, -1, value) {
					return
				}
				continue
			}
			for position, element := range value.Elements() {
				if !spoken(field, position, element) {
					return
				}
			}
		}
		for _, m := range sortedMembers(root) {
			if !schema.IsFieldName(m.name) && !yield(Turn{"", -1, "", m.key, schema}) {
				return
			}
			if !slices.Contains(fields, m.name) && m.value.Kind() >= jsontree.String && !yield(Turn{m.name, -1, "", m.value, schema}) {
				return
			}
		}
	}
}

// Conversation returns the root field that holds the messages, or the prompt.
func (r *Request) Conversation() jsontree.Value {
	if len(r.API.Turns) == 0 {
		return jsontree.Value{}
	}
	return r.Doc.Root().Get(r.API.Turns[len(r.API.Turns)-1])
}

// NoteBreak stands between a text and the note that is added to it.
const NoteBreak = "\n\n"

// AppendText adds a note to a string, or to a list of parts as one of partType.
// It reports whether content was either.
func AppendText(content jsontree.Value, partType, note string) bool {
	switch content.Kind() {
	case jsontree.String:
		content.Extend(jsontree.Escape(NoteBreak + note))
	case jsontree.Array:
		content.Push(TextPart(partType, note))
	default:
		return false
	}
	return true
}

// TextPart returns the JSON of a part that holds text. An empty type is left out.
func TextPart(partType, text string) string {
	if partType == "" {
		return `{"text":` + jsontree.Quote(text) + `}`
	}
	return `{"type":"` + partType + `","text":` + jsontree.Quote(text) + `}`
}

// FieldsIn returns what each element of a root list holds at a dotted path.
func (r *Request) FieldsIn(list, path string) (fields []Field) {
	for _, holder := range r.Doc.Root().Get(list).Elements() {
		for name := range strings.SplitSeq(path, ".") {
			holder = holder.Get(name)
		}
		if holder.IsSet() {
			fields = append(fields, Field{list + "[]." + path, holder})
		}
	}
	return fields
}

// Opening returns the conversation up to the model's first turn, as the provider
// will see it.
func (r *Request) Opening() []byte {
	conversation := r.Conversation()
	if !conversation.IsSet() {
		return nil
	}
	field := r.API.Turns[len(r.API.Turns)-1]
	start, end := conversation.Start(), conversation.End()
	for position, item := range conversation.Elements() {
		if position > 0 && r.API.Role(field, item) == Assistant {
			break
		}
		end = item.End()
	}
	return r.Doc.Render(start, end)
}
