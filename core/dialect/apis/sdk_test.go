package apis_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	anthropicsdk "github.com/anthropics/anthropic-sdk-go/v2"
	openaisdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/dialect/anthropic"
	"tunic/core/dialect/gemini"
	"tunic/core/dialect/openai"
	"tunic/test/testenv"
)

// canary could be a word of the protocol, an id, a name or base64.
const canary = "zqcanaryzqcanaryzqcanaryzqcanaryzqcanary"

// body is an SDK's type for a request or an answer.
type body struct {
	api    *dialect.API
	answer bool
	fields []sdkField
}

func request[T any](api *dialect.API) body { return body{api, false, fieldsOf(reflect.TypeFor[T]())} }
func answer[T any](api *dialect.API) body  { return body{api, true, fieldsOf(reflect.TypeFor[T]())} }

// geminiRequest is a request as the SDK sends it: it has no one type for that.
func geminiRequest() body {
	b := request[struct {
		genai.GenerateContentConfig
		Contents []genai.Content `json:"contents"`
	}](gemini.Generate)
	atRoot := strings.Fields(`contents systemInstruction safetySettings tools toolConfig labels cachedContent serviceTier
		continuationToken store cacheControl httpOptions modelArmorConfig`)
	for i, field := range b.fields {
		if !slices.Contains(atRoot, field[0].name) {
			b.fields[i] = slices.Insert(field, 0, sdkStep{name: "generationConfig"})
		}
	}
	return b
}

type geminiEmbedRequest struct {
	Requests []struct {
		genai.EmbedContentConfig
		Model   string        `json:"model"`
		Content genai.Content `json:"content"`
	} `json:"requests"`
}

func bodiesOf(kind dialect.Kind) []body {
	switch kind {
	case dialect.OpenAI:
		return []body{
			request[openaisdk.ChatCompletionNewParams](openai.Chat), answer[openaisdk.ChatCompletion](openai.Chat),
			answer[openaisdk.ChatCompletionChunk](openai.Chat),
			request[openaisdk.CompletionNewParams](openai.Completions), answer[openaisdk.Completion](openai.Completions),
			request[openaisdk.EmbeddingNewParams](openai.Embeddings), answer[openaisdk.CreateEmbeddingResponse](openai.Embeddings),
			request[responses.ResponseNewParams](openai.Responses), answer[responses.Response](openai.Responses),
			answer[responses.ResponseStreamEventUnion](openai.Responses),
			request[responses.ResponseCompactParams](openai.Compact), answer[responses.CompactedResponse](openai.Compact),
			request[responses.InputTokenCountParams](openai.InputTokens),
		}
	case dialect.Anthropic:
		return []body{
			request[anthropicsdk.MessageNewParams](anthropic.Messages), request[anthropicsdk.BetaMessageNewParams](anthropic.Messages),
			request[anthropicsdk.MessageCountTokensParams](anthropic.CountTokens), request[anthropicsdk.BetaMessageCountTokensParams](anthropic.CountTokens),
			answer[anthropicsdk.Message](anthropic.Messages), answer[anthropicsdk.BetaMessage](anthropic.Messages),
			answer[anthropicsdk.MessageStreamEventUnion](anthropic.Messages), answer[anthropicsdk.BetaRawMessageStreamEventUnion](anthropic.Messages),
		}
	}
	return []body{
		geminiRequest(), answer[genai.GenerateContentResponse](gemini.Generate), answer[genai.CountTokensResponse](gemini.CountTokens),
		request[geminiEmbedRequest](gemini.BatchEmbed), answer[genai.EmbedContentResponse](gemini.BatchEmbed),
	}
}

// A new field in an SDK fails here until it has a class in testdata, and then
// until the dialect treats it so. testdata/README.md has the classes.
func TestEveryFieldOfTheOfficialSDKsIsClassedAndTreatedSo(t *testing.T) {
	for _, kind := range []dialect.Kind{dialect.OpenAI, dialect.Anthropic, dialect.Gemini} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			classes, used, reported, places := readClasses(t, kind), map[string]bool{}, map[string]bool{}, 0
			for _, b := range bodiesOf(kind) {
				for _, field := range b.fields {
					entry := classes.entryFor(field)
					used[entry], places = true, places+1
					problem := "has no class"
					if entry != "" {
						problem = b.check(t, field, entry, classes[entry])
					} else if !field.needsClass(b.answer) {
						continue
					}
					if key := field.tail(2) + problem; problem != "" && !reported[key] {
						reported[key] = true
						t.Errorf("%s in %s (answer: %t) %s", field.tail(len(field)+1), b.api.Name, b.answer, problem)
					}
				}
			}
			for entry := range classes {
				if !used[entry] {
					t.Errorf("%s is classed, but the SDK has no such field", entry)
				}
			}
			t.Logf("%d entries class %d places", len(classes), places)
		})
	}
}

// classes has the class of each entry, which is the end of a field's path.
type classes map[string]string

func readClasses(t *testing.T, kind dialect.Kind) classes {
	text, err := os.ReadFile("testdata/" + string(kind) + ".txt")
	testenv.Must(t, err)
	table, class := classes{}, ""
	for word := range strings.FieldsSeq(string(text)) {
		if heading, isHeading := strings.CutSuffix(word, ":"); isHeading {
			class = heading
		} else if table[word] != "" {
			t.Errorf("%s has two classes", word)
		} else {
			table[word] = class
		}
	}
	return table
}

// entryFor returns the longest entry for a field, or for an object around it whose class covers all within.
func (c classes) entryFor(field sdkField) string {
	for depth := 1; depth <= len(field); depth++ {
		for length := depth + 1; length > 0; length-- {
			entry := field[:depth].tail(length)
			if variant := field[depth-1].variant + ":" + entry; c[variant] != "" {
				entry = variant
			}
			if class := c[entry]; class == "" {
				continue
			} else if depth == len(field) || slices.Contains([]string{"identity", "stored", "fetcher", "data", "unsent"}, class) {
				return entry
			}
			break
		}
	}
	return ""
}

// check says how the dialect's treatment of a field departs from its class, if it does.
func (b body) check(t *testing.T, field sdkField, entry, class string) (problem string) {
	if class == "word" || class == "unsent" || field.last().kind != text && class != "identity" && class != "stored" && class != "fetcher" {
		return ""
	}
	document := field.document()
	form := dialect.Opaque
	find := func(leaf *dialect.Leaf) {
		if leaf.Value.Inside() == canary {
			form = leaf.Form
		}
	}
	var treated bool
	if b.answer {
		doc, err := jsontree.Parse([]byte(document))
		testenv.Must(t, err)
		new(dialect.Walker).WalkAnswer(b.api, doc.Root(), find)
		// An answer's types merge their variants, so the neighbours that tell base64 from text are missing.
		treated = class != "content" && class != "passed" || form.Fixed() == (class == "passed")
	} else {
		path := strings.Replace(b.api.Path, "{model}", "m", 1)
		r, refusal := b.api.ReadRequest(httptest.NewRequest(http.MethodPost, path, strings.NewReader(document)), fault.Exit, 1<<20)
		if refusal != nil {
			return "is refused: " + refusal.Message
		}
		for turn := range r.Turns() {
			turn.Walk(find)
		}
		treated = isTreatedAs(class, entry[strings.LastIndexAny(entry, ".:")+1:], r, form)
	}
	if !treated {
		return "is not treated as " + class
	}
	return ""
}

func isTreatedAs(class, name string, r *dialect.Request, form dialect.Form) bool {
	refusedAs := func(code string) bool {
		refusal := r.API.Dialect.Share(r, dialect.SharedRules{})
		return refusal != nil && refusal.Code == code && (name == "id" || strings.HasPrefix(refusal.Message, name))
	}
	switch class {
	case "content", "data":
		return !form.Fixed() && form != dialect.Media && form != dialect.URL && form != dialect.Identifier
	case "passed":
		return form.Fixed()
	case "media":
		return form == dialect.Media
	case "validated":
		return form == dialect.Identifier
	case "domain":
		return form == dialect.URL
	case "url":
		return form == dialect.URL && refusedAs("remote_url")
	case "fetcher":
		return refusedAs("remote_url")
	case "stored", "reference":
		return refusedAs("stored_object")
	case "model":
		return form.Fixed() && (r.Model == canary || slices.Contains(r.OtherModels, canary))
	case "identity":
		removed := r.RemoveIdentity()
		r.API.Dialect.Finish(r)
		return len(removed) > 0 && !strings.Contains(string(r.Doc.Bytes()), canary)
	}
	return false
}
