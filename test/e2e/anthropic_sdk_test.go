package e2e

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

func anthropicClient(c rig.Client) anthropic.Client {
	return anthropic.NewClient(option.WithBaseURL(c.Origin), option.WithAPIKey(c.Key), option.WithMaxRetries(0))
}

func wantAnthropicError(t *testing.T, err error, status int, message string) {
	t.Helper()
	if failure, ok := errors.AsType[*anthropic.Error](err); !ok || failure.StatusCode != status || !strings.Contains(failure.RawJSON(), message) {
		t.Errorf("got %v, want status %d with %q", err, status, message)
	}
}

func TestAnthropicSDKMessages(t *testing.T) {
	path := sdkPath(t)
	client := anthropicClient(path.Client)
	ask := func(model string) anthropic.MessageNewParams {
		return anthropic.MessageNewParams{
			Model: model, MaxTokens: 1024, System: []anthropic.TextBlockParam{{Text: rig.Personal}},
			Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(rig.Personal))},
		}
	}
	bothWays(t, func(t *testing.T, streamed bool) {
		call := func(params anthropic.MessageNewParams) (*anthropic.Message, error) {
			if !streamed {
				return client.Messages.New(t.Context(), params)
			}
			var whole anthropic.Message
			stream := client.Messages.NewStreaming(t.Context(), params)
			defer stream.Close()
			for stream.Next() {
				testenv.Must(t, whole.Accumulate(stream.Current()))
			}
			return &whole, stream.Err()
		}

		answer, err := call(ask(mock.ModelText))
		testenv.Must(t, err)
		wantPersonal(t, "the text", answer.Content[0].Text)
		if answer.Usage.OutputTokens <= 1 || answer.StopReason != "end_turn" {
			t.Errorf("usage or stop reason lost: %s", answer.RawJSON())
		}

		params := ask(mock.ModelJSON)
		params.OutputConfig.Format.Schema = textSchema
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonalJSON(t, "the structured output", answer.Content[0].Text)

		params = ask(mock.ModelTool)
		params.Tools = append(params.Tools, anthropic.ToolUnionParamOfTool(anthropic.ToolInputSchemaParam{Properties: textSchema["properties"]}, "save"))
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonalJSON(t, "the tool call", string(answer.Content[0].Input))
		params.Messages = append(params.Messages, answer.ToParam(), anthropic.NewUserMessage(anthropic.NewToolResultBlock(answer.Content[0].ID, rig.Personal, false)))
		answer, err = call(params)
		testenv.Must(t, err)
		wantPersonal(t, "the echoed tool result", answer.Content[0].Text)

		answer, err = call(ask(mock.ModelThinking))
		testenv.Must(t, err)
		if block := answer.Content[0]; block.Thinking != path.Provider.Last(t).Prompt || block.Signature != mock.Signature {
			t.Errorf("signed thinking was changed: %s", block.RawJSON())
		}
		wantPersonal(t, "the text after thinking", answer.Content[1].Text)

		_, err = call(ask(mock.ModelBusy))
		wantAnthropicError(t, err, http.StatusTooManyRequests, "the mock is busy")
		if _, err = call(ask(mock.ModelBroken)); err == nil {
			t.Error("the SDK took a broken answer for a whole one")
		}
	})
}

func TestAnthropicSDKCountTokensAndModels(t *testing.T) {
	client := anthropicClient(sdkPath(t).Client)
	params := anthropic.MessageCountTokensParams{Model: mock.ModelText, Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(rig.Personal))}}
	count, err := client.Messages.CountTokens(t.Context(), params)
	testenv.Must(t, err)
	if count.InputTokens == 0 {
		t.Errorf("no count in %s", count.RawJSON())
	}

	page, err := client.Models.List(t.Context(), anthropic.ModelListParams{})
	testenv.Must(t, err)
	if !slices.ContainsFunc(page.Data, func(m anthropic.ModelInfo) bool { return m.ID == mock.ModelText && m.DisplayName != "" }) {
		t.Errorf("the list lacks %s in Anthropic's shape: %s", mock.ModelText, page.RawJSON())
	}

	_, err = client.Messages.CountTokens(t.Context(), params, option.WithAPIKey("wrong"))
	wantAnthropicError(t, err, http.StatusUnauthorized, "sidecar")
}
