package guard

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tunic/core/privacy"
	"tunic/test/attachments"
)

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s\nlacks %s", got, part)
		}
	}
}

func hidingAcme(policy privacy.Policy) privacy.Policy {
	policy.Always = []string{"acme"}
	return policy
}

func TestAToolsOutputIsScannedWhenItIsAnObject(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.post(responses, `{"input":[{"type":"function_call_output","output":{"id":"4111111111111111","card":4111111111111111}}]}`)
	if strings.Contains(r.sent, "4111") || strings.Count(r.sent, `"[CREDIT_CARD_`) != 2 {
		t.Error(r.sent)
	}
}

func TestAValidatedNameGoesOutValidAndComesBack(t *testing.T) {
	const tools = `{"tools":[{"name":"f","input_schema":{"properties":{"%[1]s":{}},"required":["%[1]s"]}}],"messages":[{"role":"user","content":"hi"}%s]}`
	const call = `{"role":"assistant","content":[{"type":"tool_use","id":"toolu_0123456789","name":"f","input":{"%s":1}}]}`
	r := newRig(t, hidingAcme(privacy.SidecarPolicy()))
	r.answer = fmt.Sprintf(call, "TERM_1")
	equal(t, r.post(messages, fmt.Sprintf(tools, "acme-id", "")), fmt.Sprintf(call, "acme-id"))
	equal(t, r.sent, fmt.Sprintf(tools, "TERM_1", ""))
	r.post(messages, fmt.Sprintf(tools, "acme-id", ","+fmt.Sprintf(call, "acme-id")))
	equal(t, r.sent, fmt.Sprintf(tools, "TERM_1", ","+fmt.Sprintf(call, "TERM_1")))

	const server, used = `{"tools":[{"type":"mcp","server_label":"%s"}],"input":[{"role":"user","content":"hi"}%s]}`, `{"type":"mcp_call","id":"mcp_0123456789","server_label":"%s"}`
	r.answer = `{"output":[` + fmt.Sprintf(used, "TERM_1") + `]}`
	wantIn(t, r.post(responses, fmt.Sprintf(server, "acme-wiki", "")), fmt.Sprintf(used, "acme-wiki"))
	r.post(responses, fmt.Sprintf(server, "acme-wiki", ","+fmt.Sprintf(used, "acme-wiki")))
	equal(t, r.sent, fmt.Sprintf(server, "TERM_1", ","+fmt.Sprintf(used, "TERM_1")))
}

func TestAValidatedNameThatWouldNotComeBackStopsTheRequest(t *testing.T) {
	masking := privacy.SidecarPolicy()
	masking.Mode, masking.Restore = privacy.Mask, false
	for _, c := range []struct {
		policy privacy.Policy
		name   string
	}{{privacy.GatewayPolicy(), "acme-id"}, {masking, "acme-id"}, {privacy.SidecarPolicy(), "ghp_" + "k3Jd8sLq2Vn5Xz7Bc1Mf9Rt4Wy6Hp0Ae2UgD"}} {
		r := newRig(t, hidingAcme(c.policy))
		for range 2 { // the second comes from the cache
			got := r.post(chat, `{"tools":[{"function":{"parameters":{"properties":{"`+c.name+`":{}}}}}]}`)
			if wantIn(t, got, "hidden_name", "tools[0].function.parameters"); r.calls > 0 || strings.Contains(got, c.name) {
				t.Errorf("got %s after %d calls", got, r.calls)
			}
		}
	}
}

func TestAURLToFetchGoesOutWholeOrNotAtAll(t *testing.T) {
	const signed = "https://files.s3.amazonaws.com/a.png?X-Amz-Credential=AKIA" + "Q3EGRV7XK2M4PZ5T%2F20270102&X-Amz-Signature=9f3c1b7e5a2d48c6b0e1f7a39d5c82b4"
	for _, c := range []struct{ path, body string }{
		{chat, `{"messages":[{"content":[{"type":"image_url","image_url":{"url":"§"}}]}]}`},
		{responses, `{"input":[{"type":"function_call_output","output":[{"type":"input_file","file_url":"§"}]}]}`},
		{chat, `{"messages":[{"content":[{"type":"document_url","document_url":"§"}]}]}`},
		{responses, `{"tools":[{"type":"mcp","server_url":"§"}]}`},
		{messages, `{"messages":[{"content":[{"type":"image","source":{"type":"url","url":"§"}}]}]}`},
		{"/v1beta/models/m:generateContent", `{"contents":[{"parts":[{"file_data":{"file_uri":"§"}}]}]}`},
	} {
		r := newRig(t, privacy.SidecarPolicy())
		got := r.post(c.path, strings.Replace(c.body, "§", signed, 1))
		if wantIn(t, got, "hidden_url", "SECRET"); r.calls > 0 || strings.Contains(got, "AKIA") {
			t.Errorf("got %s after %d calls", got, r.calls)
		}
		plain := strings.Replace(c.body, "§", "https://example.com/a.png", 1)
		r.post(c.path, plain)
		equal(t, r.sent, plain)
	}
	equal(t, strings.Contains(newRig(t, privacy.SidecarPolicy()).say("see " + signed)[0], "[SECRET_1]"), true) // in prose it is only text
}

func TestCitationsOfADocumentCountInTheToolsCopy(t *testing.T) {
	const value, label = "a.long.address@corp.io", "[EMAIL_1]"
	citation := func(value string) string {
		start := utf8.RuneCountInString("Für " + value + ". ")
		return fmt.Sprintf(`{"type":"char_location","cited_text":"见 %s.","document_index":1,"start_char_index":%d,"end_char_index":%d}`, value, start, start+len(value)+3)
	}
	answer := func(value string) string {
		return `{"role":"assistant","content":[{"type":"text","text":"So.","citations":[` + citation(value) + `,{"document_index":0,"start_char_index":30}]}]}`
	}
	request := func(value, history string) string {
		return `{"messages":[{"role":"user","content":[{"type":"document","source":{"type":"text","data":"none"}},` +
			`{"type":"document","source":{"type":"text","data":"F\u00fcr ` + value + `. 见 ` + value + `."}}]}` + history + `]}`
	}
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = answer(label)
	equal(t, r.post(messages, request(value, "")), answer(value))
	r.post(messages, request(value, ","+answer(value)))
	equal(t, r.sent, request(label, ","+answer(label)))
	r.answer = stream(`{"type":"content_block_delta","index":0,"delta":{"type":"citations_delta","citation":`+citation(label)+`}}`, `{"type":"message_stop"}`)
	wantIn(t, r.post(messages, request(value, "")), citation(value))
}

func TestGeminisCitationsCountBytes(t *testing.T) {
	answer := func(value string) string {
		start := len("Für " + value + " ")
		positions := fmt.Sprintf(`{"startIndex":%d,"endIndex":%d}`, start, start+len("见"))
		return `{"candidates":[{"content":{"parts":[{"text":"Für ` + value + ` 见"}]},"finishReason":"STOP",` +
			`"groundingMetadata":{"groundingSupports":[{"segment":` + positions + `}]},"citationMetadata":{"citationSources":[` + positions + `]}}]}`
	}
	const request = `{"contents":[{"parts":[{"text":"a.long.address@corp.io"}]}]}`
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = answer("[EMAIL_1]")
	equal(t, r.post("/v1beta/models/m:generateContent", request), answer("a.long.address@corp.io"))
	r.answer = stream(r.answer)
	equal(t, r.post("/v1beta/models/m:streamGenerateContent?alt=sse", request), stream(answer("a.long.address@corp.io")))
}

func TestCompatibleServersSignedThinkingIsNeverRewritten(t *testing.T) {
	const thought = "[EMAIL_1] or bo@corp.io"
	mistral := func(text, signature string) string {
		return `{"content":[{"type":"thinking","thinking":[{"type":"text","text":"` + text + `"}],"signature":"` + signature + `"}]}`
	}
	openRouter := func(text, signature string) string {
		return `{"reasoning_details":[{"type":"reasoning.text","text":"` + text + `","signature":"` + signature + `"}]}`
	}
	for _, policy := range []privacy.Policy{privacy.SidecarPolicy(), privacy.GatewayPolicy()} {
		r := newRig(t, policy)
		for _, message := range []func(text, signature string) string{mistral, openRouter} {
			r.answer = `{"choices":[{"message":` + message(thought, "c2ln") + `}]}`
			equal(t, r.post(chat, chatOf("ada@corp.io")), r.answer)
			r.answer = stream(`{"choices":[{"delta":`+message(thought, "")+`}]}`, `{"choices":[{"delta":`+message("", "c2ln")+`}]}`, finished)
			var texts string
			for _, piece := range strings.Split(r.post(chat, chatOf("ada@corp.io")), `"text":"`)[1:] {
				texts += piece[:strings.IndexByte(piece, '"')]
			}
			equal(t, texts, thought)
			r.post(chat, `{"messages":[`+message(thought, "c2ln")+`]}`)
			wantIn(t, r.sent, thought)
		}
	}
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = stream(`{"type":"response.reasoning_text.delta","delta":"[EMAIL_1]."}`, `{"type":"response.reasoning_text.done","text":"[EMAIL_1]."}`,
		`{"type":"response.completed","response":{"output":[{"type":"reasoning","content":[{"type":"reasoning_text","text":"[EMAIL_1]."}],"signature":"c2ln"}]}}`)
	equal(t, r.post(responses, `{"input":"ada@corp.io"}`), r.answer)
}

func TestALabelThatStartsInAListOfPartsIsRestored(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = stream(`{"choices":[{"delta":{"content":[{"type":"thinking","thinking":[]},{"type":"text","text":"To [EM"}]}}]}`, contentDelta("AIL_1]."), finished)
	wantIn(t, r.post(chat, chatOf("ada@corp.io")), `"text":"To "`, `"content":"ada@corp.io."`)
}

func TestAnUnknownFieldOfAnEventIsLeftOut(t *testing.T) {
	r := newRig(t, privacy.GatewayPolicy())
	r.answer = "x-trace: ada@corp.io\n\nevent: a\r\nx-n: 1\r\n" + stream(contentDelta("hi"), finished)
	got := r.post(chat, "{}")
	if wantIn(t, got, "event: a\n"); joined(t, got) != "hi" || strings.Contains(got, "x-") || r.outcome.Fault != nil {
		t.Errorf("got %q", got)
	}
}

func TestAnErrorThatStandsBareInAStreamReachesTheTool(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = stream(`{"candidates":[{}]}`) + "{\n  \"error\": {\n    \"code\": 503\n  }\n}\n"
	equal(t, r.post("/v1beta/models/m:streamGenerateContent?alt=sse", "{}"), stream(`{"candidates":[{}]}`, `{"error":{"code":503}}`))
}

func TestGeminisEventsAllEndAlike(t *testing.T) {
	event := func(text string) string { return `{"candidates":[{"content":{"parts":[{"text":"` + text + `"}]}}]}` }
	const last = `{"candidates":[{"finishReason":"STOP"}]}`
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = strings.ReplaceAll(": comment\n\n"+stream(event("to "), event("[EMAIL_1] "), last), "\n", "\r\n")
	equal(t, r.post("/v1beta/models/m:streamGenerateContent?alt=sse", `{"contents":"a@corp.io"}`), stream(event("to "), event("a@corp.io "), last))
}

func TestAThreadAndACompactedHistoryCarryTheirLabelsOn(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = `{"id":"msg_1"}`
	r.post(messages, `{"thread":{"type":"create"},"messages":[{"role":"user","content":"a@corp.io"}]}`)
	r.answer = `{"text":"[EMAIL_1] [EMAIL_2]"}`
	equal(t, r.post(messages, `{"thread":{"type":"continue","previous_message_id":"msg_1"},"messages":[{"role":"user","content":"b@corp.io"}]}`), `{"text":"a@corp.io b@corp.io"}`)

	const compacted = `[{"type":"message","role":"user","content":[{"type":"input_text","text":"%s"}]},{"type":"compaction","encrypted_content":"c2VhbGVk"}]`
	r.answer = `{"output":` + fmt.Sprintf(compacted, "[EMAIL_2]") + `}`
	equal(t, r.post(responses+"/compact", `{"input":[{"role":"user","content":"a@corp.io"},{"role":"user","content":"b@corp.io"}]}`), `{"output":`+fmt.Sprintf(compacted, "b@corp.io")+`}`)
	r.answer = `{"text":"[EMAIL_1] [EMAIL_2]"}`
	next := `{"input":` + fmt.Sprintf(compacted, "b@corp.io") + `}`
	equal(t, r.post(responses, next), `{"text":"a@corp.io b@corp.io"}`)
	r.post(responses+"/input_tokens", next)
	equal(t, r.sent, `{"input":`+fmt.Sprintf(compacted, "[EMAIL_2]")+`}`)
}

func TestCitationsOfAPDFCountItsPages(t *testing.T) {
	pdf := base64.StdEncoding.EncodeToString(attachments.PDF(attachments.Page("First, ada@corp.io."), attachments.Page("The fee is due."), attachments.Page("Last.")))
	request := func(history string) string {
		return `{"messages":[{"role":"user","content":[{"type":"document","citations":{"enabled":true},` +
			`"source":{"type":"base64","media_type":"application/pdf","data":"` + pdf + `"}}]}` + history + `]}`
	}
	const answer = `{"role":"assistant","content":[{"type":"text","text":"So.","citations":[{"cited_text":"The fee is due.","document_index":0,%s}]}]}`
	r := newRig(t, privacy.SidecarPolicy())
	r.post(messages, request(""))
	start := strings.Index(gjson.Get(r.sent, "messages.0.content.0.source.data").Str, "The fee")
	r.answer = fmt.Sprintf(answer, fmt.Sprintf(`"type":"char_location","start_char_index":%d,"end_char_index":%d`, start, start+len("The fee is due.")))
	got := r.post(messages, request(""))
	equal(t, got, fmt.Sprintf(answer, `"type":"page_location","start_page_number":2,"end_page_number":3`))
	r.post(messages, request(","+got))
	wantIn(t, r.sent, r.answer)
}

func TestAThreadTakesNoDocumentWhoseCitationsWouldGoAstray(t *testing.T) {
	const request = `{"thread":%s,"messages":[{"role":"user","content":[{"type":"document","citations":{"enabled":%t},"source":{"type":"text","data":"%s"}}]}]}`
	for _, thread := range []string{`{"type":"create"}`, `{"type":"continue","previous_message_id":"msg_1"}`} {
		r := newRig(t, privacy.SidecarPolicy())
		wantIn(t, r.post(messages, fmt.Sprintf(request, thread, true, "ada@corp.io")), "stored_citations")
		r.post(messages, fmt.Sprintf(request, thread, false, "ada@corp.io"))
		r.post(messages, fmt.Sprintf(request, thread, true, "nothing to hide"))
		equal(t, r.calls, 2)
	}
}
