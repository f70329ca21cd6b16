package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
	"tunic/test/rig"
)

// turnWriter makes the turns of one conversation. Its values recur, show up
// bare before and after their telling context, and mix with look-alike labels.
type turnWriter struct {
	*rand.Rand
	conversation int
}

func (w turnWriter) text() string {
	var parts []string
	for range 1 + w.IntN(5) {
		n := w.IntN(3)
		secret := fmt.Sprintf("vK%d-plum-Orbit-%d", w.conversation, n)
		phrases := []string{
			fmt.Sprintf("mail user%d.c%d@corp.example.com", n, w.conversation),
			fmt.Sprintf("call 138%04d%04d", w.conversation, n),
			"DB_PASSWORD=" + secret, "then " + secret + " again",
			fmt.Sprintf("[EMAIL_%d]", n+1), fmt.Sprintf(`\[SECRET\_%d\]`, n+1),
			"card " + rig.Card, `{"note":"a \"quoted\" word"}`, "plain 🍊 words", "[", "Dear Rosalind Okonkwo,",
		}
		parts = append(parts, phrases[w.IntN(len(phrases))])
	}
	return strings.Join(parts, "\n")
}

// round is what a tool adds to its history after an answer: the answer, perhaps
// a tool call with its result, and the user's next words.
func (w turnWriter) round(api mock.API, answer, next string) string {
	turns := `{"role":"assistant","content":` + rig.Quote(answer) + "},"
	if w.IntN(2) == 0 {
		input, result := `{"text":`+rig.Quote(w.text())+"}", rig.Quote(w.text())
		turns += map[mock.API]string{
			mock.Chat: `{"role":"assistant","tool_calls":[{"id":"call_1","type":"function","function":{"name":"f","arguments":` + rig.Quote(input) +
				`}}]},{"role":"tool","tool_call_id":"call_1","content":` + result + "},",
			mock.Responses: `{"type":"function_call","call_id":"call_1","name":"f","arguments":` + rig.Quote(input) +
				`},{"type":"function_call_output","call_id":"call_1","output":` + result + "},",
			mock.Messages: `{"role":"assistant","content":[{"type":"tool_use","id":"toolu_1","name":"f","input":` + input +
				`}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":` + result + "}]},",
		}[api]
	}
	return "," + turns + `{"role":"user","content":` + rig.Quote(next) + "}"
}

// Prompt caches and signed thinking depend on this.
func TestHistoryReachesTheProviderWithTheSameBytesAcrossSidecarRestarts(t *testing.T) {
	t.Parallel()
	const conversations, rounds = 30, 8
	provider := rig.NewProvider(nil)
	d := rig.Deploy(t, rig.Plan{Provider: provider})
	type conversation struct {
		turnWriter
		api                 mock.API
		body, prompt, shown string
	}
	var all []*conversation
	for i := range conversations {
		c := &conversation{turnWriter: turnWriter{rand.New(rand.NewPCG(1, uint64(i))), i}, api: rig.Conversing[i%3]}
		c.prompt = c.text()
		c.body = strings.TrimSuffix(rig.Prompt{API: c.api, Stream: i%5 == 0}.Say(c.prompt).Body(), "]}")
		all = append(all, c)
	}
	for round := range rounds {
		if round%3 == 2 {
			d.Sidecar.Kill()
			d.Sidecar.Start(t)
		}
		for _, c := range all {
			d.Post(t, c.api, c.body+"]}").WantText(t, c.prompt)
			body := provider.Last(t).Body
			history := gjson.GetBytes(body, "messages").Raw + gjson.GetBytes(body, "input").Raw
			if !strings.HasPrefix(history, c.shown) {
				t.Fatalf("conversation %d, round %d: the provider had\n%s\nand now has\n%s", c.conversation, round, c.shown, history)
			}
			answer := c.prompt
			c.prompt, c.shown = c.text(), strings.TrimSuffix(history, "]")
			c.body += c.round(c.api, answer, c.prompt)
		}
	}
	rig.WantNone(t, "the provider", provider.Everything(), "@corp.example.com", "call 138", "DB_PASSWORD=vK", rig.Card)
}

func TestLabelsSurviveCompactionAndNeverComeBackAsAnotherValue(t *testing.T) {
	const block = `{"type":"compaction","id":"cmp_1","encrypted_content":"` + mock.Signature + `"}`
	compacting := providerIs(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"output":[` + block + `,{"type":"message","content":[{"type":"output_text","text":"[EMAIL_1]"}]}]}`))
	})
	path := startPath(t, compacting)
	path.Ask(t, rig.Prompt{API: mock.Responses}.Say(rig.Email)).WantText(t, rig.Email)

	const compacted = `{"model":"m","input":[` + block + `,{"role":"user","content":"` + rig.Email2 + `"}]}`
	path.Post(t, mock.Responses, compacted).WantText(t, rig.Email)
	restarted := rig.Start(t, compacting)
	restarted.Post(t, mock.Responses, compacted).WantText(t, "[EMAIL_1]")
	if sent := restarted.LastTrace(t).SentBody(); !regexp.MustCompile(`\[EMAIL_\d+001\]`).Match(sent) {
		t.Errorf("after a restart the numbers do not start from a new thousand: %s", sent)
	}
}
