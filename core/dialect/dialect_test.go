package dialect_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/anthropic"
	"tunic/core/dialect/gemini"
	"tunic/core/dialect/openai"
	check "tunic/test/dialecttest"
)

func TestTextCannotPassForAPictureInTheEstimate(t *testing.T) {
	const size = 400_000
	text := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("text", size)))[:size]
	picture := "iVBORw0KGgo" + strings.Repeat("A", size)
	for block, full := range map[string]bool{
		`{"type":"text","text":"` + strings.Repeat("a", 1024) + strings.Repeat(" word", size/5) + `"}`: true,
		`{"type":"text","text":"data:image/png;base64,` + picture + `"}`:                               true,
		`{"type":"document","source":{"type":"base64","data":"` + text + `"}}`:                         true,
		`{"type":"image","source":{"type":"base64","data":"` + picture + `"}}`:                         false,
		`{"type":"redacted_thinking","data":"` + text + `"}`:                                           false,
	} {
		tokens := check.Read(t, anthropic.Messages, `{"messages":[{"role":"user","content":[`+block+`]}]}`).EstimateTokens()
		if full && tokens < size/4 || !full && tokens > 1600 {
			t.Errorf("%.60s counts as %d tokens", block, tokens)
		}
	}
}

func TestAModelInThePathLeadsNowhereElse(t *testing.T) {
	for _, c := range []struct {
		api         *dialect.API
		path, model string
	}{
		{gemini.Generate, "/v1beta/models/gemini-2.5-pro:generateContent", "gemini-2.5-pro"},
		{gemini.Generate, "/v1beta/models/:generateContent", ""},
		{gemini.Generate, "/v1beta/models/../files/a:generateContent", ""},
		{gemini.Generate, "/v1beta/models/a:predict?:generateContent", ""},
		{gemini.Model, "/v1beta/models/a/operations", ""},
		{gemini.Model, "/v1beta/models/a:predict", ""},
		{openai.Model, "/v1/models/org/llama3:8b", "org/llama3:8b"},
		{openai.Model, "/v1/models/a/../../files", ""},
		{openai.Model, "/v1/models//files", ""},
		{openai.Model, "/v1/models/a%2F..", ""},
		{openai.Model, "/v1/models/", ""},
	} {
		if model, matches := c.api.Match(c.path); model != c.model || matches != (c.model != "") {
			t.Errorf("%s gave %q and %t", c.path, model, matches)
		}
	}
}

func TestABodyThatCannotBeReadIsRefused(t *testing.T) {
	for _, c := range []struct{ body, encoding, code string }{
		{`{"a":`, "", "invalid_json"}, {`[]`, "", "invalid_json"}, {`{"a":1,"a":2}`, "", "invalid_json"},
		{`{}`, "br", "unsupported_encoding"}, {`{}`, "gzip", "unreadable_body"},
		{`{"a":"` + strings.Repeat("x", 100) + `"}`, "", "body_too_large"},
	} {
		r := httptest.NewRequest(http.MethodPost, openai.Chat.Path, strings.NewReader(c.body))
		r.Header.Set("Content-Encoding", c.encoding)
		if _, refusal := openai.Chat.ReadRequest(r, fault.Exit, 64); refusal == nil || refusal.Code != c.code {
			t.Errorf("%s gave %v, want %s", c.body, refusal, c.code)
		}
	}
}

func TestTurnsComeInReadingOrder(t *testing.T) {
	r := check.Read(t, anthropic.Messages, `{"z":"e","messages":[{"role":"user","content":"c"},{"role":"assistant","content":"d"}],"system":"b","tools":[{"description":"a"}]}`)
	var turns []string
	for turn := range r.Turns() {
		turns = append(turns, turn.Where()+"="+string(turn.Role))
	}
	check.Equal(t, strings.Join(turns, " "), "tools=tools system=system messages[0]=user messages[1]=assistant z=")
	check.Equal(t, check.Texts(r, dialect.Text), "a b c d e")
}

func TestASchemasPropertiesAreIdentifiersAndItsValuesAreNot(t *testing.T) {
	r := check.Read(t, anthropic.Messages, `{"tools":[{"input_schema":{"required":["a"],"default":{"properties":{"no":1}},
		"properties":{"a":{"items":{"properties":{"b":{}}}},"properties":{"enum":["no"]},"required":{"title":"no"},"no way":{}}}}]}`)
	check.Equal(t, check.Texts(r, dialect.Identifier), "a b properties required a")
}

func TestAFingerprintIgnoresTheShapeAroundTheTexts(t *testing.T) {
	of := func(messages string) dialect.Fingerprint {
		return check.Read(t, anthropic.Messages, `{"messages":[`+messages+`]}`).Fingerprint()
	}
	first := of(`{"role":"user","content":[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]}`)
	later := of(`{"role":"user","content":"hi"},{"role":"assistant","content":"yes"},{"role":"user","content":"more"}`)
	if first.Opening != later.Opening || first.Continues() || !later.Continues() || of(`{"role":"user","content":"ho"}`).Opening == first.Opening {
		t.Errorf("got %x, then %x", first, later)
	}
}

func TestOnlyListedHeadersPass(t *testing.T) {
	kept, removed := anthropic.Messages.RequestHeader(http.Header{"Anthropic-Beta": {"a", "b"}, "Cookie": {"c"}, "X-Api-Key": {"k"}, "Accept": {"text/x-me"}})
	check.Equal(t, strings.Join(kept["Anthropic-Beta"], "")+kept.Get("Accept")+kept.Get("Cookie"), "abapplication/json")
	check.Equal(t, strings.Join(removed, " "), "Cookie X-Api-Key")
	kept, removed = dialect.ResponseHeader(http.Header{"Retry-After": {"7"}, "Set-Cookie": {"c"}})
	check.Equal(t, len(kept), 1)
	check.Equal(t, strings.Join(removed, " "), "Set-Cookie")
}
