package openai_test

import (
	"strings"
	"testing"

	"tunic/core/dialect"
	"tunic/core/dialect/openai"
	check "tunic/test/dialecttest"
)

func TestOpenRoutersOtherModelsAreNoted(t *testing.T) {
	r := check.Read(t, openai.Chat, `{"models":["a"],"plugins":[{"id":"fusion","model":"b","analysis_models":["c"]}],`+
		`"tools":[{"type":"openrouter:advisor","parameters":{"model":"d"}},{"type":"function","parameters":{"model":"no"}}]}`)
	check.Equal(t, strings.Join(r.OtherModels, " "), "a b c d")
}

func TestIdentityIsRemoved(t *testing.T) {
	const root = `"user":"x","safety_identifier":"x","metadata":{"a":"x"},"session_id":"x","trace":{"trace_id":"x"},"user_id":"x",` +
		`"user_security_context":{"end_user_id":"x"},"client_metadata":{"a":"x"},"storage_routing":{"routing_key":"x"},`
	for _, api := range []*dialect.API{openai.Chat, openai.Responses, openai.Compact, openai.InputTokens, openai.Completions, openai.Embeddings} {
		check.Equal(t, check.WithoutIdentity(t, api, `{`+root+`"model":"m"}`), `{"model":"m"}`)
	}
	check.Equal(t, check.WithoutIdentity(t, openai.Chat, `{"web_search_options":{"user_location":{}},"messages":[{"role":"user","name":"x"}]}`),
		`{"web_search_options":{},"messages":[{"role":"user","name":"user_1"}]}`)
	check.Equal(t, check.WithoutIdentity(t, openai.Responses, `{"tools":[{"user_location":{}}],"input":[{"tools":[{"tools":[{"user_location":{}}]}]},`+
		`{"id":"msg_019b7f3c-52d1-7c22-a84b-ef24c58c3676","role":"user","internal_chat_message_metadata_passthrough":{}}]}`),
		`{"tools":[{}],"input":[{"tools":[{"tools":[{}]}]},{"role":"user"}]}`)
}

func TestAToolsOutputIsDataUnlessItIsAPart(t *testing.T) {
	const object = `{"type":"card","id":"a","name":"b","card":41}`
	for api, bodies := range map[*dialect.API][]string{
		openai.Responses: {`{"input":[{"type":"function_call_output","output":§}]}`, `{"input":[{"type":"custom_tool_call_output","output":[[§]]}]}`},
		openai.Chat:      {`{"messages":[{"role":"tool","content":§}]}`, `{"messages":[{"role":"function","content":[§]}]}`},
	} {
		for _, body := range bodies {
			r := check.Read(t, api, strings.Replace(body, "§", object, 1))
			check.Equal(t, check.Texts(r, dialect.Text)+" "+check.Texts(r, dialect.Number), "a b card 41")
			check.Equal(t, check.Texts(check.Read(t, api, strings.Replace(body, "§", "41", 1)), dialect.Number), "41")
			r = check.Read(t, api, strings.Replace(body, "§", `{"type":"input_text","text":"a"}`, 1))
			check.Equal(t, check.Texts(r, dialect.Text)+check.Texts(r, dialect.Key), "a")
		}
	}
}

func TestCompatibleServersThinkingIsSignedOnlyWithItsSignature(t *testing.T) {
	for _, c := range []struct {
		api  *dialect.API
		body string
	}{
		{openai.Chat, `{"messages":[{"content":[{"type":"thinking","thinking":[{"type":"text","text":"a"}],"signature":"§"}]}]}`},
		{openai.Chat, `{"messages":[{"reasoning_details":[{"type":"reasoning.text","text":"a"},{"type":"reasoning.text","signature":"§"}]}]}`},
		{openai.Responses, `{"input":[{"type":"reasoning","content":[{"type":"reasoning_text","text":"a"}],"signature":"§"}]}`},
	} {
		signed := check.Read(t, c.api, c.body)
		check.Equal(t, check.Texts(check.Read(t, c.api, strings.Replace(c.body, "§", "", 1)), dialect.Thought), "a")
		check.Equal(t, check.Texts(signed, dialect.Signed), "a")
	}
}

func TestTheRulesForASharedAccount(t *testing.T) {
	for members, want := range map[string]string{
		`"input":[{"type":"item_reference","id":"msg_1"}]`: `set "store": false`,
		`"input":[{"type":"reasoning","id":"rs_1"}]`:       `set "store": false`,
		`"preset":"team"`:                                        "stored_object: preset",
		`"tools":[{"type":"mcp","tunnel_id":"t"}]`:               "stored_object: tunnel_id",
		`"previous_response_id":"resp_1"`:                        "stored_object: previous_response_id",
		`"conversation":"conv_1"`:                                "stored_object: conversation",
		`"tools":[{"vector_store_ids":["vs_1"]}]`:                "stored_object: vector_store_ids",
		`"input":[{"content":[{"file_id":"file-1"}]}]`:           "stored_object: file_id",
		`"input":[{"content":[{"image_url":"https://a.test"}]}]`: "remote_url: image_url",
		`"Moderation":{"model":"other"}`:                         "ambiguous_field",
	} {
		for _, api := range []*dialect.API{openai.Responses, openai.Compact, openai.InputTokens} {
			check.Holds(t, check.Shared(t, api, `{"model":"m",`+members+`}`), want)
		}
	}
	check.Equal(t, check.Shared(t, openai.Responses, `{"model":"m"}`), `{"model":"m","store":false}`)
	check.Equal(t, check.Shared(t, openai.Compact, `{"model":"m"}`), `{"model":"m"}`) // it has no such field
}

func TestAWithdrawnCallLeavesNoHoleAmongTheOthers(t *testing.T) {
	doc := check.Parse(t, `{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"a"}},{"index":1,"function":{"name":"b"}}]}}]}`)
	calls := openai.Chat.Calls.In(doc.Root())
	first, _ := openai.Chat.Calls.Withdraw(doc.Root(), &dialect.Withdrawn{Reasons: map[string]string{calls[0].ID: "no"}, Kept: []string{calls[1].ID}})
	check.Equal(t, string(doc.Bytes()), `{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"b"}}]}}]}`)
	check.Holds(t, first[0].Data, `"content":"\n\nno"`)
}
