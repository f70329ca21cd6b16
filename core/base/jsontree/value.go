package jsontree

import (
	"iter"
	"strconv"
)

// Value is a key or a value in a Doc. The zero Value is Missing, and every
// reading method works on it, so that lookups can be chained.
type Value struct {
	doc   *Doc
	index int32
}

// Root returns the document's outermost value.
func (d *Doc) Root() Value { return Value{doc: d} }

func (v Value) node() *node { return &v.doc.nodes[v.index] }

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.doc == nil {
		return Missing
	}
	return v.node().kind
}

// IsSet reports whether the value is there and is neither null nor false.
func (v Value) IsSet() bool { return v.Kind() > Null && v.Raw() != "false" }

// Replaced reports whether Replace was called on the value.
func (v Value) Replaced() bool { return v.doc != nil && v.node().replaced }

// Start returns the offset of Raw in the document.
func (v Value) Start() int { return int(v.node().start) }

// End returns the offset after Raw.
func (v Value) End() int { return int(v.node().end) }

// IsEmpty reports whether the value is an array or an object with nothing left in it.
func (v Value) IsEmpty() bool {
	for range v.Elements() {
		return false
	}
	for range v.Members() {
		return false
	}
	return v.Kind() >= Array
}

// Raw returns the value as it was written.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	n := v.node()
	return v.doc.src[n.start:n.end]
}

// Inside returns what stands between a string's quotes, and "" for other kinds.
func (v Value) Inside() string {
	if v.Kind() != String {
		return ""
	}
	raw := v.Raw()
	return raw[1 : len(raw)-1]
}

// Text returns a string decoded, and "" for other kinds.
func (v Value) Text() string {
	if v.doc == nil {
		return ""
	}
	if n := v.node(); n.plainKey {
		return v.doc.src[n.start+1 : n.end-1]
	}
	return Unescape(v.Inside())
}

// Int returns an integer, and 0 for anything else.
func (v Value) Int() int {
	if v.Kind() != Number {
		return 0
	}
	n, err := strconv.Atoi(v.Raw())
	if err != nil {
		return 0
	}
	return n
}

// Members yields an object's keys and values, but not the removed ones.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if v.Kind() != Object {
			return
		}
		nodes := v.doc.nodes
		for key := v.index + 1; key < nodes[v.index].next; key = nodes[key+1].next {
			if !nodes[key+1].removed && !yield(Value{v.doc, key}, Value{v.doc, key + 1}) {
				return
			}
		}
	}
}

// Elements yields an array's values, but not the removed ones, each with its
// original position.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		nodes := v.doc.nodes
		for position, at := 0, v.index+1; at < nodes[v.index].next; position, at = position+1, nodes[at].next {
			if !nodes[at].removed && !yield(position, Value{v.doc, at}) {
				return
			}
		}
	}
}
