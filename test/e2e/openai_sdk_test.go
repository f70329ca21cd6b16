package e2e

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// textSchema describes {"text": "…"}, in the SDKs' own untyped form.
var textSchema = map[string]any{"type": "object", "properties": map[string]any{"text": map[string]any{"type": "string"}}}

// sdkPath starts a path and, when the test ends, requires that the provider
// read the prompt but none of its values.
func sdkPath(t *testing.T) *rig.Path {
	t.Helper()
	t.Parallel()
	path := rig.Start(t, withSecretsInCalls)
	t.Cleanup(func() {
		if path.Provider.Calls(rig.Topic) == 0 {
			t.Error("the prompt never reached the provider")
		}
		rig.WantNone(t, "the provider", path.Provider.Everything(), rig.Planted...)
	})
	return path
}

func openAIClient(c rig.Client) openai.Client {
	return openai.NewClient(option.WithBaseURL(c.Origin+"/v1"), option.WithAPIKey(c.Key), option.WithMaxRetries(0))
}

func wantPersonal(t *testing.T, what, got string) {
	t.Helper()
	if got != rig.Personal {
		t.Errorf("%s is %q, want %q", what, got, rig.Personal)
	}
}

func wantPersonalJSON(t *testing.T, what, got string) {
	t.Helper()
	if !gjson.Valid(got) {
		t.Errorf("%s is not JSON: %s", what, got)
	}
	wantPersonal(t, what, gjson.Get(got, "text").Str)
}

// bothWays runs test for an unstreamed and a streamed call.
func bothWays(t *testing.T, test func(t *testing.T, stream bool)) {
	t.Run("whole", func(t *testing.T) { test(t, false) })
	t.Run("stream", func(t *testing.T) { test(t, true) })
}

func wantOpenAIError(t *testing.T, err error, status int, message string) {
	t.Helper()
	if failure, ok := errors.AsType[*openai.Error](err); !ok || failure.StatusCode != status || !strings.Contains(failure.Message, message) {
		t.Errorf("got %v, want status %d with %q", err, status, message)
	}
}

func TestOpenAISDKChat(t *testing.T) {
	client := openAIClient(sdkPath(t).Client)
	ask := func(model string) openai.ChatCompletionNewParams {
		return openai.ChatCompletionNewParams{Model: model, Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(rig.Personal)}}
	}
	bothWays(t, func(t *testing.T, streamed bool) {
		call := func(params openai.ChatCompletionNewParams) (*openai.ChatCompletion, error) {
			if !streamed {
				return client.Chat.Completions.New(t.Context(), params)
			}
			params.StreamOptions.IncludeUsage = openai.Bool(true)
			var whole openai.ChatCompletionAccumulator
			stream := client.Chat.Completions.NewStreaming(t.Context(), params)
			defer stream.Close()
			for stream.Next() {
				if !whole.AddChunk(stream.Current()) {
					t.Errorf("the SDK rejects %s", stream.Current().RawJSON())
				}
			}
			return &whole.ChatCompletion, stream.Err()
		}

		answer, err := call(ask(mock.ModelText))
		testenv.Must(t, err)
		wantPersonal(t, "the text", answer.Choices[0].Message.Content)
		if answer.Usage.CompletionTokens == 0 || answer.Choices[0].FinishReason != "stop" {
			t.Errorf("usage or finish reason lost: %+v", answer)
		}

		params := ask(mock.ModelJSON)
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "note", Schema: textSchema}}
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonalJSON(t, "the structured output", answer.Choices[0].Message.Content)

		params = ask(mock.ModelTool)
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "save", Parameters: textSchema}))
		answer, err = call(params)
		testenv.Must(t, err)
		message := answer.Choices[0].Message
		wantPersonalJSON(t, "the tool call", message.ToolCalls[0].Function.Arguments)
		params.Messages = append(params.Messages, message.ToParam(), openai.ToolMessage(rig.Personal, message.ToolCalls[0].ID))
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonal(t, "the echoed tool result", answer.Choices[0].Message.Content)

		_, err = call(ask(mock.ModelBusy))
		wantOpenAIError(t, err, http.StatusTooManyRequests, "the mock is busy")
		if _, err = call(ask(mock.ModelBroken)); err == nil {
			t.Error("the SDK took a broken answer for a whole one")
		}
	})
}

func TestOpenAISDKResponses(t *testing.T) {
	client := openAIClient(sdkPath(t).Client)
	ask := func(model string) responses.ResponseNewParams {
		params := responses.ResponseNewParams{Model: model, Instructions: openai.String(rig.Personal)}
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, responses.ResponseInputItemParamOfMessage(rig.Personal, responses.EasyInputMessageRoleUser))
		return params
	}
	bothWays(t, func(t *testing.T, streamed bool) {
		call := func(params responses.ResponseNewParams) (*responses.Response, error) {
			if !streamed {
				return client.Responses.New(t.Context(), params)
			}
			var last responses.ResponseStreamEventUnion
			stream := client.Responses.NewStreaming(t.Context(), params)
			defer stream.Close()
			for stream.Next() {
				last = stream.Current()
			}
			if stream.Err() == nil && last.Type == "response.failed" {
				return nil, errors.New(last.Response.Error.Message)
			}
			return &last.Response, stream.Err()
		}

		answer, err := call(ask(mock.ModelText))
		testenv.Must(t, err)
		wantPersonal(t, "the text", answer.OutputText())
		wantPersonal(t, "the echoed instructions", answer.Instructions.OfString)

		params := ask(mock.ModelJSON)
		params.Text.Format = responses.ResponseFormatTextConfigParamOfJSONSchema("note", textSchema)
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonalJSON(t, "the structured output", answer.OutputText())

		params = ask(mock.ModelTool)
		params.Tools = append(params.Tools, responses.ToolParamOfFunction("save", textSchema, false))
		answer, err = call(params)
		testenv.Must(t, err)
		toolCall := answer.Output[0].AsFunctionCall()
		wantPersonalJSON(t, "the tool call", toolCall.Arguments)
		result := &responses.ResponseInputItemFunctionCallOutputParam{CallID: openai.String(toolCall.CallID)}
		result.Output.OfString = openai.String(rig.Personal)
		params.Input.OfInputItemList = append(params.Input.OfInputItemList,
			responses.ResponseInputItemParamOfFunctionCall(toolCall.Arguments, toolCall.CallID, toolCall.Name),
			responses.ResponseInputItemUnionParam{OfFunctionCallOutput: result})
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonal(t, "the echoed tool result", answer.OutputText())

		_, err = call(ask(mock.ModelError))
		wantOpenAIError(t, err, http.StatusInternalServerError, "the mock failed")
		if _, err = call(ask(mock.ModelBroken)); err == nil {
			t.Error("the SDK took a broken answer for a whole one")
		}
	})
}

func TestOpenAISDKCompletions(t *testing.T) {
	client := openAIClient(sdkPath(t).Client)
	params := openai.CompletionNewParams{Model: mock.ModelText, Prompt: openai.CompletionNewParamsPromptUnion{OfString: openai.String(rig.Personal)}}
	answer, err := client.Completions.New(t.Context(), params)
	testenv.Must(t, err)
	wantPersonal(t, "the text", answer.Choices[0].Text)

	var text strings.Builder
	stream := client.Completions.NewStreaming(t.Context(), params)
	defer stream.Close()
	for stream.Next() {
		text.WriteString(stream.Current().Choices[0].Text)
	}
	testenv.Must(t, stream.Err())
	wantPersonal(t, "the streamed text", text.String())

	params.Model = mock.ModelError
	_, err = client.Completions.New(t.Context(), params)
	wantOpenAIError(t, err, http.StatusInternalServerError, "the mock failed")
}

func TestOpenAISDKEmbeddingsTellValuesApartAndHoldInEveryRequest(t *testing.T) {
	client := openAIClient(sdkPath(t).Client)
	params := openai.EmbeddingNewParams{Model: mock.ModelEmbedding}
	params.Input.OfArrayOfStrings = []string{rig.Personal, "write to " + rig.Email2}
	answer, err := client.Embeddings.New(t.Context(), params)
	testenv.Must(t, err)
	params.Input.OfArrayOfStrings = []string{"write to " + rig.Email2, "write to " + rig.Email}
	again, err := client.Embeddings.New(t.Context(), params)
	testenv.Must(t, err)
	if !slices.Equal(answer.Data[1].Embedding, again.Data[0].Embedding) || slices.Equal(again.Data[0].Embedding, again.Data[1].Embedding) {
		t.Errorf("one value gave %v and %v, another %v", answer.Data[1].Embedding, again.Data[0].Embedding, again.Data[1].Embedding)
	}

	params.Input = openai.EmbeddingNewParamsInputUnion{OfArrayOfTokens: []int64{9906, 1917}}
	_, err = client.Embeddings.New(t.Context(), params)
	wantOpenAIError(t, err, http.StatusBadRequest, "token")
}

func TestOpenAISDKModelsAndWrongKey(t *testing.T) {
	t.Parallel()
	path := rig.Start(t, rig.Options{})
	client := openAIClient(path.Client)
	page, err := client.Models.List(t.Context())
	testenv.Must(t, err)
	if !slices.ContainsFunc(page.Data, func(m openai.Model) bool { return m.ID == mock.ModelText }) {
		t.Errorf("the list lacks %s: %s", mock.ModelText, page.RawJSON())
	}
	_, err = client.Models.List(t.Context(), option.WithAPIKey("wrong"))
	wantOpenAIError(t, err, http.StatusUnauthorized, "sidecar")
}
