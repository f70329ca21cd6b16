package mock

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Gemini's routes, in whose paths a model's name stands before the colon.
const (
	Gemini           API = "/v1beta/models/:generateContent" // streamed or not
	GeminiCount      API = "/v1beta/models/:countTokens"
	GeminiEmbed      API = "/v1beta/models/:embedContent"
	GeminiBatchEmbed API = "/v1beta/models/:batchEmbedContents"
)

const geminiModels = "/v1beta/models"

type geminiContent struct {
	Role  string
	Parts []struct {
		Text             string
		FunctionResponse *struct{ Response json.RawMessage }
	}
}

func (c geminiContent) text() string {
	var all strings.Builder
	for _, part := range c.Parts {
		all.WriteString(part.Text)
	}
	return all.String()
}

// parseGemini reads a call such as gemini-pro:generateContent, and its body.
func (r *Request) parseGemini(call string) error {
	model, verb, _ := strings.Cut(call, ":")
	r.Model, r.API = model, API(geminiModels+"/:"+verb)
	if r.Stream = verb == "streamGenerateContent"; r.Stream {
		r.API = Gemini
	}
	var body struct {
		Contents []geminiContent
		Content  *geminiContent
		Requests []struct{ Content geminiContent }
		Tools    []struct{ FunctionDeclarations []tool }
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return errors.New("the body is not JSON of this API's shape")
	}
	for _, t := range body.Tools {
		r.offer(t.FunctionDeclarations)
	}
	if body.Content != nil {
		r.inputs = append(r.inputs, body.Content.text())
	}
	for _, request := range body.Requests {
		r.inputs = append(r.inputs, request.Content.text())
	}
	for _, turn := range body.Contents {
		for _, part := range turn.Parts {
			if part.FunctionResponse != nil {
				r.Results, r.toolAnswered = append(r.Results, toolOutput(part.FunctionResponse.Response)), true
			} else if turn.Role != "model" && withoutNote(part.Text) != "" {
				r.Prompt, r.toolAnswered = withoutNote(part.Text), false
			}
		}
	}
	return nil
}

// toolOutput returns the text under "output", where the API asks for it, or else the whole object.
func toolOutput(response json.RawMessage) string {
	var usual struct{ Output string }
	if json.Unmarshal(response, &usual) == nil && usual.Output != "" {
		return usual.Output
	}
	return string(response)
}

func (p *provider) gemini(x *responder) {
	switch {
	case x.API == Gemini && x.Stream && x.r.URL.Query().Get("alt") != "sse":
		x.fail(http.StatusBadRequest, "the mock streams only with alt=sse")
	case x.API == Gemini:
		p.generate((*responder).geminiWhole, (*responder).streamGemini)(x)
	case x.API == GeminiCount:
		x.send(`{"totalTokens":` + itoa(tokens(len(x.Body))) + "}")
	case x.API == GeminiEmbed && len(x.inputs) == 1:
		x.send(`{"embedding":` + x.geminiVectors()[0] + "}")
	case x.API == GeminiBatchEmbed:
		x.send(`{"embeddings":` + array(x.geminiVectors()) + "}")
	default:
		x.fail(http.StatusNotFound, "the mock has no such route")
	}
}

func (x *responder) geminiVectors() (vectors []string) {
	for _, input := range x.inputs {
		values, _ := json.Marshal(Vector(input)) // finite floats always encode
		vectors = append(vectors, fmt.Sprintf(`{"values":%s}`, values))
	}
	return vectors
}

func (x *responder) geminiResponse(parts []string, last bool) string {
	var finish, usage string
	if last {
		input, output := x.usage()
		finish = `,"finishReason":"STOP"`
		usage = fmt.Sprintf(`,"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d}`, input, output, input+output)
	}
	return `{"candidates":[{"content":{"parts":` + array(parts) + `,"role":"model"}` + finish + `,"index":0}]` + usage +
		jsonf(`,"modelVersion":%s,"responseId":%s}`, x.Model, x.id("", 0))
}

func geminiThought(text string) string { return jsonf(`{"text":%s,"thought":true}`, text) }

// geminiEnding returns the calls, or else a last text. The signature is on the first of them.
func (x *responder) geminiEnding(text string) (parts []string) {
	if text != "" || len(x.reply.Calls) == 0 {
		parts = append(parts, jsonf(`{"text":%s}`, text))
	}
	for _, call := range x.reply.Calls {
		parts = append(parts, jsonf(`{"functionCall":{"name":%s,"args":`, call.Name)+call.Arguments+"}}")
	}
	if x.reply.Thinking != "" {
		signed := len(parts) - max(len(x.reply.Calls), 1)
		parts[signed] = strings.TrimSuffix(parts[signed], "}") + jsonf(`,"thoughtSignature":%s}`, GeminiSignature)
	}
	return parts
}

// GeminiSignature is Signature, padded: Google's SDKs decode it as base64.
var GeminiSignature = Signature + "AAA"[:(4-len(Signature)%4)%4]

func (x *responder) geminiWhole() string {
	parts := x.geminiEnding(x.reply.text())
	if x.reply.Thinking != "" {
		parts = slices.Insert(parts, 0, geminiThought(x.reply.Thinking))
	}
	return x.geminiResponse(parts, true)
}

// streamGemini sends whole calls, and no end marker but the finishReason.
func (x *responder) streamGemini() {
	emit := func(last bool, parts ...string) {
		x.write("data: " + x.geminiResponse(parts, last) + "\r\n\r\n")
		x.flush()
	}
	x.deltas(split(x.reply.Thinking), func(piece string) { emit(false, geminiThought(piece)) })
	x.text(func(piece string) { emit(false, jsonf(`{"text":%s}`, piece)) })
	emit(true, x.geminiEnding("")...)
}

func geminiModel(name string) string {
	return jsonf(`{"name":%s,"displayName":%s,"supportedGenerationMethods":["generateContent","countTokens","embedContent"]}`, "models/"+name, name)
}

func geminiError(status int, message string) string {
	name, ok := map[int]string{
		http.StatusBadRequest: "INVALID_ARGUMENT", http.StatusUnauthorized: "UNAUTHENTICATED", http.StatusNotFound: "NOT_FOUND",
		http.StatusTooManyRequests: "RESOURCE_EXHAUSTED", http.StatusServiceUnavailable: "UNAVAILABLE",
	}[status]
	if !ok {
		name = "INTERNAL"
	}
	return `{"error":{"code":` + itoa(status) + jsonf(`,"message":%s,"status":%s}}`, message, name)
}
