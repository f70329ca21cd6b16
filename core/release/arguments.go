package release

import (
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/release/internal/spell"
)

// freeText prepares a call whose arguments are one text.
func (d planner) freeText(name, text string) func(cover bool) string {
	text = d.Mark(text)
	switch {
	case tools[name].kind == commandTool, namedForShell.MatchString(name):
		d.call(name, fields{{name: "command", text: text}}, false)
	case strings.HasPrefix(strings.TrimSpace(text), spell.PatchStart):
		d.call(name, fields{{name: "input", text: text}}, false)
	case d.Data(text):
	case strings.ContainsAny(text, `"'`) && strings.ContainsAny(text, "(=;"): // code, by its looks
		d.Loose(text)
	}
	return func(cover bool) string { return d.Fill(text, cover) }
}

// objectOf prepares a call whose arguments are JSON.
func (d planner) objectOf(name, source string) func(cover bool) string {
	doc, err := jsontree.Parse([]byte(source))
	if err != nil {
		mended := d.quoteBareLabels(source)
		if doc, err = jsontree.Parse([]byte(mended)); err == nil {
			source = mended
		}
	}
	if err != nil {
		// Some clients mend such arguments, and there is no telling how.
		source = d.Mark(source)
		d.Require(source, spell.WordMarks, "arguments that are not valid JSON")
		return func(cover bool) string { return d.Fill(source, cover) }
	}
	root := doc.Root()
	// Qwen Code reaches its less common tools through this one.
	if name == "tool_call" && root.Get("arguments").Kind() == jsontree.Object && !strings.Contains(root.Get("name").Text(), "[") {
		name, root = root.Get("name").Text(), root.Get("arguments")
	}
	var args fields
	var values []jsontree.Value
	eachString(root, "", 0, func(value jsontree.Value, name string, parent int) {
		args, values = append(args, field{name: name, text: d.Mark(value.Text()), parent: parent}), append(values, value)
	})
	d.call(name, args, root.Get("fixed_strings").IsSet())
	takesNumbers := toolOf(name, args).kind == otherTool
	return func(cover bool) string {
		var out strings.Builder
		done := 0
		for i, f := range args {
			if !d.Marked(f.text) {
				continue
			}
			out.WriteString(source[done:values[i].Start()])
			done = values[i].Start() + len(values[i].Raw())
			text := d.Fill(f.text, cover)
			if h := d.Only(f.text); h != nil && h.Number && takesNumbers && f.name != keyField && jsontree.NumberLength(text) == len(text) {
				out.WriteString(text)
			} else {
				out.WriteString(jsontree.Quote(text))
			}
		}
		return out.String() + source[done:]
	}
}

// keyField is the name given to a member's own name.
const keyField = "\x00key"

// eachString visits the keys and strings in a value, in the order of the text.
func eachString(value jsontree.Value, name string, parent int, visit func(value jsontree.Value, name string, parent int)) {
	switch value.Kind() {
	case jsontree.String:
		visit(value, name, parent)
	case jsontree.Array:
		if name == "command" {
			name = "command[]"
		}
		for _, element := range value.Elements() {
			eachString(element, name, parent, visit)
		}
	case jsontree.Object:
		for key, member := range value.Members() {
			visit(key, keyField, value.Start())
			eachString(member, key.Text(), value.Start(), visit)
		}
	}
}

// quoteBareLabels puts quotes around the labels that stand for whole values, as in {"n": [PHONE_1]}.
func (d planner) quoteBareLabels(source string) string {
	var out strings.Builder
	done, inString := 0, false
	for _, slot := range d.Find(source) {
		for i := done; i < slot.Start; i++ {
			if inString && source[i] == '\\' {
				i++
			} else if source[i] == '"' {
				inString = !inString
			}
		}
		out.WriteString(source[done:slot.Start])
		if done = slot.End; inString {
			out.WriteString(source[slot.Start:slot.End])
		} else {
			out.WriteString(jsontree.Quote(source[slot.Start:slot.End]))
		}
	}
	return out.String() + source[done:]
}
