package anthropic

import (
	"slices"
	"strconv"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

var quotes = &dialect.Quotes{Documents: documents, In: quotesIn, Recast: recast, Outlive: citedInThread}

func documents(r *dialect.Request) (texts []jsontree.Value) {
	for _, block := range documentBlocks(r) {
		var text jsontree.Value
		if source := block.Get("source"); source.Get("type").Inside() == "text" {
			text = source.Get("data")
		}
		texts = append(texts, text)
	}
	return texts
}

func citedInThread(r *dialect.Request) bool {
	return r.Doc.Root().Get("thread").IsSet() &&
		slices.ContainsFunc(documentBlocks(r), func(block jsontree.Value) bool { return block.Get("citations").Get("enabled").IsSet() })
}

func documentBlocks(r *dialect.Request) (blocks []jsontree.Value) {
	for _, message := range r.Conversation().Elements() {
		blocks = appendDocuments(blocks, message.Get("content"))
	}
	return blocks
}

// appendDocuments also looks into results, whose content is a list or one block.
func appendDocuments(blocks []jsontree.Value, content jsontree.Value) []jsontree.Value {
	for _, block := range content.Elements() {
		blocks = appendDocuments(blocks, block)
	}
	switch {
	case content.Kind() != jsontree.Object:
		return blocks
	case content.Get("type").Inside() != "document":
		return appendDocuments(blocks, content.Get("content"))
	}
	return append(blocks, content)
}

// location is the type of a citation, and the names of its positions.
type location struct{ kind, start, end string }

var (
	byCharacter = location{"char_location", "start_char_index", "end_char_index"}
	byPage      = location{"page_location", "start_page_number", "end_page_number"}
)

func recast(quote dialect.Quote, start, end int) {
	from, to := byCharacter, byPage
	if quote.Paged {
		from, to = to, from
	}
	for key, value := range quote.Citation.Members() {
		switch key.Text() {
		case "type":
			value.Replace(jsontree.Quote(to.kind))
		case from.start:
			key.Replace(jsontree.Quote(to.start))
			value.Replace(strconv.Itoa(start))
		case from.end:
			key.Replace(jsontree.Quote(to.end))
			value.Replace(strconv.Itoa(end))
		}
	}
}

func quotesIn(root jsontree.Value) (found []dialect.Quote) {
	add := func(citation jsontree.Value) {
		for _, by := range []location{byCharacter, byPage} {
			if positions := dialect.Numbers(nil, citation, by.start, by.end); positions != nil {
				found = append(found, dialect.Quote{
					Document: citation.Get("document_index").Int(), Positions: positions, Paged: by == byPage,
					Citation: citation, Words: citation.Get("cited_text"),
				})
			}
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
