package conversation

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"tunic/core/base/keyed"
	"tunic/core/conversation/internal/nearby"
	"tunic/core/detect"
	"tunic/core/redact"
	"tunic/core/release"
)

const (
	// checkpointEvery is the most of a cut text that is scanned for want of a record.
	checkpointEvery = 256
	// maxHandles bounds what one answer is known by.
	maxHandles = 4096
	// shortestRecorded is the length below which an unchanged text holds no value.
	shortestRecorded = 2
)

// RecordHandle notes an id or a signature in the answer.
func (x *Exchange) RecordHandle(handle string) {
	if !x.kept || handle == "" || x.handles[handle] || len(x.handles) == maxHandles {
		return
	}
	put(&x.handles, strings.Clone(handle), true)
	x.pending.Handles, x.urgent = append(x.pending.Handles, handleKey(x.hasher, handle)), true
}

// RecordText notes a whole text of the answer, as the model wrote it, and the
// changes made to it.
func (x *Exchange) RecordText(written string, changes []redact.Change) {
	if r := x.NewRecorder(false); r != nil {
		r.Write(written, changes)
		r.Close()
	}
}

// RecordCall notes the arguments that a tool got for those that the model wrote.
// find gives the labels that were restored. It is nil if the call was replaced.
func (x *Exchange) RecordCall(written, given string, form redact.Form, find release.Finder) {
	if !x.kept {
		return
	}
	pairs := []redact.Pair{{Unit: redact.Unit{Text: given}, Written: written}}
	if form == redact.JSON {
		pairs = redact.Pairs(given, written)
	}
	// Arguments that were mended into JSON have no counterparts.
	mended := find != nil && form == redact.JSON && written != given && !json.Valid([]byte(written)) && json.Valid([]byte(given))
	var slots []release.Slot
	if mended {
		slots = find(written)
	}
	for _, pair := range pairs {
		var edits []edit
		switch {
		case mended:
			at := slices.IndexFunc(slots, func(slot release.Slot) bool { return slot.Value == pair.Text })
			if at < 0 {
				continue // so it is scanned when it returns
			}
			edits = []edit{{End: len(pair.Text), Written: slots[at].Label, Label: slots[at].Label}}
		case pair.Text == pair.Written:
		case find == nil:
			edits = []edit{{End: len(pair.Text), Written: pair.Written}}
		default:
			for _, e := range release.Align(pair.Written, pair.Text, find(pair.Written)) {
				edits = append(edits, edit(e))
			}
		}
		x.record(pair.Text, edits)
	}
}

// record notes a text as the tool got it.
func (x *Exchange) record(text string, edits []edit) {
	if len(text) < shortestRecorded && len(edits) == 0 {
		return
	}
	for i := range edits {
		edits[i].Label = x.valueLabel(edits[i].Label)
	}
	x.markRestored(text, edits)
	x.noteAuthored(text, edits)
	trimmed := len(text) - len(strings.TrimLeft(text, space))
	for i := range edits {
		edits[i] = edits[i].before(trimmed)
	}
	x.pending.Texts, x.urgent = append(x.pending.Texts, textRecord{Key: unitKey(x.hasher, text), Edits: edits}), true
}

// valueLabel returns a label if it hides a value, and else "".
func (x *Exchange) valueLabel(label string) string {
	if entry := x.conversation.table.Named(label); entry == nil || entry.Kind == redact.Renaming {
		return ""
	}
	return label
}

// before returns the edit in a text that has lost its first bytes.
func (e edit) before(lost int) edit {
	return edit{max(e.Start-lost, 0), max(e.End-lost, 0), strings.Clone(e.Written), e.Label}
}

// markRestored notes the words around each restored value, by which it is known
// when the text comes back as a summary or a note.
func (x *Exchange) markRestored(text string, edits []edit) {
	for i := 0; i < len(edits); i++ {
		entry := x.conversation.table.Named(edits[i].Label)
		if entry == nil {
			continue
		}
		start, end := edits[i].Start, edits[i].End
		if at := strings.Index(text[start:end], entry.Value); at >= 0 {
			start, end = start+at, start+at+len(entry.Value) // less any quotes that a shell needed
		}
		// The words of a name and the parts of an address are one value.
		category := entry.Label.Category
		for (category == detect.Person || category == detect.Address) && i+1 < len(edits) &&
			strings.HasPrefix(edits[i+1].Label, "["+string(category)) && joins(text[end:edits[i+1].Start]) {
			i++
			end = edits[i].End
		}
		if category == detect.Secret && text[start:end] == entry.Value && x.editor.Store.holdsSecret(entry.Value) {
			continue
		}
		m := mark{Value: strings.Clone(text[start:end]), Category: category}
		for _, words := range nearby.Of(text, start, end).ToRecord() {
			m.Surroundings = append(m.Surroundings, words.Key(x.hasher, m.Value))
		}
		x.pending.Marks = append(x.pending.Marks, m)
	}
}

// joins reports whether text is what stands between the parts of one value.
func joins(text string) bool {
	return len(text) <= 3 && !strings.ContainsFunc(text, func(r rune) bool { return r == '\n' || unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// noteAuthored notes the secrets that the model made up.
func (x *Exchange) noteAuthored(text string, edits []edit) {
	if x.editor.Redactor.Hide == nil {
		return
	}
	for _, f := range x.editor.Redactor.Hide.Find("", text) {
		next, _ := slices.BinarySearchFunc(edits, f.Start+1, func(e edit, end int) int { return e.End - end })
		if f.Category == detect.Secret && (next == len(edits) || edits[next].Start >= f.End) {
			x.pending.Authored = append(x.pending.Authored, authoredKey(x.hasher, text[f.Start:f.End]))
		}
	}
}

// Recorder notes one text of the answer as it is released, so that any start of
// it is known again. Its methods work on nil, which records nothing.
type Recorder struct {
	x      *Exchange
	number int
	given  strings.Builder
	edits  []edit
	marked int // how many of them need no more marks before the end

	prefix  *keyed.Hasher // nil if only the whole is recorded
	trimmed int           // white space at the start, or -1 until something else comes
	hashed  int           // how much of given is in prefix
}

// NewRecorder starts on a text. With prefixes set, a start of it is known again too.
func (x *Exchange) NewRecorder(prefixes bool) *Recorder {
	if !x.kept {
		return nil
	}
	x.texts++
	r := &Recorder{x: x, number: x.texts, trimmed: -1}
	if prefixes {
		r.prefix = keyed.NewHasher(x.editor.Store.Key)
		r.prefix.Start("answer")
	}
	return r
}

// Write takes the next piece as the model wrote it, and the changes made to it.
func (r *Recorder) Write(written string, changes []redact.Change) {
	if r == nil {
		return
	}
	copied := 0
	for _, change := range changes {
		if change.Effect == redact.Watched {
			continue
		}
		r.add(written[copied:change.Start])
		copied = change.End
		start := r.given.Len()
		if r.given.WriteString(change.Text); change.Effect == redact.Restored {
			r.edits = append(r.edits, edit{start, r.given.Len(), written[change.Start:change.End], r.x.valueLabel(change.Label)})
			r.checkpoint(r.given.Len(), &r.edits[len(r.edits)-1])
			r.x.urgent = true
		}
	}
	r.add(written[copied:])
	if r.prefix != nil && r.marked < len(r.edits) {
		r.markSoFar()
	}
}

// markSoFar notes the words around the latest values before the text ends, since
// the sidecar may be killed first. It goes on until a value has two, or its line ends.
func (r *Recorder) markSoFar() {
	text := r.given.String()
	r.x.markRestored(text, r.edits[r.marked:])
	r.x.urgent = true
	for r.marked < len(r.edits) && nearby.Settled(text, r.edits[r.marked].Start, r.edits[r.marked].End) {
		r.marked++
	}
}

func (r *Recorder) add(text string) {
	r.given.WriteString(text)
	for r.prefix != nil && r.given.Len()-r.hashed >= checkpointEvery {
		r.checkpoint(r.hashed+checkpointEvery, nil)
	}
}

// checkpoint records the text up to a length.
func (r *Recorder) checkpoint(length int, last *edit) {
	if r.prefix == nil || length <= r.hashed {
		return
	}
	text := r.given.String()[r.hashed:length]
	if r.hashed = length; r.trimmed < 0 {
		if text = strings.TrimLeft(text, space); text == "" {
			return
		}
		r.trimmed = length - len(text)
	}
	r.prefix.Write(text)
	point := checkpoint{Text: r.number, Length: length - r.trimmed, Key: r.prefix.Sum()}
	if last != nil {
		point.Edit = new(last.before(r.trimmed))
	}
	r.x.pending.Checkpoints = append(r.x.pending.Checkpoints, point)
}

// Close records the whole text, however it ended.
func (r *Recorder) Close() {
	if r != nil {
		r.checkpoint(len(strings.TrimRight(r.given.String(), space)), nil)
		r.x.record(r.given.String(), r.edits)
	}
}
