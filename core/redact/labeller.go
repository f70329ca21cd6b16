package redact

import (
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/release"
)

// leadLength is how much raw text before a value is read to see what it stands in.
const leadLength = 160

// Labeller turns the merged hits of one turn into changes.
type Labeller struct {
	*Redactor
	Table *Table
	// Where says where the turn's secrets were found, for the user to be told.
	Where string
	// InAnswer is set for a turn of the model's.
	InAnswer bool
	// StandIn, if set, names values in place of the Table's numbers.
	StandIn func(value string) string
}

func (h Hit) lookalike() Label { return Label{h.Category, int(h.label)} }

// Reserve notes a text's look-alikes. All of a turn's go first, so that as few of
// them as can be need a new name.
func (l *Labeller) Reserve(hits []Hit) {
	for _, h := range hits {
		if h.Source != Lookalike {
			continue
		}
		entry, uses := l.Table.Get(h.lookalike())
		switch {
		case l.InAnswer && !l.Restore:
			l.Table.Note(h.lookalike(), Answered)
		case h.written == exact, h.written == indexing && uses&Adjacent != 0:
			if entry == nil {
				l.Table.Note(h.lookalike(), Seen)
			}
		case entry == nil || !l.InAnswer:
			l.Table.Note(h.lookalike(), OwnWord)
		}
	}
}

// Changes returns what is to be done to a text, as ranges of its raw bytes.
func (l *Labeller) Changes(t *Text, hits []Hit) []Change {
	if len(hits) == 0 {
		return nil
	}
	changes := make([]Change, 0, len(hits))
	for _, h := range hits {
		change := Change{Start: int(h.Start), End: int(h.End), Category: h.Category, Rule: h.Rule}
		switch h.Source {
		case Observed:
			change.Effect = Watched
		case Lookalike:
			if change.Effect, change.Text = Renamed, l.rename(t, h); change.Text == "" {
				continue
			}
		default:
			change.Text = l.hide(t, h)
		}
		change.Label = unescape(change.Text, h.escapes+h.nested)
		if t.Form == Name || t.Form == Identifier {
			change.Text = unbracket.Replace(change.Text)
		}
		if h.number && change.Effect == Hidden {
			change.Text = h.Spell(change.Text)
		}
		changes = append(changes, change)
	}
	return changes
}

var unbracket = strings.NewReplacer("[", "", "]", "", "*", "_", "@", "_")

// rename returns the label for text that would otherwise be taken for an assigned one.
func (l *Labeller) rename(t *Text, h Hit) string {
	value, _ := h.Read(t.Raw)
	like := Entry{Label: h.lookalike(), Value: value, Kind: Renaming}
	entry, uses := l.Table.Get(h.lookalike())
	// With restoring off, a client has such a label from an answer of ours.
	ours := entry == nil || entry.Kind == Withheld || uses&Answered != 0
	if h.written > indexing || l.Table.find(like.key()) == nil && (ours || !restorable(h.written, uses, entry)) {
		return ""
	}
	return l.place(t, int(h.Start), like)
}

// restorable reports whether a label, written in some shape, can mean only its entry.
func restorable(written shape, uses Use, e *Entry) bool {
	switch written {
	case exact:
		return true
	case variable:
		return false
	case bare:
		return uses&OwnWord == 0 && e.Label.Category != detect.Secret
	}
	return uses&OwnWord == 0
}

// place returns the label that is to stand at an offset of a text.
func (l *Labeller) place(t *Text, at int, like Entry) string {
	entry := l.Table.Assign(like)
	if at == 0 || !inIdentifier(t.Raw[at-1]) || slashesBefore(t.Raw, at-1)%2 == 1 {
		return entry.Label.String()
	}
	if _, uses := l.Table.Get(entry.Label); uses&OwnWord != 0 && like.Kind == Hiding {
		like.Kind = Alias
		entry = l.Table.Assign(like)
	}
	l.Table.Note(entry.Label, Adjacent)
	return entry.Label.String()
}

// hide returns the raw text that stands in for a value.
func (l *Labeller) hide(t *Text, h Hit) string {
	value, _ := h.Read(t.Raw)
	switch {
	case l.Mask:
		return detect.Mask(h.Category, value)
	case l.StandIn != nil:
		return "[" + string(h.Category) + "_" + l.StandIn(value) + "]"
	}
	like := Entry{Label: Label{Category: h.Category}, Value: value, Number: h.number}
	if h.Category == detect.Secret {
		like.Where = l.Where
	}
	var lead string
	if l.Table.find(like.key()) == nil || strings.ContainsAny(value, "\r\n") {
		lead = unescape(t.Raw[max(int(h.Start)-leadLength, 0):h.Start], h.escapes+h.nested)
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		like.Source = release.SourceOf(lead)
		like.Number = like.Number || isNumber(value) && strings.HasSuffix(strings.TrimRight(lead, " "), `":`) // in JSON among other text
	}
	parts := []span{{0, len(value)}}
	if t.Form != Name && t.Form != Identifier && !h.number {
		parts = partsOf(h.Category, value, lead)
	}
	if parts[0] != (span{0, len(value)}) {
		like.Whole = wholeOf(value)
	}
	var text strings.Builder
	copied := int(h.Start)
	for _, part := range h.rawParts(t.Raw, parts) {
		var spelling string
		if like.Value, spelling = part.Read(t.Raw); spelling == like.Value {
			spelling = ""
		}
		like.Spelling = spelling
		text.WriteString(t.Raw[copied:part.Start])
		text.WriteString(l.place(t, int(part.Start), like))
		copied = int(part.End)
	}
	return text.String() + t.Raw[copied:h.End]
}

func isNumber(value string) bool { return jsontree.NumberLength(value) == len(value) }

// rawParts returns hits for ranges of h's value.
func (h Hit) rawParts(raw string, parts []span) []Hit {
	hits := make([]Hit, len(parts))
	for i, part := range parts {
		hits[i] = Hit{Start: int32(part.start), End: int32(part.end)}
	}
	for layer := h.escapes + h.nested; layer > 0; layer-- {
		hits = mapBack(hits, unescape(raw[h.Start:h.End], layer-1), layer > h.escapes)
	}
	return appendShifted(hits[:0], hits, int(h.Start))
}
