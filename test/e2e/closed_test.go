package e2e

import (
	"net/http"
	"strings"
	"testing"

	"tunic/core/privacy"
	"tunic/server/mock"
	"tunic/test/rig"
)

func TestAnUnknownRouteIsRefused(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, route := range []mock.API{"/v1/files", "/v1/audio/speech", "/v1/responses/resp_1/cancel", "/v1/messages/batches", "/v1/models/../files", "/"} {
		answer := path.Post(t, route, chatPrompt.Say(rig.Personal).Body())
		if answer.Status != http.StatusNotFound && answer.Status != http.StatusBadRequest {
			t.Errorf("%s: %s", route, answer)
		}
		answer.WantFault(t, "sidecar")
	}
	wantNothingForwarded(t, path.Provider)
}

func TestABodyThatCannotBeReadIsRefusedWithoutBeingQuoted(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, api := range rig.Generating {
		whole := rig.Prompt{API: api}.Say(rig.Personal).Body()
		for _, body := range []string{"", rig.Personal, whole[:len(whole)-1], whole + rig.Email, "[" + whole + "]", rig.Quote(rig.Personal)} {
			answer := path.Post(t, api, body)
			answer.WantRefusal(t, http.StatusBadRequest, "sidecar")
			rig.WantNone(t, "the error", answer.Raw(), rig.Topic, rig.Email)
		}
	}
	wantNothingForwarded(t, path.Provider)
}

func TestTokenIDsAreRefused(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, ids := range []string{"[9906,1917]", "[[9906],[1917]]", `["text",[1917]]`} {
		path.Post(t, mock.Completions, `{"model":"mock-ok","prompt":`+ids+"}").WantRefusal(t, http.StatusBadRequest, "sidecar")
		path.Post(t, mock.Embeddings, `{"model":"mock-ok","input":`+ids+"}").WantRefusal(t, http.StatusBadRequest, "sidecar")
	}
	wantNothingForwarded(t, path.Provider)
}

func TestABlockedPromptGoesNowhere(t *testing.T) {
	path := startPath(t, rig.Options{Policy: func(p *privacy.Policy) { p.Input.Default = privacy.Block }})
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		answer := path.Ask(t, p.Say(rig.Personal))
		answer.WantRefusal(t, http.StatusBadRequest, "sidecar")
		wantWithin(t, "the error", answer.Error, "EMAIL")
		rig.WantNone(t, "the error", answer.Raw(), rig.Planted...)
	})
	wantNothingForwarded(t, path.Provider)
}

func TestAStreamWithNoContentTypeIsStillRestored(t *testing.T) {
	path := startPath(t, providerIs(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		_, _ = w.Write([]byte(chatDelta("[EMA") + chatDelta("IL_1]") + chatEnd))
	}))
	path.Ask(t, chatStreamPrompt.Say(rig.Email)).WantText(t, rig.Email)
}

func TestToolInputThatIsNotJSONIsRestoredAndScanned(t *testing.T) {
	path := startPath(t, rig.Options{Script: func(r mock.Request) mock.Reply {
		return mock.Reply{Calls: []mock.Call{{Name: "run", Arguments: "mail " + r.Prompt + " <notes", Custom: r.API == mock.Responses}}}
	}})
	rig.Each(t, []mock.API{mock.Chat, mock.Responses}, func(t *testing.T, p rig.Prompt) {
		if got, want := path.Ask(t, p.Say(rig.Email)).Arguments(), "mail "+rig.Email+" <notes"; got != want {
			t.Errorf("the tool got %q, want %q", got, want)
		}
	})
	forwarded(t, path, mock.Chat, `{"model":"m","messages":[{"role":"assistant","tool_calls":[{"function":{"arguments":"{\"to\": \"`+rig.Email+`"}}]}]}`)
	rig.WantNone(t, "the provider", path.Provider.Everything(), rig.Email)
}

func TestAnEventThatCannotBeReadEndsTheStreamInAnError(t *testing.T) {
	path := startPath(t, providerStreams(chatDelta("so far"), `data: {"choices":[{"delta":{"content":"unread`+"\n\n", chatEnd))
	answer := path.Ask(t, chatStreamPrompt.Say(rig.Email))
	answer.WantFault(t, "provider")
	rig.WantNone(t, "the tool", answer.Raw(), "unread\n")
}

func TestTheTraceShowsExactlyWhatLeft(t *testing.T) {
	path := startPath(t, rig.Options{})
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		path.Ask(t, p.Say(rig.Personal)).WantText(t, rig.Personal)
		trace, received := path.LastTrace(t), path.Provider.Last(t)
		// The exit adds this, after the request has left.
		got := strings.NewReplacer(`"store":false,`, "", `,"store":false`, "").Replace(string(received.Body))
		if sent := string(trace.SentBody()); sent != got && sent != string(received.Body) {
			t.Errorf("the trace shows\n%s\nand the provider got\n%s", sent, received.Body)
		}
		for _, passage := range trace.Prompt() {
			if passage.Before == rig.Personal && passage.After == received.Prompt && len(passage.Marks) == len(rig.Planted) {
				return
			}
		}
		t.Errorf("no passage shows the prompt before and after: %+v", trace.Prompt())
	})
}

func TestStoredObjectsAndRemoteURLsAreRefusedAtTheExit(t *testing.T) {
	path := startPath(t, rig.Options{})
	for members, api := range map[string]mock.API{
		`"input":"hi","previous_response_id":"resp_1"`: mock.Responses,
		`"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"https://pictures.example/a.png"}}]}]`:       mock.Chat,
		`"messages":[{"role":"user","content":[{"type":"image","source":{"type":"url","url":"https://pictures.example/a.png"}}]}]`: mock.Messages,
	} {
		path.Post(t, api, `{"model":"mock-ok",`+members+"}").WantRefusal(t, http.StatusBadRequest, "exit")
	}
	wantNothingForwarded(t, path.Provider)
	wantWithin(t, "the provider's copy", forwarded(t, path, mock.Responses, `{"model":"mock-ok","input":"hi","store":true}`), `"store":false`)
}
