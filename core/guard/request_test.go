package guard

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/redact"
)

func TestWhatReachesTheProvider(t *testing.T) {
	for _, c := range []struct{ name, path, body, want string }{
		{"reading order beats key order", chat,
			`{"zz":"d@corp.io","messages":[{"content":"b@corp.io"},{"content":"c@corp.io b@corp.io"}],"n":1.50,"tools":[{"description":"a@corp.io"}]}`,
			`{"zz":"[EMAIL_4]","messages":[{"content":"[EMAIL_2]"},{"content":"[EMAIL_3] [EMAIL_2]"}],"n":1.50,"tools":[{"description":"[EMAIL_1]"}]}`},
		{"escapes hide nothing and stay", chat,
			`{"messages":[{"content":"\ud83d\ude00\u00e9\nada\u0040corp.io\/"}]}`,
			`{"messages":[{"content":"\ud83d\ude00\u00e9\n[EMAIL_1]\/"}]}`},
		{"arguments stay JSON", chat,
			`{"messages":[{"tool_calls":[{"id":"call_4111111111111111","function":{"arguments":"{\"to\":\"x\\nada\\u0040corp.io\",\"card\":4111111111111111,\"n\":7}"}}]}]}`,
			`{"messages":[{"tool_calls":[{"id":"call_4111111111111111","function":{"arguments":"{\"to\":\"x\\n[EMAIL_1]\",\"card\":\"[CREDIT_CARD_1]\",\"n\":7}"}}]}]}`},
		{"arguments that are not JSON", chat,
			`{"messages":[{"function_call":{"arguments":"mail ada@corp.io"}}]}`,
			`{"messages":[{"function_call":{"arguments":"mail [EMAIL_1]"}}]}`},
		{"JSON in a tool's result", responses,
			`{"input":[{"type":"function_call_output","output":"{\"out\":\"{\\\"a\\\":\\\"ada\\\\u0040corp.io\\\"}\",\"b\":\"bo@corp.io\"}"}]}`,
			`{"input":[{"type":"function_call_output","output":"{\"out\":\"{\\\"a\\\":\\\"[EMAIL_1]\\\"}\",\"b\":\"[EMAIL_2]\"}"}]}`},
		{"a tool's own names are no exception", messages,
			`{"messages":[{"content":[{"type":"tool_use","input":{"name":"4111111111111111","ada@corp.io":[13812345678]}}]}]}`,
			`{"messages":[{"content":[{"type":"tool_use","input":{"name":"[CREDIT_CARD_1]","[EMAIL_1]":["[CN_PHONE_1]"]}}]}]}`},
		{"nor are those of unknown fields", chat,
			`{"name":"4111111111111111","data":{"signature":"4111111111111111"}}`, `{"name":"[CREDIT_CARD_1]","data":{"signature":"[CREDIT_CARD_1]"}}`},
		{"signed thinking stays, unsigned is scanned", messages,
			`{"messages":[{"content":[{"type":"thinking","thinking":"a@corp.io","signature":"4111111111111111"},{"type":"thinking","thinking":"b@corp.io"}]}]}`,
			`{"messages":[{"content":[{"type":"thinking","thinking":"a@corp.io","signature":"4111111111111111"},{"type":"thinking","thinking":"[EMAIL_1]"}]}]}`},
		{"a text document is not media", messages,
			`{"messages":[{"content":[{"source":{"type":"text","data":"ada@corp.io"}}]}]}`,
			`{"messages":[{"content":[{"source":{"type":"text","data":"[EMAIL_1]"}}]}]}`},
		{"identity fields go", chat,
			`{"user":"u1","messages":[{"role":"user","name":"ada"},{"role":"user","name":"bo"},{"role":"user","name":"ada"}],"metadata":{"a":"x@corp.io"}}`,
			`{"messages":[{"role":"user","name":"user_1"},{"role":"user","name":"user_2"},{"role":"user","name":"user_1"}]}`},
		{"Codex's own ids go", responses,
			`{"input":[{"id":"msg_0198c0de-1234-7abc-8def-0123456789ab","role":"user"},{"id":"rs_68a1","type":"reasoning"}],"client_metadata":{}}`,
			`{"input":[{"role":"user"},{"id":"rs_68a1","type":"reasoning"}]}`},
		{"Claude Code's description of the machine", messages,
			`{"system":[{"text":"x-anthropic-billing-header: cc_version=1.1af;"},{"text":"s"}],"safeguards":[{"user_identity":"admin","git_state":{"branch":"main","origin":{"remote":"acme/merger","visibility":"unknown"}},"text_provenance":["0123456789abcdef0123456789abcdef"]}]}`,
			`{"system":[{"text":"s"}],"safeguards":[{"user_identity":"[USER_1]","git_state":{"branch":"main","origin":{"remote":"[HOST_1]","visibility":"unknown"}},"text_provenance":["00000000000000000000000000000001"]}]}`},
		{"a byte-order mark", chat, "\uFEFF{}\r\n", "{}\r\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newGatewayRig(t, privacy.SidecarPolicy())
			for range 2 { // the second comes from the cache
				r.post(c.path, c.body)
				equal(t, r.sent, c.want)
			}
		})
	}
}

func TestRefusalsNameTheCauseAndForwardNothing(t *testing.T) {
	policy := privacy.GatewayPolicy()
	policy.Input.Categories = map[detect.Category]privacy.Action{detect.CreditCard: privacy.Block}
	for _, c := range []struct{ path, body, want string }{
		{chat, `{"messages":[],"messages":["ada@corp.io"]}`, "duplicate key"},
		{chat, `{"messages":["ada\x40corp.io"]}`, "invalid escape"},
		{chat, `["ada@corp.io"]`, "not a JSON object"},
		{chat, `{"messages":["ada@corp.io 4111111111111111"]}`, "holds CREDIT_CARD, which the policy blocks"},
		{chat, `{"logprobs":true}`, "logprobs"},
		{"/v1/embeddings", `{"input":[[1,2]]}`, "token ids"},
		{"/v1/completions", `{"prompt":[1,2]}`, "token ids"},
		{"/v1/files", `{}`, "not carried"},
		{chat, chatOf(strings.Repeat("[HOST_1]", redact.MaxFindings+1)), "more than 500000"},
	} {
		r := newRig(t, policy)
		got := r.post(c.path, c.body)
		if !strings.Contains(got, c.want) || !strings.Contains(got, "tunic sidecar: ") || strings.Contains(got, "ada") || r.calls > 0 {
			t.Errorf("%.60s: got %s after %d calls, want %q", c.body, got, r.calls, c.want)
		}
	}
}

// ticketPolicy finds a value only where the word "ticket" stands before it.
func ticketPolicy() privacy.Policy {
	policy := privacy.SidecarPolicy()
	policy.Patterns = []detect.Pattern{{Name: "ticket", Regex: `\bQX\d{6}\b`, Category: "TICKET"}}
	return policy
}

func TestAValueIsHiddenFromItsTurnOnwardAndNotBefore(t *testing.T) {
	got := newRig(t, ticketPolicy()).say("file_QX123456", "in_QX123456 is QX123456", "old_QX123456")
	equal(t, strings.Join(got, "|"), "file_QX123456|in_[TICKET_1] is [TICKET_1]|old_[TICKET_1]")
}

func TestARestoredValueStaysHiddenInASummary(t *testing.T) {
	r := newRig(t, ticketPolicy())
	r.say("before_QX123456")
	equal(t, r.hear("see [TICKET_1]", "QX123456"), "see QX123456")
	equal(t, strings.Join(r.say("before_QX123456", "summary: see_QX123456"), "|"), "before_QX123456|summary: see_[TICKET_1]")
}

func TestLookalikes(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	turns := []string{"a@corp.io [EMAIL_1]", `[EMAIL_2] \[EMAIL_2\] [EMAIL_1]`}
	sent := strings.Join(r.say(turns...), "|")
	equal(t, sent, "[EMAIL_2] [EMAIL_1]|[EMAIL_3] [EMAIL_4] [EMAIL_1]")
	equal(t, r.hear(sent, turns...), strings.Join(turns, "|"))
}

func TestTheCacheKeyHoldsForOneConversationOnly(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	key := func(session, items string) string {
		r.post(responses, `{"prompt_cache_key":"`+session+`","input":[`+items+`]}`)
		var sent struct {
			Key string `json:"prompt_cache_key"`
		}
		decode(t, r.sent, &sent)
		return sent.Key
	}
	const opening = `{"role":"user","content":"mail a@corp.io"}`
	first := key("session-1", opening)
	equal(t, key("session-1", opening+`,{"type":"function_call"},{"role":"user","content":"more"}`), first)
	equal(t, key("session-2", strings.Replace(opening, "a@", "b@", 1)), first) // nothing of the hidden value
	if key("session-1", `{"role":"user","content":"other"}`) == first || strings.Contains(first, "session") {
		t.Errorf("key %q links conversations", first)
	}
}

func TestAStoredResponseCarriesItsLabelsOn(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = `{"id":"resp_1","object":"response"}`
	r.post(responses, `{"input":"a@corp.io"}`)
	r.answer = `{"text":"[EMAIL_1] [EMAIL_2]"}`
	equal(t, r.post(responses, `{"previous_response_id":"resp_1","input":"b@corp.io"}`), `{"text":"a@corp.io b@corp.io"}`)
}

func TestPassagesMarkWhatChanged(t *testing.T) {
	policy := privacy.SidecarPolicy()
	policy.Input.Categories = map[detect.Category]privacy.Action{detect.CNPhone: privacy.Alert}
	const text = "é\n\"ada@corp.io\" 电话13812345678"
	r := newRig(t, policy)
	r.say(text)
	preview, err := r.guard.Preview(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range []markup.Passage{r.request.Passages()[0], preview} {
		equal(t, p.Before, text)
		equal(t, p.After, "é\n\"[EMAIL_1]\" 电话13812345678")
		var marks []string
		for _, m := range p.Marks {
			marks = append(marks, fmt.Sprint(p.Before[m.Before.Start:m.Before.End], ">", p.After[m.After.Start:m.After.End], " ", m.Action))
		}
		if want := []string{"ada@corp.io>[EMAIL_1] redact", "13812345678>13812345678 alert"}; !slices.Equal(marks, want) {
			t.Errorf("got %q", marks)
		}
	}
	equal(t, r.request.Passages()[0].Where, "messages[0].content")
}

func TestAValueInTheModelsNameStaysOutOfRecords(t *testing.T) {
	r := newRig(t, privacy.GatewayPolicy())
	for model, want := range map[string]string{"ada@corp.io": "(hidden)", "a whole prompt": "(unreadable)", "claude-opus-4@20250514": "claude-opus-4@20250514"} {
		r.post(chat, `{"model":"`+model+`"}`)
		equal(t, r.outcome.Model, want)
	}
}

func TestMasksAreOneWay(t *testing.T) {
	policy := privacy.SidecarPolicy()
	policy.Mode = privacy.Mask
	equal(t, newRig(t, policy).say("13812345678, 4111 1111 1111 1111, ada@corp.io")[0], "138****5678, ************1111, a***@***")
}

func TestASpeakersNameStaysAValidName(t *testing.T) {
	const request = `{"messages":[{"role":"assistant","name":"Jennifer"},{"role":"assistant","name":"planner"}]}`
	r := newRig(t, privacy.SidecarPolicy())
	r.post(chat, request)
	equal(t, r.sent, strings.Replace(request, "Jennifer", "PERSON_1", 1))
}

func TestALocationIsRemovedFromToolsInAnItem(t *testing.T) {
	r := newRig(t, privacy.SidecarPolicy())
	r.post(responses, `{"input":[{"type":"additional_tools","tools":[{"type":"web_search","user_location":{"city":"Leeds"}}]}]}`)
	equal(t, r.sent, `{"input":[{"type":"additional_tools","tools":[{"type":"web_search"}]}]}`)
}

// Asking the object about each element of its list would be quadratic.
func TestALongListInAWideObjectIsScanned(t *testing.T) {
	const size = 40_000
	var request strings.Builder
	request.WriteString(`{"messages":[{`)
	for i := range size {
		fmt.Fprintf(&request, `"k%d":0,`, i)
	}
	request.WriteString(`"content":[` + strings.Repeat(`"a",`, size) + `"a"],"name":["13812345678"]}]}`)
	r := newRig(t, privacy.SidecarPolicy())
	r.post(chat, request.String())
	equal(t, strings.HasSuffix(r.sent, `"name":["[CN_PHONE_1]"]}]}`), true)
}

func TestEscapedValuesAreFoundInJSONAmongOtherText(t *testing.T) {
	const file = "     1\t{\n     2\t  \"name\": \"Jos\\u00e9 Garc\\u00eda\", \"to\": \"jg\\u0040corp.io\"\n"
	const hidden = "     1\t{\n     2\t  \"name\": \"[PERSON_1] [PERSON_2]\", \"to\": \"[EMAIL_1]\"\n"
	r := newRig(t, privacy.SidecarPolicy())
	equal(t, r.say(file)[0], hidden)
	equal(t, r.hear(hidden, file), file)
}

func TestACredentialForTheProviderIsRefusedUnlessItIsNeverHidden(t *testing.T) {
	const token = "k9Xv2LqT7mWz4RbN8cYd"
	for _, c := range []struct{ path, body, field string }{
		{messages, `{"mcp_servers":[{"authorization_token":"` + token + `"}]}`, "mcp_servers[].authorization_token"},
		{responses, `{"tools":[{"type":"mcp","headers":{"Authorization":"Bearer ` + token + `"}}]}`, "tools[].headers"},
	} {
		r := newRig(t, privacy.SidecarPolicy())
		if got := r.post(c.path, c.body); r.calls > 0 || !strings.Contains(got, c.field) || strings.Contains(got, token) {
			t.Errorf("after %d calls: %s", r.calls, got)
		}
		policy := privacy.SidecarPolicy()
		policy.Never = []string{token}
		r = newRig(t, policy)
		r.post(c.path, c.body)
		equal(t, r.sent, c.body)
	}
}
