package mock

import (
	"net/http"
	"strings"
	"time"
)

// Reply is an answer in no API's shape yet.
type Reply struct {
	Thinking string   // signed or encrypted reasoning, where the API has it
	Deltas   []string // the text, as a stream sends it
	Calls    []Call

	Status int           // if set, an error with the text as its message
	Wait   time.Duration // before the response's head
	Pace   time.Duration // before each streamed delta
	Break  Break
}

// Call is a tool call.
type Call struct {
	Name      string
	Arguments string // a JSON object, or free text if Custom
	Custom    bool   // a custom tool call of the Responses API
}

// Break is how a reply fails once its text is out, or half of an unstreamed body.
type Break int

// The breaks.
const (
	Reset Break = iota + 1 // the connection is cut
	Early                  // the body ends well, but without the API's end marker
	Stall                  // nothing more comes until the caller leaves
)

// Signature goes with every piece of Thinking. It holds look-alikes of a key
// and a card number, which a guard must leave alone.
const Signature = "EqQBCkgIARABGAIiQL/AKIAQ3EGRV7XK2M4PZ5T/4111111111111111+c2lnbmVkIGJ5IHRoZSBtb2Nr"

// The models. Any other name is answered as ModelText is.
const (
	ModelText      = "mock-text"      // echoes the prompt exactly
	ModelOK        = "mock-ok"        // says "ok"
	ModelTool      = "mock-tool"      // calls the first tool with {"text": prompt}; then echoes its result
	ModelJSON      = "mock-json"      // says {"text": prompt}
	ModelThinking  = "mock-thinking"  // echoes in signed thinking, then in text
	ModelPII       = "mock-pii"       // says a phone number and an address of its own, split across deltas
	ModelSlow      = "mock-slow"      // echoes, then counts to 200, at ten deltas a second
	ModelError     = "mock-error"     // 500
	ModelBusy      = "mock-busy"      // 429 with Retry-After
	ModelBroken    = "mock-broken"    // echoes, then cuts the connection
	ModelStall     = "mock-stall"     // echoes, then falls silent
	ModelEmbedding = "mock-embedding" // for Embeddings, where every name gives the same vectors
)

// Models lists the models' names.
func Models() []string {
	return []string{ModelText, ModelOK, ModelTool, ModelJSON, ModelThinking, ModelPII, ModelSlow,
		ModelError, ModelBusy, ModelBroken, ModelStall, ModelEmbedding}
}

// Answer is the reply of the model that r names.
func Answer(r Request) Reply {
	echo := Say(r.Prompt)
	switch r.Model {
	case ModelOK:
		return Say("ok")
	case ModelTool:
		if r.toolAnswered {
			return Say(r.Results[len(r.Results)-1])
		}
		name := "echo"
		if len(r.Tools) > 0 {
			name = r.Tools[0]
		}
		return Reply{Calls: []Call{{Name: name, Arguments: jsonf(`{"text":%s}`, r.Prompt)}}}
	case ModelJSON:
		return Say(jsonf(`{"text":%s}`, r.Prompt))
	case ModelThinking:
		echo.Thinking = r.Prompt
	case ModelPII:
		return Reply{Deltas: []string{"The contact's phone is 138", "1234", "5678, email a", "lice@corp.example.com for the record."}}
	case ModelSlow:
		for n := 1; n <= 200; n++ {
			echo.Deltas = append(echo.Deltas, " "+itoa(n))
		}
		echo.Pace = 100 * time.Millisecond
	case ModelError:
		return Reply{Status: http.StatusInternalServerError, Deltas: []string{"the mock failed, as asked"}}
	case ModelBusy:
		return Reply{Status: http.StatusTooManyRequests, Deltas: []string{"the mock is busy, as asked"}}
	case ModelBroken:
		echo.Break = Reset
	case ModelStall:
		echo.Break = Stall
	}
	return echo
}

// Say returns a Reply of text.
func Say(text string) Reply { return Reply{Deltas: split(text)} }

// split cuts text between characters into pieces shorter than any label, so
// that each label spans events. A long text goes in about maxDeltas pieces.
func split(text string) []string {
	const tokenBytes, maxDeltas = 4, 1000
	size := max(tokenBytes, len(text)/maxDeltas)
	var pieces []string
	start := 0
	for i := range text {
		if i-start >= size {
			pieces = append(pieces, text[start:i])
			start = i
		}
	}
	if start < len(text) {
		pieces = append(pieces, text[start:])
	}
	return pieces
}

func (r Reply) text() string { return strings.Join(r.Deltas, "") }
