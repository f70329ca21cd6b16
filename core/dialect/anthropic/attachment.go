package anthropic

import "tunic/core/dialect"

// Place knows a file that is the source of an image or a document block.
func (vendor) Place(a *dialect.Attachment, leaf *dialect.Leaf, turn dialect.Turn) {
	source := leaf.Owner()
	block, member := leaf.At(leaf.Depth() - 2)
	if member != "source" {
		return
	}
	holder, _ := leaf.At(leaf.Depth() - 3)
	switch kind := block.Get("type").Inside(); {
	case turn.Role == dialect.Assistant && holder.Get("type").Inside() == "web_fetch_result":
		a.Handling = dialect.Returned
	case kind == "document" && leaf.Name == "data":
		// It stays a document, so that its title, context and citations still work.
		a.SourceType, a.Name = source.Get("type"), block.Get("title")
	case kind == "document", kind == "image":
		a.Part, a.TextType, a.Name = block, "text", block.Get("title")
	}
}
