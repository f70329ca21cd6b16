package dialect

import (
	"iter"

	"tunic/core/base/jsontree"
)

// Annotations are OpenAI's citations, which point into a text by counting its
// characters. They are a list, or a single one.
type Annotations struct{ value jsontree.Value }

// Positions yields the numbers that count characters.
func (a Annotations) Positions() iter.Seq[jsontree.Value] {
	return func(yield func(jsontree.Value) bool) {
		one := func(annotation jsontree.Value) bool {
			if inner := annotation.Get("url_citation"); inner.IsSet() {
				annotation = inner
			}
			for _, name := range []string{"start_index", "end_index"} {
				if position := annotation.Get(name); position.Kind() == jsontree.Number && !yield(position) {
					return false
				}
			}
			return true
		}
		for _, annotation := range a.value.Elements() {
			if !one(annotation) {
				return
			}
		}
		one(a.value)
	}
}

// annotated returns the text that holder has beside annotations, if it has any.
func annotated(holder jsontree.Value) (text jsontree.Value, annotations Annotations) {
	list := holder.Get("annotations")
	if list.Kind() != jsontree.Array || list.Raw() == "[]" {
		return text, annotations
	}
	if text = holder.Get("text"); !text.IsSet() {
		text = holder.Get("content")
	}
	return text, Annotations{list}
}

// Annotations returns those that point into the leaf of an answer, if any do.
func (l *Leaf) Annotations() (annotations Annotations, found bool) {
	if !l.IsSpoken() || l.path[len(l.path)-1].name == "" {
		return annotations, false
	}
	text, annotations := annotated(l.path[len(l.path)-1].container)
	return annotations, text == l.Value
}

// Annotated yields the texts of earlier answers that came back with annotations.
func (r *Request) Annotated() iter.Seq2[jsontree.Value, Annotations] {
	return func(yield func(jsontree.Value, Annotations) bool) {
		one := func(holder jsontree.Value) bool {
			text, annotations := annotated(holder)
			return text.Kind() != jsontree.String || yield(text, annotations)
		}
		for _, item := range r.conversation().Elements() {
			if !one(item) {
				return
			}
			for _, part := range item.Get("content").Elements() {
				if !one(part) {
					return
				}
			}
		}
	}
}

// Cited is annotations that an event adds to a channel's text.
type Cited struct {
	Channel string
	Annotations
}
