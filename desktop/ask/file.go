package ask

import (
	"context"

	"tunic/core/attach/picture"
	"tunic/core/guard"
	"tunic/desktop/trace"
)

// ForFile asks whether one file may pass unchecked.
func (ask Func) ForFile(ctx context.Context, file guard.FileQuestion) bool {
	q := Question{
		Title:       "Send this file unchecked?",
		Explanation: "Tunic cannot hide anything in it. If you send it, the provider gets all of it, on this turn and on later ones.",
		Warning:     "This file cannot be redacted: " + file.Problem + ".",
		Facts:       []Fact{{"Kind", file.Format}, {"Size", trace.Size(file.Size)}},
		Choices:     []string{"Do not send it", "Send this file"},
	}
	if file.Name != "" {
		q.Facts = append([]Fact{{"Name", file.Name}}, q.Facts...)
	}
	if file.NeedsOCR {
		q.Warning += " " + picture.InstallHint()
	}
	return ask(ctx, q) != Refused
}
