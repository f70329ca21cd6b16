package guard

import (
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/privacy"
)

// passages pairs the request's texts with the changes made in them.
func passages(request *dialect.Request, changes markup.ByPlace, rules privacy.Rules, note string) []markup.Passage {
	var all []markup.Passage
	if note != "" {
		all = append(all, markup.Passage{Where: "Tunic's note", Role: string(dialect.System), After: note})
	}
	number, tools := 0, dialect.ToolNames{}
	for turn := range request.Turns() {
		number++
		where, role := turn.Where(), string(turn.Role)
		turn.Walk(func(leaf *dialect.Leaf) {
			tool := tools.Of(leaf)
			text, start := leaf.Text()
			within := changes.Within(start, len(text))
			if leaf.Form == dialect.Media || len(within) == 0 && (leaf.Form.Fixed() || leaf.Form == dialect.Key || leaf.Form == dialect.Identifier || leaf.Form == dialect.Number) {
				return
			}
			passage := markup.NewPassage(text, start, within, rules, jsontree.Unescape)
			passage.Where, passage.Role, passage.Turn = where+leaf.Where(), role, number
			passage.Tool, passage.Foreign = tool, leaf.IsForeign(turn)
			all = append(all, passage)
		})
	}
	return all
}
