package apis_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
)

func TestCallsAndResultsAreNamedAfterTheirTool(t *testing.T) {
	for path, body := range map[string]string{
		"/v1/chat/completions": `{"model":"m","messages":[{"role":"user","name":"ada","content":"PLAIN"},
			{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"Read","arguments":"CALL"}}]},
			{"role":"tool","tool_call_id":"c1","content":"RESULT"}]}`,
		"/v1/responses": `{"model":"m","input":[{"role":"user","content":"PLAIN"},
			{"type":"function_call","id":"fc","call_id":"c1","name":"Read","arguments":"CALL"},
			{"type":"function_call_output","call_id":"c1","output":"RESULT"}]}`,
		"/v1/messages": `{"model":"m","max_tokens":1,"messages":[
			{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"Read","input":{"path":"CALL"}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":[{"type":"text","text":"RESULT"}]},{"type":"text","text":"PLAIN"}]}]}`,
		"/v1beta/models/m:generateContent": `{"contents":[{"role":"model","parts":[{"functionCall":{"name":"Read","args":{"path":"CALL"}}}]},
			{"role":"user","parts":[{"functionResponse":{"name":"Read","response":{"output":"RESULT"}}},{"text":"PLAIN"}]}]}`,
	} {
		r := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
		api, refusal := apis.Route(r, fault.Sidecar)
		if refusal != nil {
			t.Fatal(path, refusal)
		}
		request, refusal := api.ReadRequest(r, fault.Sidecar, 1<<20)
		if refusal != nil {
			t.Fatal(path, refusal)
		}
		names, got := dialect.ToolNames{}, map[string]string{}
		for turn := range request.Turns() {
			turn.Walk(func(leaf *dialect.Leaf) { got[leaf.Value.Text()] = names.Of(leaf) })
		}
		if plain, seen := got["PLAIN"]; !seen || plain != "" || got["CALL"] != "Read" || got["RESULT"] != "Read" {
			t.Errorf("%s: %q", path, got)
		}
	}
}
