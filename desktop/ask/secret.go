package ask

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/release"
)

// Func puts a question to the user, as Queue.Ask does.
type Func func(context.Context, Question) int

// maxSecretFacts keeps the lines of a long key from crowding out the call.
const maxSecretFacts = 3

// ForSecrets asks whether a call that a model made for client may have its secrets.
func (ask Func) ForSecrets(ctx context.Context, client string, call release.Question) release.Decision {
	q := Question{
		Title:       "Give a secret to this call?",
		Explanation: "The model has not seen the secret. If you allow the call, it gets the real value, and can send it on or show it to the model.",
		Facts:       []Fact{{"Tool", call.Tool}, {"Called in", client}},
		Text:        readable(call.Covered),
		Choices:     []string{"Withhold", "Allow once", "Allow in this conversation"},
	}
	if call.Signalled {
		q.Warning = "A tool's result or a file in this conversation holds text that gives the model orders. Make sure that you asked for this."
	}
	for i, secret := range call.Secrets {
		if i == maxSecretFacts {
			q.Facts = append(q.Facts, Fact{"Other secrets", fmt.Sprint(len(call.Secrets) - i)})
			break
		}
		q.Facts = append(q.Facts, Fact{strings.Trim(secret.Label, "[]"), "found in " + cmp.Or(secret.Where, "an earlier turn")})
	}
	return []release.Decision{release.Withhold, release.AllowOnce, release.AllowConversation}[ask(ctx, q)]
}

// readable sets out an object of arguments one to a line, with its strings decoded.
func readable(arguments string) string {
	doc, err := jsontree.Parse([]byte(arguments))
	if err != nil || doc.Root().Kind() != jsontree.Object {
		return arguments
	}
	var lines []string
	for name, value := range doc.Root().Members() {
		text := value.Raw()
		if value.Kind() == jsontree.String {
			text = value.Text()
		}
		// Indented, a value's later lines cannot pass for other arguments.
		lines = append(lines, strings.ReplaceAll(name.Text()+": "+text, "\n", "\n    "))
	}
	return strings.Join(lines, "\n")
}
