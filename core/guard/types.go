package guard

import (
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/release"
)

// argumentTypes says which of the tools' arguments are numbers, and which strings.
// A model can write a label only as a string, and its tool must get what it asks for.
type argumentTypes map[argument]jsontree.Kind

type argument struct{ tool, name string }

var schemaKinds = map[string]jsontree.Kind{"integer": jsontree.Number, "number": jsontree.Number, "string": jsontree.String}

// typesIn reads the JSON Schemas of a request's tools, which every API holds
// somewhere below the tool's name.
func typesIn(request *dialect.Request) argumentTypes {
	types := argumentTypes{}
	for turn := range request.Turns() {
		if turn.Role == dialect.Tools {
			types.read(turn.Value, "")
		}
	}
	return types
}

func (types argumentTypes) read(value jsontree.Value, tool string) {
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

// conform returns a call's finished arguments, with each restored number in the
// type that the tool's schema gives it.
func (types argumentTypes) conform(call toolCall, plan release.Plan) string {
	if len(types) == 0 || call.form != dialect.JSON || len(plan.Used) == 0 {
		return plan.Arguments
	}
	doc, err := jsontree.Parse([]byte(plan.Arguments))
	if err != nil {
		return plan.Arguments
	}
	var visit func(value jsontree.Value, name string)
	visit = func(value jsontree.Value, name string) {
		for _, element := range value.Elements() {
			visit(element, name)
		}
		for key, member := range value.Members() {
			visit(member, key.Text())
		}
		text, wanted := strings.Trim(value.Raw(), `"`), types[argument{call.tool, name}]
		switch {
		case wanted == jsontree.Missing, text == "", jsontree.NumberLength(text) != len(text):
		case !slices.ContainsFunc(plan.Used, func(slot release.Slot) bool { return slot.Value == text }):
		case wanted == jsontree.Number:
			value.Replace(text)
		default:
			value.Replace(`"` + text + `"`)
		}
	}
	visit(doc.Root(), "")
	return string(doc.Bytes())
}
