package anthropic

import (
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var quotes = &dialect.Quotes{Documents: documents, In: quotesIn}

func documents(r *dialect.Request) (texts []jsontree.Value) {
	if r.Stored != "" {
		return nil // the numbers start in turns that only the provider holds
	}
	for _, message := range r.Conversation().Elements() {
		texts = appendDocuments(texts, message.Get("content"))
	}
	return texts
}

// appendDocuments also looks into results, whose content is a list or one block.
func appendDocuments(texts []jsontree.Value, content jsontree.Value) []jsontree.Value {
	for _, block := range content.Elements() {
		texts = appendDocuments(texts, block)
	}
	switch source := content.Get("source"); {
	case content.Kind() != jsontree.Object:
		return texts
	case content.Get("type").Inside() != "document":
		return appendDocuments(texts, content.Get("content"))
	case source.Get("type").Inside() == "text":
		return append(texts, source.Get("data"))
	}
	return append(texts, jsontree.Value{})
}

func quotesIn(root jsontree.Value) (found []dialect.Quote) {
	add := func(citation jsontree.Value) {
		if positions := dialect.Numbers(nil, citation, "start_char_index", "end_char_index"); positions != nil {
			found = append(found, dialect.Quote{Document: citation.Get("document_index").Int(), Positions: positions})
		}
	}
	addAll := func(block jsontree.Value) {
		for _, citation := range block.Get("citations").Elements() {
			add(citation)
		}
	}
	add(root.Get("delta").Get("citation"))
	addAll(root.Get("content_block"))
	for _, block := range blocksOf(root).Elements() {
		addAll(block)
	}
	return found
}
