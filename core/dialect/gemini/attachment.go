package gemini

import "tunic/core/dialect"

// Place knows a file that is a part's inline data.
func (vendor) Place(a *dialect.Attachment, leaf *dialect.Leaf, turn dialect.Turn) {
	part, member := leaf.At(leaf.Depth() - 2)
	if member != "inlineData" && member != "inline_data" {
		return
	}
	a.Name = get(leaf.Owner(), "displayName")
	switch {
	case turn.Role == dialect.Assistant && get(part, "thoughtSignature").IsSet():
		a.Handling = dialect.Returned
	case !leaf.Under(spellings("functionResponse")...): // whose parts are all files, so text goes as one
		a.Part = part
	}
}
