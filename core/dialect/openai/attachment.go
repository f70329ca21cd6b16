package openai

import "tunic/core/dialect"

// Place knows a file in a content part. Chat Completions wraps it in an
// object named as the part's type. Responses does so only for sound.
func (vendor) Place(a *dialect.Attachment, leaf *dialect.Leaf, turn dialect.Turn) {
	owner := leaf.Owner()
	outer, member := leaf.At(leaf.Depth() - 2)
	kind, outerKind := owner.Get("type").Inside(), outer.Get("type").Inside()
	a.Name = owner.Get("filename")
	switch {
	case kind == "image_generation_call", kind == "image" && leaf.Under("outputs"): // the second is a code interpreter's
		a.Handling = dialect.Returned
	case leaf.Under("skills"):
		a.Handling, a.Name = dialect.Whole, outer.Get("name")
	case kind == "computer_screenshot", member == "input_image_mask":
		a.Handling = dialect.PictureOnly
	case kind == "input_file", kind == "input_image":
		a.Part, a.TextType = owner, "input_text"
	case kind == "document_url":
		a.Part, a.TextType, a.Name = owner, "text", owner.Get("document_name")
	case kind == "image_url", kind == "input_audio": // with the file in place of the object, as Mistral and others take it
		a.Part, a.TextType = owner, "text"
	case member != "" && member == outerKind:
		a.Part, a.TextType = outer, "text"
		if turn.Field == "input" {
			a.TextType = "input_text"
		}
	}
}
