package dialect

import (
	"strings"

	"tunic/core/base/jsontree"
)

// ArgumentTypes says which of the tools' arguments are numbers, and which strings.
// A model can write a label only as a string, and its tool must get what it asks for.
type ArgumentTypes map[argument]jsontree.Kind

type argument struct{ tool, name string }

var schemaKinds = map[string]jsontree.Kind{"integer": jsontree.Number, "number": jsontree.Number, "string": jsontree.String}

// ArgumentTypes reads the JSON Schemas of the request's tools, which every API holds
// somewhere below the tool's name.
func (r *Request) ArgumentTypes() ArgumentTypes {
	types := ArgumentTypes{}
	for turn := range r.Turns() {
		if turn.Role == Tools {
			types.read(turn.Value, "")
		}
	}
	return types
}

func (types ArgumentTypes) read(value jsontree.Value, tool string) {
	if name := value.Get("name").Text(); name != "" {
		tool = strings.Clone(name)
	}
	for name, schema := range value.Get("properties").Members() {
		if items := schema.Get("items"); items.IsSet() {
			schema = items
		}
		key, kind := argument{tool, strings.Clone(name.Text())}, schemaKinds[strings.ToLower(schema.Get("type").Text())]
		if earlier, twice := types[key]; twice && earlier != kind {
			kind = jsontree.Missing
		}
		types[key] = kind
	}
	for _, element := range value.Elements() {
		types.read(element, tool)
	}
	for _, member := range value.Members() {
		types.read(member, tool)
	}
}

// Conform returns a call's finished arguments, with each restored number in the
// type that the tool's schema gives it.
func (types ArgumentTypes) Conform(tool, arguments string, restored func(value string) bool) string {
	if len(types) == 0 {
		return arguments
	}
	doc, err := jsontree.Parse([]byte(arguments))
	if err != nil {
		return arguments
	}
	var visit func(value jsontree.Value, name string)
	visit = func(value jsontree.Value, name string) {
		for _, element := range value.Elements() {
			visit(element, name)
		}
		for key, member := range value.Members() {
			visit(member, key.Text())
		}
		text, wanted := strings.Trim(value.Raw(), `"`), types[argument{tool, name}]
		switch {
		case wanted == jsontree.Missing, text == "", jsontree.NumberLength(text) != len(text):
		case !restored(text):
		case wanted == jsontree.Number:
			value.Replace(text)
		default:
			value.Replace(`"` + text + `"`)
		}
	}
	visit(doc.Root(), "")
	return string(doc.Bytes())
}
