package guard

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/core/release"
)

// awkward is a value that needs escaping in JSON.
const awkward = `pa"ss\w0rd`

func awkwardPolicy() privacy.Policy {
	policy := privacy.SidecarPolicy()
	policy.Patterns = []detect.Pattern{{Name: "awkward", Regex: `pa"ss\\w0rd`, Category: detect.Secret}}
	policy.SecretsInCalls = privacy.AllowSecrets
	return policy
}

func TestLabelsComeBackAsModelsWriteThem(t *testing.T) {
	for says, want := range map[string]string{
		`\[EMAIL\_1\]`:         "a+b@corp.io",
		`[ EMAIL_1 ]`:          "a+b@corp.io",
		`?to=%5BEMAIL_1%5D`:    "?to=a%2Bb%40corp.io",
		`C:\Users\[EMAIL_1]\x`: `C:\Users\a+b@corp.io\x`,
		`[[EMAIL_1]] a[i] 5%`:  `[a+b@corp.io] a[i] 5%`,
		`[EMAIL_01] [EMAIL_`:   `[EMAIL_01] [EMAIL_`,
		`EMAIL_1, [email_1], [Email 1], 【EMAIL_1】, &#91;EMAIL_1&#93;, <EMAIL_1>`: strings.Repeat("a+b@corp.io, ", 5) + "a+b@corp.io",
		`[EMAIL_1](mailto:[EMAIL_1]) [EMAIL_1](work) f(EMAIL_1)`:                 `[a+b@corp.io](mailto:a+b@corp.io) a+b@corp.io(work) f(a+b@corp.io)`,
		`email_1, Email 1, a[email_1], {email_1}, MY_EMAIL_1, EMAIL_1s`:          `email_1, Email 1, a[email_1], {email_1}, MY_EMAIL_1, EMAIL_1s`,
		`EMAIL_1="[EMAIL_1]"; echo $EMAIL_1 ${EMAIL_1} EMAIL_1`:                  `EMAIL_1="a+b@corp.io"; echo $EMAIL_1 ${EMAIL_1} EMAIL_1`,
	} {
		equal(t, newRig(t, privacy.SidecarPolicy()).hear(says, "a+b@corp.io"), want)
	}
}

func TestInventedLabelsAndBareSecretsAreCounted(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.hear("[EMAIL_1] [EMAIL_9] [EMAIL_9] SECRET_1 a[MAX_1] MY_EMAIL_1", "a@corp.io password=hunter2xyz")
	equal(t, fmt.Sprint(r.outcome.Restored, r.outcome.Unrestored), "1 [[EMAIL_9] [SECRET_1]]")
}

func TestValuesAreEscapedInsideJSON(t *testing.T) {
	r := newRig(t, awkwardPolicy())
	r.answer = chatStream(argumentsDelta, `{"k":"\u00e9 [SEC`, `RET_1] \\[SECRET_1\\`, `]"}`)
	escaped := jsontree.Escape(awkward)
	equal(t, joined(t, r.post(chat, chatOf(awkward))), `{"k":"é `+escaped+" "+escaped+`"}`)
	equal(t, r.outcome.Checks().SecretsReleased, 1)

	r.answer = chatStream(contentDelta, `{"k":"[SECRET_1]"}`)
	structured := strings.Replace(chatOf(awkward), "{", `{"response_format":{"type":"json_schema"},`, 1)
	equal(t, joined(t, r.post(chat, structured)), `{"k":"`+escaped+`"}`)
	equal(t, len(r.outcome.Calls), 0)
}

func TestValuesAreEscapedInCodexsJavaScriptAndKeepTheirLabel(t *testing.T) {
	call := func(value string) string {
		return `{"type":"custom_tool_call","name":"exec","input":` + jsontree.Quote(`tools.save({text: "k=`+value+`"})`) + `}`
	}
	opening := `{"input":[{"content":` + jsontree.Quote(awkward) + `}`
	r := newRig(t, awkwardPolicy())
	r.answer = `{"output":[` + call("[SECRET_1]") + "]}"
	equal(t, r.post(responses, opening+"]}"), `{"output":[`+call(jsontree.Escape(awkward))+"]}")
	r.post(responses, opening+","+call(jsontree.Escape(awkward))+"]}")
	equal(t, r.sent, `{"input":[{"content":"[SECRET_1]"},`+call("[SECRET_1]")+"]}")
}

func TestEveryCopyOfCodexsJavaScriptIsEscapedAndAPatchIsNot(t *testing.T) {
	events := func(name, format, value string) string {
		input := jsontree.Quote(fmt.Sprintf(format, value))
		item := `"output_index":1,"item":{"type":"custom_tool_call","name":"` + name + `"`
		return stream(
			`{"type":"response.output_item.added",`+item+`}}`,
			`{"type":"response.custom_tool_call_input.delta","output_index":1,"delta":`+input+`}`,
			`{"type":"response.custom_tool_call_input.done","output_index":1,"input":`+input+`}`,
			`{"type":"response.output_item.done",`+item+`,"input":`+input+`}}`,
			`{"type":"response.completed"}`)
	}
	r := newRig(t, awkwardPolicy())
	for _, c := range []struct{ name, format, want string }{
		{"exec", `tools.save({text: "%s"})`, jsontree.Escape(awkward)},
		{"apply_patch", "*** Begin Patch\n*** Add File: notes.txt\n+%s\n*** End Patch", awkward},
	} {
		r.answer = events(c.name, c.format, "[SECRET_1]")
		equal(t, r.post(responses, `{"input":`+jsontree.Quote(awkward)+`}`), events(c.name, c.format, c.want))
	}
}

func TestAValueFromAJSONFileGoesBackInEitherSpelling(t *testing.T) {
	file := `{"k": ` + jsontree.Quote(awkward) + `}`
	equal(t, newRig(t, awkwardPolicy()).hear("It is [SECRET_1].\n{\"k\": \"[SECRET_1]\"}", file), "It is "+awkward+".\n"+file)
}

func TestTheGatewayRedactsAStream(t *testing.T) {
	r := newRig(t, privacy.GatewayPolicy())
	r.answer = chatStream(contentDelta, "The contact's phone is 138", "1234", "5678, email a", "lice@corp.example.com for the record.")
	equal(t, joined(t, r.post(chat, chatOf("hi"))), "The contact's phone is [CN_PHONE_1], email [EMAIL_1] for the record.")
	equal(t, fmt.Sprint(r.outcome.Output, r.outcome.CompletionTokens), "map[CN_PHONE:1 EMAIL:1] 20")

	r.answer = chatStream(argumentsDelta, `{"phone":1381234`, `5678,"to":"b\u0040`, `corp.io"}`)
	equal(t, joined(t, r.post(chat, chatOf("a@corp.io"))), `{"phone":"[CN_PHONE_1]","to":"[EMAIL_2]"}`)
}

func TestAnAPIsNameForItsTextIsNoCue(t *testing.T) {
	r := newRig(t, privacy.GatewayPolicy())
	r.answer = `{"choices":[{"text":"6781234"}],"phone":"6781234"}`
	equal(t, r.post("/v1/completions", "{}"), `{"choices":[{"text":"6781234"}],"phone":"[PHONE_1]"}`)
}

func TestABlockedAnswerShowsNoPartOfTheValue(t *testing.T) {
	policy := privacy.GatewayPolicy()
	policy.Output.Default = privacy.Block
	r := newRig(t, policy)
	for _, r.answer = range []string{chatStream(contentDelta, "It is 138", "12345678", " ok"), `{"text":"13812345678"}`} {
		got := r.post(chat, chatOf("hi"))
		if strings.Contains(got, "138") || strings.Contains(got, "[DONE]") || !strings.Contains(got, "answer_blocked") || !r.outcome.Blocked {
			t.Errorf("got %s", got)
		}
	}
}

func TestABlockedValueBlocksInsideALongerFinding(t *testing.T) {
	policy := privacy.SidecarPolicy()
	policy.Patterns = []detect.Pattern{{Name: "ticket", Regex: `ACME-\d{4}`, Category: "TICKET"}}
	policy.Input.Categories = map[detect.Category]privacy.Action{"TICKET": privacy.Block}
	for _, text := range []string{"Dear Maria Keller ACME-1234", "mail ACME-1234@corp.example.com"} {
		if got := newRig(t, policy).post(chat, chatOf(text)); !strings.Contains(got, "request_blocked") {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestThinkingIsRedactedUnlessItIsSigned(t *testing.T) {
	thinking := func(piece string) string {
		return `{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"` + piece + `"}}`
	}
	const signature = `{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"c2ln"}}`
	r := newRig(t, privacy.GatewayPolicy())
	for closing, want := range map[string]string{signature: "Call 13812345678 today.", `{"type":"ping"}`: "Call [CN_PHONE_1] today."} {
		r.answer = stream(thinking("Call 138"), thinking("12345678 to"), thinking("day."), closing,
			`{"type":"content_block_stop","index":0}`, `{"type":"message_stop"}`)
		var got string
		untilSigned, _, _ := strings.Cut(r.post(messages, "{}"), signature)
		for _, piece := range strings.Split(untilSigned, `"thinking":"`)[1:] {
			got += piece[:strings.IndexByte(piece, '"')]
		}
		equal(t, got, want)
	}
	r.answer = `{"content":[{"type":"thinking","thinking":"13812345678"},{"type":"thinking","thinking":"13812345678","signature":"c2ln"}]}`
	equal(t, r.post(messages, "{}"), strings.Replace(r.answer, "13812345678", "[CN_PHONE_1]", 1))
}

func TestAlertsDelayNothing(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = ": keep-alive\r\n\r\n" + chatStream(contentDelta, "Call 138", "12345678", " now")
	equal(t, r.post(chat, chatOf("hi")), r.answer)
	equal(t, r.outcome.Output[detect.CNPhone], 1)
	var shown string
	for _, piece := range r.pieces {
		shown += piece.After
	}
	equal(t, shown, "Call 13812345678 now")
}

func TestHeldTextGoesOutBeforeItsEnd(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = "event: content_block_delta\n" + stream(
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"[EMAIL_1] [EM"}}`,
		`{"type":"content_block_stop","index":1}`, `{"type":"message_stop"}`)
	equal(t, r.post(messages, chatOf("a@corp.io")), "event: content_block_delta\n"+stream(
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"a@corp.io "}}`)+
		"event: content_block_delta\n"+stream(
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"[EM"}}`,
		`{"type":"content_block_stop","index":1}`, `{"type":"message_stop"}`))
}

func TestEveryCopyOfResponsesTextIsRestoredAndReportedOnce(t *testing.T) {
	const at = `"output_index":0,"content_index":0`
	copies := func(first, second string) string {
		part := `{"type":"output_text","text":"` + first + second + `"}`
		item := `{"type":"message","content":[` + part + `]}`
		return stream(
			`{"type":"response.output_text.delta",`+at+`,"delta":"`+first+`"}`,
			`{"type":"response.output_text.delta",`+at+`,"delta":"`+second+`"}`,
			`{"type":"response.output_text.done",`+at+`,"text":"`+first+second+`"}`,
			`{"type":"response.content_part.done",`+at+`,"part":`+part+`}`,
			`{"type":"response.output_item.done","output_index":0,"item":`+item+`}`,
			`{"type":"response.completed","response":{"output":[`+item+`],"usage":{"input_tokens":9,"output_tokens":4}}}`)
	}
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = copies("To [EMA", "IL_1].")
	equal(t, r.post(responses, `{"input":"a@corp.io"}`), copies("To ", "a@corp.io."))
	var shown string
	for _, piece := range r.pieces {
		shown += piece.After
	}
	equal(t, shown, "To a@corp.io.")
	equal(t, fmt.Sprint(r.outcome.PromptTokens, r.outcome.CompletionTokens), "9 4")
}

func TestABrokenStreamEndsInAnError(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	for _, c := range []struct{ path, answer, want string }{
		{chat, stream(contentDelta("a")), `data: {"error":{"type":"api_error","message":"tunic provider: the stream ended`},
		{chat, stream(contentDelta("a"), `{"choices":[{"delta":{"content":"SECRET`, finished), "not valid JSON"},
		{chat, stream(contentDelta("a")) + "SECRET\n\n" + stream(finished), "not part of an event"},
		{chat, stream(contentDelta("a")) + `data: {"SECRET`, "stream_cut_short"},
		{messages, stream(`{"type":"message_start"}`), "event: error\n"},
		{responses, stream(`{"type":"response.created"}`), "event: response.failed\n"},
	} {
		r.answer = c.answer
		if got := r.post(c.path, "{}"); !strings.Contains(got, c.want) || strings.Contains(got, "SECRET") || r.outcome.Fault == nil {
			t.Errorf("%q gave %q", c.answer, got)
		}
	}
	for _, r.answer = range []string{stream(finished), stream(contentDelta("a")) + "data: [DONE]", stream(`{"error":{"message":"busy"}}`)} {
		if got := r.post(chat, "{}"); r.outcome.Fault != nil {
			t.Errorf("%q gave %q", r.answer, got)
		}
	}
}

func TestAProvidersErrorPassesAndItsNonsenseDoesNot(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer, r.status = "<html>busy</html>", http.StatusServiceUnavailable
	equal(t, r.post(chat, "{}"), r.answer)
	equal(t, r.outcome.Status, http.StatusServiceUnavailable)
	equal(t, r.outcome.CompletionTokens, 0)
	r.status = http.StatusOK
	if got := r.post(chat, "{}"); strings.Contains(got, "busy") || r.outcome.Status != http.StatusBadGateway {
		t.Errorf("got %d %s", r.outcome.Status, got)
	}
}

func TestTwoGuardsInARow(t *testing.T) {
	policy := privacy.GatewayPolicy()
	policy.Input.Default = privacy.Off
	gateway, sidecar := newRig(t, policy), newRig(t, privacy.SidecarPolicy())
	var err error
	if sidecar.guard, err = New(sidecar.guard.config, gateway.guard); err != nil {
		t.Fatal(err)
	}
	gateway.answer = `{"text":"new@corp.io and [EMAIL_1]"}`
	equal(t, sidecar.post(chat, chatOf("a@corp.io")), `{"text":"[EMAIL_2] and a@corp.io"}`)
}

func TestAValueStaysHiddenHoweverItCameBack(t *testing.T) {
	for _, c := range []struct{ prompt, says, part string }{
		{"My name is Ada Okonkwo.", "See /find?q=%5BPERSON_1%5D+%5BPERSON_2%5D", "Okonkwo"},
		{"the password is Tr0ub&dor#x9", "Use ?p=%5BSECRET_1%5D", "Tr0ub"},
		{`{"k": ` + jsontree.Quote(awkward) + `}`, `Write "[SECRET_1]" there`, "w0rd"},
		{`{"password": "Zk9\/q\u00e9Lm2x"}`, `Write "[SECRET_1]" there`, "Lm2x"},
	} {
		heard := newRig(t, awkwardPolicy()).hear(c.says, c.prompt)
		sent := newRig(t, awkwardPolicy()).say(c.prompt, heard)
		if !strings.Contains(heard, c.part) || strings.Contains(sent[1], c.part) {
			t.Errorf("%q went on as %q", heard, sent[1])
		}
	}
}

func TestTokenListsNeverSpellOutARedactedAnswer(t *testing.T) {
	const choice = `{"choices":[{"logprobs":{"content":[{"token":"1381"}]},"token_ids":[7],"finish_reason":"stop"}]}`
	for _, answer := range []string{choice, stream(choice)} {
		gateway, sidecar := newRig(t, privacy.GatewayPolicy()), newRig(t, privacy.SidecarPolicy())
		gateway.answer, sidecar.answer = answer, answer
		equal(t, gateway.post(chat, `{"n_probs":1}`), strings.NewReplacer(`{"content":[{"token":"1381"}]}`, "null", "7", "").Replace(answer))
		equal(t, sidecar.post(chat, `{"n_probs":1}`), answer)
	}
}

func TestAnEventWithTooManyChoicesIsRefused(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = stream(`{"choices":[` + strings.Repeat(`{"finish_reason":"stop"},`, maxChannels) + "{}]}")
	r.post(chat, "{}")
	equal(t, r.outcome.Fault, errTooManyChoices)
	r.answer = stream(`{"choices":[{"delta":{"tool_calls":[` + strings.Repeat(`{"arguments":"1"},`, maxChannels+1) + "{}]}}]}")
	r.post(chat, "{}")
	equal(t, r.outcome.Fault, errTooManyTexts)
}

func TestAGatewayKeepsASilentStreamAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events, provider := io.Pipe()
		go func() {
			time.Sleep(10*time.Minute + time.Second)
			fmt.Fprint(provider, stream(finished))
			provider.Close()
		}()
		r := newRig(t, privacy.GatewayPolicy())
		r.guard.config.Heartbeat, r.answer, r.body = true, stream(finished), events
		equal(t, r.post(chat, "{}"), strings.Repeat(": keep-alive\n\n", 40)+stream(finished))
	})
}

func TestARestoredNumberHasTheTypeThatItsToolAsksFor(t *testing.T) {
	const tools = `{"tools":[{"function":{"name":"save","parameters":{"properties":{"card":{"type":"integer"},"phone":{"type":"string"}}}}}],`
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = chatStream(argumentsDelta, `{"card":"[CREDIT_CARD_1]","phone":"[CN_PHONE_1]","other":"[CN_PHONE_1]"}`)
	got := joined(t, r.post(chat, tools+chatOf(`Card 4111111111111111, and {"mobile": 13812345678}`)[1:]))
	equal(t, got, `{"card":4111111111111111,"phone":"13812345678","other":13812345678}`)
}

func TestAStreamStaysAliveWhileItsCallIsHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, privacy.SidecarPolicy())
		r.ask = func(context.Context, release.Question) release.Decision {
			time.Sleep(time.Minute + time.Second)
			return release.AllowOnce
		}
		r.answer = stream(`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","name":"save","input":{}}}`,
			`{"type":"content_block_delta","index":0,"delta":{"partial_json":"{\"k\":\"[SECRET_1]\"}"}}`,
			`{"type":"content_block_stop","index":0}`, `{"type":"message_stop"}`)
		equal(t, r.post(messages, chatOf("password=hunter2xyz")),
			strings.Repeat("event: ping\n"+stream(`{"type":"ping"}`), 4)+strings.Replace(r.answer, "[SECRET_1]", "hunter2xyz", 1))
	})
}
