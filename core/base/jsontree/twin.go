package jsontree

import (
	"iter"
	"slices"
)

// Clone returns a twin with the same changes, which then goes its own way.
func (d *Doc) Clone() *Doc {
	twin := *d
	twin.nodes, twin.edits, twin.shrunk = slices.Clone(d.nodes), slices.Clone(d.edits), slices.Clone(d.shrunk)
	return &twin
}

// Twin returns the value that stands in d where v stands in its own document.
// The two documents must differ in nothing but the insides of their strings.
func (d *Doc) Twin(v Value) Value {
	if v.doc == nil {
		return v
	}
	return Value{d, v.index}
}

// Strings yields the raw inside of every key and string within v, in document order.
func (v Value) Strings() iter.Seq[string] {
	return func(yield func(string) bool) {
		if v.doc == nil {
			return
		}
		for _, n := range v.doc.nodes[v.index:v.node().next] {
			if n.kind == String && !yield(v.doc.src[n.start+1:n.end-1]) {
				return
			}
		}
	}
}
