package ask

import (
	"context"

	"tunic/core/markup"
	"tunic/desktop/trace"
)

// Revised is the answer to a question with Passages when the user has changed
// what is hidden. It has no button, and lets nothing out.
const Revised = -1

// ForReview asks whether passages that client wrote may leave. It returns Refused,
// Revised, or else the user has agreed.
func (ask Func) ForReview(ctx context.Context, client, peer string, passages []markup.Passage) int {
	q := Question{
		Title:       "Send this message?",
		Explanation: "Nothing has left yet. Select anything that Tunic missed, and hide it.",
		Facts:       []Fact{{"From", client}, {"Through", peer}},
		Choices:     []string{"Cancel", "Send"},
	}
	for _, p := range passages {
		q.Passages = append(q.Passages, trace.Cover(p))
	}
	return ask(ctx, q)
}
