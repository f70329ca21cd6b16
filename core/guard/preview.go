package guard

import (
	"tunic/core/base/jsontree"
	"tunic/core/conversation"
	"tunic/core/dialect"
)

// Preview shows what the policy would do to text as the only message of a
// request. Nothing is sent, and nothing is remembered. text need not be valid UTF-8.
func (g *Guard) Preview(text string) (Passage, error) {
	raw := jsontree.Escape(text)
	// A new Editor leaves no trace in the caches either.
	_, results, err := conversation.NewEditor(conversation.Options{Redactor: g.editor.Redactor}).Edit(&conversation.Request{
		Turns: []conversation.Turn{{Speaker: conversation.Prompt, Raw: raw, Read: func() conversation.Contents {
			return conversation.Contents{Texts: []conversation.Text{{End: len(raw)}}}
		}}},
	})
	if err != nil {
		return Passage{}, err
	}
	passage := newPassage(raw, 0, results[0].Changes, g.config.Policy.Input, jsontree.Unescape)
	passage.Role = string(dialect.User)
	return passage, nil
}
