package guard

import (
	"tunic/core/conversation"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/redact"
)

// padHandle is how each of a Pad's texts names the conversation of those before it.
const padHandle = "tunic-scratchpad-conversation-0001"

// Pad labels texts that the user carries to a model by hand, and restores what
// they bring back. All its texts are one conversation, so a label keeps its value
// however text and policy change. It is not safe for concurrent use.
type Pad struct {
	store  *conversation.Store
	record *conversation.Exchange
}

// NewPad returns a Pad that keeps its labels in memory.
func NewPad() *Pad { return &Pad{store: conversation.NewStore(conversation.StoreOptions{})} }

// Hide returns what config's policy makes of text.
func (p *Pad) Hide(config Config, text string) (markup.Passage, error) {
	config.Store = p.store
	g, err := New(config, nil)
	if err != nil {
		return markup.Passage{}, err
	}
	request := onlyMessage(text)
	if p.record != nil {
		request.Stored = padHandle
	}
	record, results, err := g.editor.Edit(request)
	if err != nil {
		return markup.Passage{}, err
	}
	record.RecordHandle(padHandle)
	if err := record.Flush(true); err != nil {
		return markup.Passage{}, err
	}
	p.record = record
	return messagePassage(request, results, config.Policy.Input), nil
}

// Restore puts the values back into an answer, and lists the labels that stand for none.
func (p *Pad) Restore(text string) (restored markup.Passage, unknown []string) {
	if p.record == nil {
		return markup.Passage{Before: text, After: text}, nil
	}
	answer := p.record.Answer()
	before, changes := answer.Stream(redact.Reading{}).Write(text, true)
	restored = markup.NewPassage(before, 0, changes, privacy.Rules{}, markup.AsItIs)
	restored.Role = string(dialect.Assistant)
	return restored, answer.Unrestored
}
