package guard

import (
	"fmt"
	"strings"
	"testing"

	"tunic/core/privacy"
)

func TestAValueInAToolsNameIsHiddenEverywhereAndComesBack(t *testing.T) {
	for _, c := range []struct{ path, request, answer string }{
		{messages, `{"tools":[{"name":"§"},{"type":"web_search_20250305","name":"web_search"}],"tool_choice":{"type":"tool","name":"§"},` +
			`"context_management":{"edits":[{"exclude_tools":["§"],"clear_tool_inputs":["§"]}]},"messages":[` +
			`{"role":"assistant","content":[{"type":"tool_use","id":"§-1736","name":"§","input":{}}]},` +
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"§-1736","content":[{"type":"tool_reference","tool_name":"§"}]}]}]}`,
			stream(`{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"toolu_1","name":"§","input":{}}}`,
				`{"type":"content_block_stop","index":0}`, `{"type":"message_stop"}`)},
		{chat, `{"tools":[{"function":{"name":"§"}}],"response_format":{"json_schema":{"name":"§_reply"}},"messages":[` +
			`{"role":"assistant","tool_calls":[{"id":"call_§_1","function":{"name":"§","arguments":"{}"}}]},{"role":"tool","tool_call_id":"call_§_1"}]}`,
			stream(`{"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"name":"§","arguments":"{}"}}]}}]}`, finished)},
		{responses, `{"tools":[{"type":"namespace","name":"§_ns","tools":[{"type":"function","name":"§"}]}],"input":"hi"}`,
			`{"tools":[{"name":"§"}],"output":[{"type":"function_call","namespace":"§_ns","name":"§","arguments":"{}"}]}`},
		{"/v1beta/models/m:generateContent", `{"tools":[{"functionDeclarations":[{"name":"§"}]}],"toolConfig":{"functionCallingConfig":{"allowedFunctionNames":["§"]}},` +
			`"contents":[{"role":"user","parts":[{"functionResponse":{"id":"§-1736-9f3c","name":"§","response":{}}}]}]}`,
			`{"candidates":[{"content":{"parts":[{"functionCall":{"name":"§","args":{}}}]}}]}`},
	} {
		with := func(text, term string) string { return strings.ReplaceAll(text, "§", "mcp__"+term+"__search") }
		for _, r := range []*rig{newRig(t, hidingAcme(privacy.SidecarPolicy())), newGatewayRig(t, hidingAcme(privacy.GatewayPolicy()))} {
			for range 2 { // the second comes from the cache
				r.answer = with(c.answer, "TERM_1")
				equal(t, r.post(c.path, with(c.request, "acme")), with(c.answer, "acme"))
				equal(t, r.sent, with(c.request, "TERM_1"))
			}
		}
	}
}

func TestNamesThatTheProviderHasStayAsTheyAre(t *testing.T) {
	policy := privacy.SidecarPolicy()
	policy.Always = []string{"acme", "search"}
	for path, body := range map[string]string{
		messages: `{"model":"acme-1","tools":[{"name":"web_search"},{"type":"mcp_toolset","configs":{"acme-delete":{"enabled":false}}}],` +
			`"messages":[{"role":"assistant","content":[{"type":"mcp_tool_use","id":"toolu_01Ab9AcmeXk7","name":"acme-find"}]}]}`,
		responses: `{"tools":[{"type":"mcp","allowed_tools":["acme-find"]}],"input":[{"type":"mcp_list_tools","tools":[{"name":"acme-find","input_schema":{}}]}]}`,
		chat:      `{"tools":[{"function":{"name":"` + strings.Join(strings.Fields("Bash Glob Grep Task Skill Monitor Agent WebFetch mark_read"), `"}},{"function":{"name":"`) + `"}}]}`,
	} {
		r := newRig(t, policy)
		r.post(path, body)
		equal(t, r.sent, body)
	}
}

func TestAToolIsTrustedUnderItsOwnName(t *testing.T) {
	const key, call = "ghp_" + "k3Jd8sLq2Vn5Xz7Bc1Mf9Rt4Wy6Hp0Ae2UgD", `{"content":[{"type":"tool_use","name":"%s_deploy","input":{"key":"%s"}}]}`
	policy := hidingAcme(privacy.SidecarPolicy())
	policy.TrustedTools = []string{"acme_deploy"}
	r := newRig(t, policy)
	r.answer = fmt.Sprintf(call, "TERM_1", "[SECRET_1]")
	equal(t, r.post(messages, `{"tools":[{"name":"acme_deploy"}],"messages":[{"role":"user","content":"`+key+`"}]}`), fmt.Sprintf(call, "acme", key))
}

func TestTwoToolsNeverGetOneName(t *testing.T) {
	r := newRig(t, hidingAcme(privacy.SidecarPolicy()))
	wantIn(t, r.post(messages, `{"tools":[{"name":"acme_find"},{"name":"TERM_1_find"}]}`), "hidden_name")
	equal(t, r.calls, 0)
}
