package anthropic_test

import (
	"strings"
	"testing"

	"tunic/core/dialect"
	"tunic/core/dialect/anthropic"
	check "tunic/test/dialecttest"
)

func TestIdentityIsRemoved(t *testing.T) {
	for body, want := range map[string]string{
		`{"metadata":{"user_id":"x"},"session_id":"x","trace":{},"tools":[{"user_location":{}}]}`:          `{"tools":[{}]}`,
		`{"system":[{"text":"x-anthropic-billing-header: cc_version=2.1.358.1af;"},{"text":"s"}]}`:         `{"system":[{"text":"s"}]}`,
		`{"messages":[{"content":[{"type":"tool_addition","tool":{"definition":{"user_location":{}}}}]}]}`: `{"messages":[{"content":[{"type":"tool_addition","tool":{"definition":{}}}]}]}`,
	} {
		check.Equal(t, check.WithoutIdentity(t, anthropic.Messages, body), want)
	}
}

func TestAToolsResultIsDataUnlessItIsABlock(t *testing.T) {
	r := check.Read(t, anthropic.Messages, `{"messages":[{"content":[{"type":"tool_result","content":{"id":"a","card":41}},
		{"type":"tool_result","content":[{"type":"text","text":"b"},{"type":"tool_reference","tool_name":"no"},{"name":"c"}]}]}]}`)
	check.Equal(t, check.Texts(r, dialect.Text)+" "+check.Texts(r, dialect.Number), "a b c 41")
}

func TestAThreadGoesOnFromAStoredMessage(t *testing.T) {
	const continues = `{"thread":{"type":"continue","previous_message_id":"msg_1"}}`
	r := check.Read(t, anthropic.Messages, continues)
	check.Equal(t, r.Stored+" "+check.Texts(r, dialect.Sealed), "msg_1 msg_1")
	check.Equal(t, check.Read(t, anthropic.Messages, `{"thread":{"type":"create"}}`).Stored, "")
	// This id only asks why a cache missed, and the history is all there.
	r = check.Read(t, anthropic.Messages, `{"diagnostics":{"previous_message_id":"msg_1"}}`)
	check.Equal(t, r.Stored+check.Texts(r, dialect.Sealed), "")
}

func TestTheRulesForASharedAccount(t *testing.T) {
	for body, want := range map[string]string{
		`{"thread":{"type":"create"}}`: "stored_object: thread",
		`{"container":"container_1"}`:  "stored_object: container",
		`{"messages":[{"content":[{"type":"image","source":{"type":"url","url":"https://a.test"}}]}]}`:   "remote_url: url",
		`{"messages":[{"content":[{"type":"tool_use","input":{"thread":"t","url":"https://a.test"}}]}]}`: `"thread":"t"`,
	} {
		check.Holds(t, check.Shared(t, anthropic.Messages, body), want)
	}
}

func TestEveryModelThatARequestWouldRunIsNamed(t *testing.T) {
	r := check.Read(t, anthropic.Messages, `{"model":"m","fallbacks":[{"model":"a"}],"tools":[{"model":"b"}],
		"messages":[{"content":[{"type":"tool_addition","tool":{"definition":{"model":"c"}}},{"type":"tool_use","input":{"model":"no"}}]}]}`)
	check.Equal(t, strings.Join(r.OtherModels, " "), "a b c")
	check.Equal(t, strings.Join(check.Read(t, anthropic.Messages, `{"fallbacks":"default"}`).OtherModels, " "), "default")
}

func TestDocumentsAreNumberedAcrossTurnsAndResults(t *testing.T) {
	r := check.Read(t, anthropic.Messages, `{"messages":[{"content":[{"type":"document","source":{"type":"base64","data":"pdf"}}]},{"content":"hi"},
		{"content":[{"type":"tool_result","content":[{"type":"document","source":{"type":"text","data":"a"}}]},{"type":"document","source":{"type":"text","data":"b"}}]}]}`)
	var texts []string
	for _, text := range anthropic.Messages.Quotes.Documents(r) {
		texts = append(texts, text.Text())
	}
	check.Equal(t, strings.Join(texts, "|"), "|a|b")
}
