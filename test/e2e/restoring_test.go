package e2e

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/core/privacy"
	"tunic/server/mock"
	"tunic/test/rig"
)

func TestALabelIsRestoredWhereverTheStreamSplitsIt(t *testing.T) {
	const said, arguments = "to [EMAIL_1]", `{"to":"[EMAIL_1]"}`
	path := startPath(t, rig.Options{Script: func(r mock.Request) mock.Reply {
		at, _ := strconv.Atoi(r.Model)
		return mock.Reply{Deltas: []string{said[:at], said[at:]}, Calls: []mock.Call{{Name: "send", Arguments: strings.Repeat(" ", at%4) + arguments}}}
	}})
	for _, api := range rig.Generating {
		for at := range len(said) {
			answer := path.Ask(t, rig.Prompt{API: api, Model: strconv.Itoa(at), Stream: true}.Say(rig.Email))
			answer.WantText(t, "to "+rig.Email)
			if got := gjson.Get(answer.Arguments(), "to").Str; api != mock.Completions && got != rig.Email {
				t.Errorf("%s, split %d: the tool got %s", api, at, answer.Arguments())
			}
		}
	}
}

func TestEachChoiceAndToolCallKeepsItsOwnHeldText(t *testing.T) {
	delta := func(choice, members string) string {
		return `data: {"choices":[{"index":` + choice + `,"delta":{` + members + `}}]}` + "\n\n"
	}
	call := func(index, piece string) string {
		return delta("0", `"tool_calls":[{"index":`+index+`,"function":{"arguments":`+rig.Quote(piece)+`}}]`)
	}
	path := startPath(t, providerStreams(
		delta("0", `"content":"[EMA"`), delta("1", `"content":"[EMAIL_"`), call("0", `{"to":"[E`), call("1", `{"to":"[EMAIL`),
		delta("1", `"content":"2]"`), call("0", `MAIL_2]"}`), delta("0", `"content":"IL_1]"`), call("1", `_1]"}`),
		`data: {"choices":[{"index":1,"delta":{},"finish_reason":"stop"}]}`+"\n\n", chatEnd))
	got := map[string]string{}
	for _, event := range path.Ask(t, chatStreamPrompt.Say(rig.Email+" and "+rig.Email2)).Events {
		for _, choice := range gjson.Get(event, "choices").Array() {
			got["choice "+choice.Get("index").Raw] += choice.Get("delta.content").Str
			for _, call := range choice.Get("delta.tool_calls").Array() {
				got["call "+call.Get("index").Raw] += call.Get("function.arguments").Str
			}
		}
	}
	for channel, want := range map[string]string{
		"choice 0": rig.Email, "choice 1": rig.Email2, "call 0": `{"to":"` + rig.Email2 + `"}`, "call 1": `{"to":"` + rig.Email + `"}`,
	} {
		if got[channel] != want {
			t.Errorf("%s is %q, want %q", channel, got[channel], want)
		}
	}
}

func TestHeldTextIsFlushedBeforeTheEndMarker(t *testing.T) {
	const unfinished = "it ends in [EMAIL_"
	path := startPath(t, modelSays(unfinished))
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) { path.Ask(t, p.Say(rig.Email)).WantText(t, unfinished) })
}

func TestTextArrivesWhileTheModelIsStillWriting(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, api := range rig.Generating {
		const text = "Dear " + rig.Email + ", here is all of it"
		path.Open(t, rig.Prompt{API: api, Model: mock.ModelStall, Stream: true}.Say(text+" [EMA")).Await(t, text)
	}
}

func TestValuesComeBackInTextAndToolCallsOfEveryAPI(t *testing.T) {
	path := startPath(t, withSecretsInCalls)
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		path.Ask(t, p.Say(rig.Personal)).WantText(t, rig.Personal)
		if p.API != mock.Completions {
			wantPersonalJSON(t, "the tool call", path.Ask(t, p.With(mock.ModelTool).Say(rig.Personal)).Arguments())
		}
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), rig.Planted...)
}

func TestARestoredValueIsEscapedInsideJSON(t *testing.T) {
	const term = `Project "Blue" \ Heron`
	const pem = "-----BEGIN PRIVATE" + " KEY-----\nMC4CAQAwBQYDK2VwBCIEIFhlcm9uIGlzIG5vdCBhIHJlYWwga2V5IGF0IGFsbA\n-----END PRIVATE KEY-----"
	const text = term + " uses\n" + pem + "\n"
	path := startPath(t, rig.Options{Policy: func(p *privacy.Policy) { p.Always, p.SecretsInCalls = []string{term}, privacy.AllowSecrets }})
	format := map[mock.API]string{
		mock.Chat:      `{"response_format":{"type":"json_object"},`,
		mock.Responses: `{"text":{"format":{"type":"json_object"}},`,
		mock.Messages:  `{"output_config":{"format":{"type":"json_schema","schema":{"type":"object"}}},`,
	}
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		p = p.Say(text)
		path.Ask(t, p).WantText(t, text)
		for what, got := range map[string]string{
			"tool call":         path.Ask(t, p.With(mock.ModelTool)).Arguments(),
			"structured output": path.Post(t, p.API, format[p.API]+p.With(mock.ModelJSON).Body()[1:]).Text(),
		} {
			if !gjson.Valid(got) || gjson.Get(got, "text").Str != text {
				t.Errorf("the %s is %s", what, got)
			}
		}
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), "Heron", "MC4CAQ")
}

func TestAllFiveCopiesOfResponsesTextAreRestored(t *testing.T) {
	path := startPath(t, rig.Options{})
	answer := path.Ask(t, rig.Prompt{API: mock.Responses, Stream: true}.Say(rig.Personal))
	answer.WantText(t, rig.Personal)
	events := "[" + strings.Join(answer.Events, ",") + "]"
	for kind, field := range map[string]string{
		"output_text.done": "text", "content_part.done": "part.text",
		"output_item.done": "item.content.0.text", "completed": "response.output.0.content.0.text",
	} {
		wantPersonal(t, kind, gjson.Get(events, `#(type=="response.`+kind+`").`+field).Str)
	}
}

func TestAnEscapedOrPercentEncodedLabelIsRestored(t *testing.T) {
	path := startPath(t, modelSays(`\[EMAIL\_1\] or [EMAIL\_1] or mailto:%5BEMAIL_1%5D`))
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		got := strings.ReplaceAll(path.Ask(t, p.Say(rig.Email)).Text(), "%40", "@")
		if want := rig.Email + " or " + rig.Email + " or mailto:" + rig.Email; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestOneValueHasOneLabel(t *testing.T) {
	path := startPath(t, withoutNote)
	p := chatPrompt.Say(rig.Email + " " + rig.Email2).Say("noted " + rig.Email2).Say(rig.Email2 + " " + rig.Email)
	want := chatPrompt.Say("[EMAIL_1] [EMAIL_2]").Say("noted [EMAIL_2]").Say("[EMAIL_2] [EMAIL_1]").Body()
	wantWithin(t, "the provider's copy", forwarded(t, path, p.API, p.Body()), want[strings.Index(want, `"messages"`):len(want)-1])
}

func TestLabelsAreNumberedInReadingOrderWhateverTheOrderOfKeys(t *testing.T) {
	path := startPath(t, withoutNote)
	got := forwarded(t, path, mock.Messages, `{"messages":[{"role":"user","content":"c@corp.example.com"}],"system":"b@corp.example.com",
		"tools":[{"name":"send","description":"a@corp.example.com"}],"model":"mock-ok","max_tokens":9}`)
	wantWithin(t, "the provider's copy", got, `"description":"[EMAIL_1]"`, `"system":"[EMAIL_2]"`, `"content":"[EMAIL_3]"`)
}

func TestALabelThatTheModelInventedIsLeftAndCounted(t *testing.T) {
	path := startPath(t, modelSays("[EMAIL_1] and [EMAIL_7]"))
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		path.Ask(t, p.Say(rig.Email)).WantText(t, rig.Email+" and [EMAIL_7]")
		if trace := path.LastTrace(t); trace.Restored != 1 || !slices.Equal(trace.Unrestored, []string{"[EMAIL_7]"}) {
			t.Errorf("the trace has %d restored and %q unrestored", trace.Restored, trace.Unrestored)
		}
	})
}

func TestALabelNeverComesBackAsAnotherConversationsValue(t *testing.T) {
	path := startPath(t, modelSays("[EMAIL_1]"))
	path.Ask(t, chatPrompt.Say(rig.Email)).WantText(t, rig.Email)
	path.Ask(t, chatPrompt.Say(rig.Email2)).WantText(t, rig.Email2)
	path.Ask(t, chatPrompt.Say("no address here")).WantText(t, "[EMAIL_1]")
}

func TestASecretRestoredIntoAToolCallIsMarkedInTheTrace(t *testing.T) {
	path := startPath(t, withSecretsInCalls)
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		for value, want := range map[string]int{rig.Secret: 1, rig.Email: 0} {
			wantWithin(t, "the tool call", path.Ask(t, p.With(mock.ModelTool).Say("use "+value)).Arguments(), value)
			if marks := path.LastTrace(t).Calls; len(marks) != want {
				t.Errorf("for %s the trace marks %q", value, marks)
			}
		}
	})
}

func TestTextThatLooksLikeALabelComesBackAsItWas(t *testing.T) {
	path := startPath(t, rig.Options{})
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		for _, text := range []string{
			"[EMAIL_1] is not " + rig.Email,
			rig.Email + " is not [EMAIL_1], [EMAIL_2] or " + rig.Email2,
			rig.Email + ` is not \[EMAIL\_1\] or %5BEMAIL_1%5D`,
			"[[" + rig.Email + "]] [EMAIL_" + rig.Email2 + "]",
		} {
			path.Ask(t, p.Say(text)).WantText(t, text)
		}
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), rig.Email, rig.Email2)
}

func TestTwoGuardsInARowRestoreEverything(t *testing.T) {
	inner := startPath(t, rig.Options{})
	outer := rig.Start(t, rig.Options{
		// The outer guard lets cards through, for the inner one to hide.
		Policy:   func(p *privacy.Policy) { p.Never = []string{rig.Card, rig.Email2} },
		Provider: func(http.Handler) http.Handler { return inner.AsProvider() },
	})
	const text = rig.Email2 + " " + rig.Personal
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) { outer.Ask(t, p.Say(text)).WantText(t, text) })
	rig.WantNone(t, "the provider", inner.Provider.Everything(), append([]string{rig.Email2}, rig.Planted...)...)
}

func TestTheModelsOwnValuesPassByDefaultAndAreRedactedOnRequest(t *testing.T) {
	path := startPath(t, rig.Options{})
	redacting := rig.Start(t, rig.Options{Policy: func(p *privacy.Policy) { p.Output.Default = privacy.Redact }})
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		p = p.With(mock.ModelPII).Say("Who is the contact?")
		path.Ask(t, p).WantText(t, "The contact's phone is 13812345678, email alice@corp.example.com for the record.")
		if found := path.LastTrace(t).Found; found["EMAIL"] != 1 || found["CN_PHONE"] != 1 {
			t.Errorf("the trace reports %v", found)
		}
		answer := redacting.Ask(t, p)
		answer.WantText(t, "The contact's phone is [CN_PHONE_1], email [EMAIL_1] for the record.")
		rig.WantNone(t, "the tool", answer.Raw(), "13812345678", "alice@")
	})
}
