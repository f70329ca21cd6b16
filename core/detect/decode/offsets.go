package decode

import "sort"

// Offsets maps positions in decoded text back to the text as it was written.
type Offsets struct {
	edits            []edit
	written, decoded int // the lengths so far
}

// edit is a run of units that each have the same size as written, and the same size decoded.
type edit struct {
	written, decoded         int // where it starts
	writtenUnit, decodedUnit int32
	units                    int
}

func (e edit) writtenEnd() int { return e.written + e.units*int(e.writtenUnit) }
func (e edit) decodedEnd() int { return e.decoded + e.units*int(e.decodedUnit) }

func (o *Offsets) keep(size int) { o.written, o.decoded = o.written+size, o.decoded+size }

func (o *Offsets) replace(written, decoded int) {
	e := edit{o.written, o.decoded, int32(written), int32(decoded), 1}
	o.written, o.decoded = o.written+written, o.decoded+decoded
	if n := len(o.edits); n > 0 {
		if last := &o.edits[n-1]; last.writtenEnd() == e.written && last.writtenUnit == e.writtenUnit && last.decodedUnit == e.decodedUnit {
			last.units++
			return
		}
	}
	o.edits = append(o.edits, e)
}

// Source returns the written text that gave the decoded byte at i.
func (o *Offsets) Source(i int) (start, end int) {
	n := o.editsUpTo(i)
	if n == 0 {
		return i, i + 1
	}
	e := o.edits[n-1]
	if i >= e.decodedEnd() {
		start = e.writtenEnd() + i - e.decodedEnd()
		return start, start + 1
	}
	start = e.written + (i-e.decoded)/int(e.decodedUnit)*int(e.writtenUnit)
	return start, start + int(e.writtenUnit)
}

// editsUpTo counts the edits that start at or before the decoded byte i.
func (o *Offsets) editsUpTo(i int) int {
	return sort.Search(len(o.edits), func(k int) bool { return o.edits[k].decoded > i })
}

// Forget drops what only positions before i need.
func (o *Offsets) Forget(i int) { o.edits = o.edits[max(0, o.editsUpTo(i)-1):] }
