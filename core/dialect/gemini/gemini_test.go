package gemini_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/gemini"
	check "tunic/test/dialecttest"
)

var capital = regexp.MustCompile(`[a-z][A-Z]`)

// inBothSpellings runs test with a function that spells a text's names in each way.
func inBothSpellings(t *testing.T, test func(t *testing.T, spelt func(string) string)) {
	t.Run("camel", func(t *testing.T) { test(t, func(text string) string { return text }) })
	t.Run("snake", func(t *testing.T) {
		test(t, func(text string) string {
			return capital.ReplaceAllStringFunc(text, func(pair string) string { return pair[:1] + "_" + strings.ToLower(pair[1:]) })
		})
	})
}

func TestEachPartHasItsForm(t *testing.T) {
	const picture = "aaaabbbbccccddddeeeeffffgggghhhh"
	inBothSpellings(t, func(t *testing.T, spelt func(string) string) {
		r := check.Read(t, gemini.Generate, spelt(`{"generationConfig":{"stopSequences":["f"],"responseMimeType":"application/json","responseLogprobs":true},
			"contents":[{"role":"model","parts":[{"text":"thought","thought":true},{"functionCall":{"name":"call","args":{"name":"c","n":1}},"thoughtSignature":"sig"}]},
			{"parts":[{"functionResponse":{"response":{"id":"d","n":2}}},{"executableCode":{"code":"e"}},{"inlineData":{"mimeType":"image/png","data":"`+picture+`"}}]}],
			"systemInstruction":{"parts":[{"text":"b"}]},
			"tools":[{"functionDeclarations":[{"name":"call","description":"a","parametersJsonSchema":{"properties":{"key":{}}}}]}]}`))
		for form, want := range map[dialect.Form]string{
			dialect.Text: "a b c d e f", dialect.Thought: "thought", dialect.Sealed: "sig", dialect.Number: "1 2", dialect.Media: picture, dialect.Identifier: "key",
		} {
			check.Equal(t, check.Texts(r, form), want)
		}
		if r.Model != "m" || !r.WantsJSON || !r.WantsTokens || r.Stream {
			t.Errorf("traits %+v", r.Traits)
		}
	})
}

func TestIdentityIsRemoved(t *testing.T) {
	inBothSpellings(t, func(t *testing.T, spelt func(string) string) {
		body, want := `{"labels":{"a":"x"},"toolConfig":{"retrievalConfig":{"latLng":{"latitude":1}}}}`, `{"toolConfig":{"retrievalConfig":{}}}`
		check.Equal(t, check.WithoutIdentity(t, gemini.Generate, spelt(body)), spelt(want))
		check.Equal(t, check.WithoutIdentity(t, gemini.CountTokens, spelt(`{"generateContentRequest":`+body+`}`)), spelt(`{"generateContentRequest":`+want+`}`))
	})
}

func TestTheRulesForASharedAccount(t *testing.T) {
	inBothSpellings(t, func(t *testing.T, spelt func(string) string) {
		for body, want := range map[string]string{
			`{"cachedContent":"c"}`:                                                                    "stored_object",
			`{"generateContentRequest":{"cachedContent":"c"}}`:                                         "stored_object",
			`{"contents":{"parts":{"fileData":{"fileUri":"files/a"}}}}`:                                "stored_object",
			`{"contents":[{"parts":[{"functionResponse":{"parts":[{"fileData":{"fileUri":"a"}}]}}]}]}`: "stored_object",
			`{"tools":[{"fileSearch":{}}]}`:                                                            "stored_object",
			`{"tools":[{"urlContext":{}}]}`:                                                            "remote_url",
			`{"tools":[{"mcpServers":[{}]}]}`:                                                          "remote_url",
			`{"CACHEDCONTENT":"c"}`:                                                                    "ambiguous_field",
			`{"store":true}`:                                                                           `{"store":false}`,
			`{"contents":[{"parts":[{"functionCall":{"args":{"fileUri":"kept"}}}]}]}`:                  `"kept"`,
		} {
			check.Holds(t, check.Shared(t, gemini.Generate, spelt(body)), want)
		}
		r := check.Read(t, gemini.BatchEmbed, spelt(`{"requests":{"model":"models/b"},"generateContentRequest":{"model":"models/a"}}`))
		check.Equal(t, strings.Join(r.OtherModels, " "), "a b")
	})
}

func TestTheNoteJoinsASystemPromptOfAnyShape(t *testing.T) {
	inBothSpellings(t, func(t *testing.T, spelt func(string) string) {
		for _, parts := range []string{`[{"text":"s"}]`, `{"text":"s"}`} {
			r := check.Read(t, gemini.Generate, spelt(`{"systemInstruction":{"parts":`+parts+`}}`))
			gemini.Generate.AddNote(r, dialect.Turn{}, "n")
			check.Equal(t, string(r.Doc.Bytes()), spelt(`{"systemInstruction":{"parts":[{"text":"s"},{"text":"n"}]}}`))
		}
		for _, body := range []string{`{"n":1}`, `{"n":1,"systemInstruction":null}`} {
			r := check.Read(t, gemini.Generate, spelt(body))
			gemini.Generate.AddNote(r, dialect.Turn{}, "n")
			check.Equal(t, string(r.Doc.Bytes()), `{"n":1,"systemInstruction":{"parts":[{"text":"n"}]}}`)
		}
	})
}

func TestWhatCannotBeRestoredIsRefused(t *testing.T) {
	const path = "/v1beta/models/m:streamGenerateContent"
	for _, c := range []struct{ target, body, code string }{
		{path, `{}`, "not_sse"},
		{path + "?alt=sse", `{"tool_config":{"function_calling_config":{"stream_function_call_arguments":true}}}`, "partial_arguments"},
	} {
		r := httptest.NewRequest(http.MethodPost, c.target, strings.NewReader(c.body))
		if _, refusal := gemini.StreamGenerate.ReadRequest(r, fault.Exit, 1<<20); refusal == nil || refusal.Code != c.code {
			t.Errorf("got %v, want %s", refusal, c.code)
		}
	}
}

func TestAKeyInTheQueryIsReadAndNotPassedOn(t *testing.T) {
	r := httptest.NewRequest(http.MethodPost, "/v1beta/models/m:streamGenerateContent?key=k&alt=sse", nil)
	check.Equal(t, gemini.Dialect.Credential(r)+" "+gemini.Dialect.Query(r.URL.Query()), "k alt=sse")
	check.Equal(t, gemini.Dialect.Credential(httptest.NewRequest(http.MethodGet, "/v1/responses?key=k", nil)), "")
}

func TestTheSignatureStaysOnTheFirstCall(t *testing.T) {
	const a, b, signature = `"functionCall":{"name":"a"}`, `"functionCall":{"name":"b"}`, `,"thoughtSignature":"s"`
	answer := func(parts string) string { return `{"candidates":[{"content":{"parts":[{` + parts + `}]}}]}` }
	for parts, want := range map[string]string{
		a + signature:             `"text":"\n\nno"` + signature,
		a + signature + "},{" + b: `"text":"\n\nno"},{` + b + signature,
	} {
		doc := check.Parse(t, answer(parts))
		first := gemini.Generate.Calls.In(doc.Root())[0]
		gemini.Generate.Calls.Withdraw(doc.Root(), &dialect.Withdrawn{Reasons: map[string]string{first.ID: "no"}})
		check.Equal(t, string(doc.Bytes()), answer(want))
	}
}
