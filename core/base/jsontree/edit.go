package jsontree

import (
	"bytes"
	"cmp"
	"slices"
	"unsafe"
)

type edit struct {
	start, end int32
	text       string
}

// Splice puts text in place of a range of the document's bytes. Reading
// methods go on seeing the original. An edit within a larger one is dropped.
func (d *Doc) Splice(start, end int, text string) {
	d.edits = append(d.edits, edit{int32(start), int32(end), text})
	d.changed, d.rendered = true, nil
}

// Replace puts other JSON in the value's place. It does nothing to a Missing one.
func (v Value) Replace(json string) {
	if v.doc == nil {
		return
	}
	n := v.node()
	n.replaced = true
	if json != v.Raw() {
		v.doc.Splice(int(n.start), int(n.end), json)
	}
}

// Remove takes child out of the object or array v, and reports whether there
// was one.
func (v Value) Remove(child Value) bool {
	if child.doc == nil {
		return false
	}
	child.node().removed = true
	v.doc.shrunk = append(v.doc.shrunk, v.index)
	v.doc.changed, v.doc.rendered = true, nil
	return true
}

// Put gives an object's member a value, and adds the member if need be.
func (v Value) Put(name, json string) {
	if member := v.Get(name); member.Kind() != Missing {
		member.Replace(json)
	} else {
		v.Push(Quote(name) + ":" + json)
	}
}

// Push adds an element to an array. Nothing may be removed from it afterwards,
// and one that is empty takes only one.
func (v Value) Push(json string) {
	if !v.IsEmpty() {
		json = "," + json
	}
	v.Extend(json)
}

// Extend puts text before the value's closing quote or bracket.
func (v Value) Extend(text string) { v.doc.Splice(v.End()-1, v.End()-1, text) }

// Precede puts an element before this one in its array.
func (v Value) Precede(json string) { v.Wrap(json+",", "") }

// Wrap puts text around the value, which keeps the changes made within it.
func (v Value) Wrap(before, after string) {
	v.doc.Splice(v.Start(), v.Start(), before)
	v.doc.Splice(v.End(), v.End(), after)
}

// Footprint returns roughly the bytes that the Doc takes beside its source.
func (d *Doc) Footprint() int {
	return cap(d.nodes)*int(unsafe.Sizeof(node{})) + cap(d.edits)*int(unsafe.Sizeof(edit{}))
}

// Changed reports whether Bytes would differ from what was parsed.
func (d *Doc) Changed() bool { return d.changed }

// Bytes returns the document with its changes. Without any it returns the very
// slice that was parsed.
func (d *Doc) Bytes() []byte {
	if !d.changed {
		return readOnly(d.src)
	}
	if d.rendered == nil {
		d.rendered = d.Render(0, len(d.src))
	}
	return d.rendered
}

// Render returns a range of whole values with the changes made within it.
func (d *Doc) Render(start, end int) []byte {
	slices.Sort(d.shrunk)
	for _, container := range slices.Compact(d.shrunk) {
		d.cutRemoved(container)
	}
	d.shrunk = nil
	// At one place, insertions go first and in order, and then the longest edit.
	slices.SortStableFunc(d.edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), cmp.Compare(b.end, a.end))
	})
	// Join copies once into memory that it does not clear first.
	pieces := make([][]byte, 0, 2*len(d.edits)+1)
	for _, e := range d.edits {
		if int(e.start) >= start && int(e.end) <= end {
			pieces = append(pieces, readOnly(d.src[start:e.start]), readOnly(e.text))
			start = int(e.end)
		}
	}
	return bytes.Join(append(pieces, readOnly(d.src[start:end])), nil)
}

func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// cutRemoved turns removed children into edits that take one comma each.
func (d *Doc) cutRemoved(container int32) {
	stop, keyNodes := d.nodes[container].next, int32(0)
	if d.nodes[container].kind == Object {
		keyNodes = 1
	}
	kept, previousEnd := false, int32(0)
	for first := container + 1; first < stop; {
		value := d.nodes[first+keyNodes]
		switch {
		case !value.removed:
			kept = true
		case kept:
			d.edits = append(d.edits, edit{start: previousEnd, end: value.end})
		case value.next < stop:
			d.edits = append(d.edits, edit{start: d.nodes[first].start, end: d.nodes[value.next].start})
		default:
			d.edits = append(d.edits, edit{start: d.nodes[first].start, end: value.end})
		}
		first, previousEnd = value.next, value.end
	}
}
