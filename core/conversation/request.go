package conversation

import (
	"strings"

	"tunic/core/base/keyed"
	"tunic/core/base/lru"
	"tunic/core/redact"
)

// Request is a request as turns of texts.
type Request struct {
	Turns []Turn // in reading order
	// Scope keeps tenants' cached work apart, so that the time a request takes
	// tells one tenant nothing of another's prompts.
	Scope string
	// Stored is the id of earlier turns that only the provider holds.
	Stored string
	// Compacted is set if some turn of the model's stands for earlier ones.
	Compacted bool
	// Unanswered is set if the request gets no answer that a later one could
	// hold, so that it starts no conversation.
	Unanswered bool
	// Embedding is set if each turn stands alone, and a value needs the same
	// stand-in in every request.
	Embedding bool
	// Scanned, if set, is told the number of findings before they are labelled,
	// and may refuse them.
	Scanned func(findings int) error
	// AddNote, if set, adds the note on labels beside a turn or, given
	// SystemPrompt, to that. It reports whether there was a place.
	AddNote func(turn int) bool
}

// SystemPrompt is the place for a note that is no turn's.
const SystemPrompt = -1

// Speaker is whose a turn is.
type Speaker uint8

// The speakers.
const (
	Nobody Speaker = iota // a field outside the conversation
	Setup                 // the system prompt, or the tools
	Prompt                // the user, or a tool
	Model
)

// Turn is a part of a request that is redacted as one.
type Turn struct {
	Speaker Speaker
	// Name and Raw decide what Read returns. It is called only for a turn that is new.
	Name, Raw string
	Read      func() Contents
}

// Contents is what a turn holds.
type Contents struct {
	Texts   []Text
	Handles []Handle
	// Where describes the turn to the user, as in "a tool's result".
	Where string
	// Remarks come back in the result. They are cached, and must hold no content.
	Remarks []Remark
}

// Text is a range of a turn's Raw.
type Text struct {
	Start, End int
	Key        string
	Form       redact.Form
}

// Handle is an id or a signature that the provider issued.
type Handle struct {
	Text string
	// Sealed is set if it stands for text that Tunic cannot read or change, in
	// which labels may stand.
	Sealed bool
}

// Remark is something that the reader of a turn noticed in it.
type Remark struct {
	What, Where string
	Signal      bool // it is an injection signal
}

// outline is what follows from a turn's bytes alone. An agent's long history
// costs one hash a turn.
type outline struct {
	texts   []textOutline
	handles []handleOutline
	where   string
	remarks []Remark
	content digest // does not depend on the shape of the JSON around its texts
	name    digest // holds while a tool's result is cleared
}

type textOutline struct {
	Text
	local lru.Key
	key   digest
	units []unitOutline // in a turn of the model's
}

type unitOutline struct {
	key    digest
	length int
}

type handleOutline struct {
	key    digest
	sealed bool
	length int
}

func (o *outline) size() int {
	size := 160 + 48*len(o.handles) + 96*len(o.remarks)
	for _, t := range o.texts {
		size += 96 + len(t.Key) + 24*len(t.units)
	}
	return size
}

func (t *textOutline) in(turn *Turn) redact.Text {
	return redact.Text{Key: t.Key, Raw: turn.Raw[t.Start:t.End], Form: t.Form}
}

func (p *pass) outlineOf(turn *Turn) *outline {
	key := p.scope.With(turn.Name+string(rune(turn.Speaker)), turn.Raw)
	if cached, found := p.outlines.Get(key); found {
		return cached
	}
	contents := turn.Read()
	o := &outline{texts: make([]textOutline, len(contents.Texts)), where: contents.Where, remarks: contents.Remarks}
	for i, text := range contents.Texts {
		text.Key = strings.Clone(text.Key)
		o.texts[i] = textOutline{Text: text, local: p.scope.With(text.Key+string(rune(text.Form)), turn.Raw[text.Start:text.End])}
	}
	for _, handle := range contents.Handles {
		o.handles = append(o.handles, p.outlineHandle(handle))
	}
	if p.Store != nil {
		p.addDigests(o, turn)
	}
	p.outlines.Put(key, o, o.size())
	return o
}

func (p *pass) outlineHandle(handle Handle) handleOutline {
	h := handleOutline{sealed: handle.Sealed, length: len(handle.Text)}
	if p.Store != nil {
		h.key = handleKey(p.hasher, handle.Text)
	}
	return h
}

func handleKey(h *keyed.Hasher, handle string) digest { return h.Of(handle, "handle") }

// unitKey leaves out the white space at a text's ends, which clients trim.
func unitKey(h *keyed.Hasher, text string) digest { return h.Of(strings.Trim(text, space), "answer") }

func (p *pass) addDigests(o *outline, turn *Turn) {
	// The id of its call tells a tool's result from another with the same text.
	owner := []byte{byte(turn.Speaker)}
	for _, handle := range o.handles {
		if !handle.sealed && turn.Speaker == Prompt {
			owner = append(owner, handle.key[:]...)
			break
		}
	}
	all := owner[:len(owner):len(owner)]
	for i := range o.texts {
		t := &o.texts[i]
		text := t.in(turn)
		t.key = p.hasher.Of(text.Raw, string(owner), t.Key, string(rune(t.Form)))
		all = append(all, t.key[:]...)
		if turn.Speaker == Model {
			for _, unit := range text.Units() {
				t.units = append(t.units, unitOutline{unitKey(p.hasher, unit.Text), len(unit.Text)})
			}
		}
	}
	o.content = p.hasher.Of(string(all))
	if o.name = o.content; len(owner) > 1 {
		o.name = p.hasher.Of(string(owner))
	}
}
