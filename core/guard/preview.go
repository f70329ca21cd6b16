package guard

import (
	"tunic/core/base/jsontree"
	"tunic/core/conversation"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/privacy"
)

// Preview shows what the policy would do to text as the only message of a
// request. Nothing is sent, and nothing is remembered. text need not be valid UTF-8.
func (g *Guard) Preview(text string) (markup.Passage, error) {
	request := onlyMessage(text)
	// A new Editor leaves no trace in the caches either.
	_, results, err := conversation.NewEditor(conversation.Options{Redactor: g.editor.Redactor}).Edit(request)
	if err != nil {
		return markup.Passage{}, err
	}
	return messagePassage(request, results, g.config.Policy.Input), nil
}

func onlyMessage(text string) *conversation.Request {
	raw := jsontree.Escape(text)
	return &conversation.Request{
		Turns: []conversation.Turn{{Speaker: conversation.Prompt, Raw: raw, Read: func() conversation.Contents {
			return conversation.Contents{Texts: []conversation.Text{{End: len(raw)}}}
		}}},
	}
}

func messagePassage(request *conversation.Request, results []conversation.TurnResult, rules privacy.Rules) markup.Passage {
	passage := markup.NewPassage(request.Turns[0].Raw, 0, markup.SortByPlace(results[0].Changes), rules, jsontree.Unescape)
	passage.Role = string(dialect.User)
	return passage
}
