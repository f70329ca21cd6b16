package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"

	"tunic/server/mock"
	"tunic/test/rig"
)

func TestUnknownFieldsRolesAndBetasAreCarried(t *testing.T) {
	path := startPath(t, rig.Options{})
	const body = `{"model":"mock-ok","max_tokens":9,"novel":{"a":[1]},"messages":[{"role":"system","content":"x"},{"role":"oracle","content":[{"type":"novel"}]}]}`
	headers := map[string]string{"Anthropic-Beta": "known-2025-01-01,unheard-of-2031-01-01", "Anthropic-Version": "2026-10-21"}
	r := path.Request(t.Context(), mock.Messages+"?beta=true", body)
	for name, value := range headers {
		r.Header.Set(name, value)
	}
	rig.Do(t, r).WantText(t, "ok")
	got := path.Provider.Last(t)
	if string(got.Body) != body || got.Query != "beta=true" {
		t.Errorf("the provider got ?%s and %s", got.Query, got.Body)
	}
	for name, value := range headers {
		if got.Header.Get(name) != value {
			t.Errorf("%s is %q, want %q", name, got.Header.Get(name), value)
		}
	}
}

func TestUnknownEventsAreCarried(t *testing.T) {
	const novel = "event: novel\ndata: {\"type\":\"novel\",\"z\":1.0,\"a\":\"text\"}\n\n"
	path := startPath(t, providerStreams(novel, "event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n"))
	answer := path.Ask(t, rig.Prompt{API: mock.Messages, Stream: true}.Say(rig.Email))
	answer.WantText(t, "")
	wantWithin(t, "the stream", answer.Raw(), novel)
}

func TestCountTokensIsRedactedLikeAMessage(t *testing.T) {
	path := startPath(t, rig.Options{})
	body := strings.ReplaceAll(everyPlace[mock.Messages], "§", rig.Email)
	asMessage := forwarded(t, path, mock.Messages, body)
	if got := forwarded(t, path, mock.CountTokens+"?beta=true", body); got != asMessage || path.Provider.Last(t).Query != "beta=true" {
		t.Errorf("the provider counted ?%s and %s", path.Provider.Last(t).Query, got)
	}
}

func TestEveryLineEndingIsUnderstoodEvenSplitBetweenReads(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"} {
		t.Run(name, func(t *testing.T) {
			stream := "\uFEFF" + strings.ReplaceAll(chatDelta("to [EMA")+chatDelta("IL_1]")+chatEnd, "\n", ending)
			path := rig.Start(t, providerStreams(strings.SplitAfter(stream, "\r")...))
			path.Ask(t, chatStreamPrompt.Say(rig.Email)).WantText(t, "to "+rig.Email)
		})
	}
}

func TestCommentsStayCommentsAndArriveAtOnce(t *testing.T) {
	proceed := make(chan struct{})
	path := startPath(t, providerIs(func(w http.ResponseWriter, r *http.Request) {
		sendPieces(w, ": still thinking\n\n")
		select {
		case <-proceed:
			sendPieces(w, chatDelta("[EMA"), ": more\n\n", chatDelta("IL_1]"), chatEnd)
		case <-r.Context().Done():
		}
	}))
	answer := path.Open(t, chatStreamPrompt.Say(rig.Email))
	if !answer.Next() || answer.Raw() != ": still thinking\n\n" {
		t.Fatalf("want the comment alone, with no filler; got %s", answer)
	}
	close(proceed)
	answer.Finish().WantText(t, rig.Email)

	client := openAIClient(path.Client)
	stream := client.Chat.Completions.NewStreaming(t.Context(), openai.ChatCompletionNewParams{
		Model: mock.ModelText, Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(rig.Email)}})
	defer stream.Close()
	var text strings.Builder
	for stream.Next() {
		text.WriteString(stream.Current().Choices[0].Delta.Content)
	}
	if stream.Err() != nil || text.String() != rig.Email {
		t.Errorf("the SDK read %q, %v", &text, stream.Err())
	}
}

func TestEventsWithoutTextOrChoicesAreKept(t *testing.T) {
	events := []string{
		`data: {"choices":[],"prompt_filter_results":[]}` + "\n\n",
		`data: {"choices":[{"index":0,"delta":{"content":""}}]}` + "\n\n",
		`data: {"choices":[{"index":0,"delta":{"content":null},"finish_reason":"stop"}],"usage":{"total_tokens":3}}` + "\n\n",
		`data: {"choices":null,"usage":{"total_tokens":3}}` + "\n\n",
		"data: [DONE]\n\n",
	}
	path := startPath(t, providerStreams(events...))
	if got, want := path.Ask(t, chatStreamPrompt.Say(rig.Email)).Raw(), strings.Join(events, ""); got != want {
		t.Errorf("the tool got\n%s\nwant\n%s", got, want)
	}
}

func TestAnEventOfSeveralMegabytesPasses(t *testing.T) {
	filler := strings.Repeat("word ", 3<<20/5)
	path := startPath(t, providerStreams(chatDelta(filler+"[EMAIL_1]"), chatEnd))
	path.Ask(t, chatStreamPrompt.Say(rig.Email)).WantText(t, filler+rig.Email)
}

func TestAnAnswerThatBreaksOffIsNeverACleanFinish(t *testing.T) {
	path := startPath(t, rig.Options{Script: func(r mock.Request) mock.Reply {
		return mock.Reply{Deltas: []string{"half of it"}, Break: map[string]mock.Break{"reset": mock.Reset, "early": mock.Early}[r.Model]}
	}})
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		for _, model := range []string{"reset", "early"} {
			marker := t.Name() + "/" + model
			answer := path.Ask(t, p.With(model).Say(rig.Email+" "+marker))
			answer.WantFault(t, "provider")
			rig.WantNone(t, "the tool", answer.Raw(), "[DONE]")
			if calls := path.Provider.Calls(marker); calls != 1 {
				t.Errorf("%s: the provider was called %d times", model, calls)
			}
		}
	})
}

func TestAProvidersErrorKeepsItsStatusBodyAndRetryHeaders(t *testing.T) {
	const body = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"},"novel":1.0}`
	path := startPath(t, providerIs(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "31")
		w.Header().Set("X-Should-Retry", "false")
		w.WriteHeader(529)
		_, _ = w.Write([]byte(body))
	}))
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		answer := path.Ask(t, p.Say(rig.Email))
		if answer.Status != 529 || answer.Raw() != body || answer.Header.Get("Retry-After") != "31" || answer.Header.Get("X-Should-Retry") != "false" {
			t.Errorf("got headers %v and %s", answer.Header, answer)
		}
	})
}

func TestTunicAddsNoRetries(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, model := range []string{mock.ModelError, mock.ModelBusy, mock.ModelBroken} {
		path.Ask(t, chatPrompt.With(model).Say("once"))
		if calls := path.Provider.Calls(model); calls != 1 {
			t.Errorf("%s was called %d times", model, calls)
		}
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	path := startPath(t, rig.Options{Provider: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "moved" {
				next.ServeHTTP(w, r)
			} else {
				http.Redirect(w, r, "http://"+r.Host+r.URL.Path+"?moved", http.StatusTemporaryRedirect)
			}
		})
	}})
	// A tool that followed it would send the prompt there unredacted.
	if answer := path.Ask(t, chatPrompt.Say(rig.Email)); answer.OK() || answer.Header.Get("Location") != "" {
		t.Errorf("got headers %v and %s", answer.Header, answer)
	}
	wantNothingForwarded(t, path.Provider)
}
