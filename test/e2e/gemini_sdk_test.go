package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/genai"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// geminiPrompt has no secret, so that a call may hold all of it.
var geminiPrompt = strings.TrimSuffix(rig.Personal, rig.Secret) + "none"

// arrangement is a way to the mock. Each restores, and withholds secrets from calls.
type arrangement struct {
	rig.Client
	provider *rig.Provider
	sharedAt string // the hop that keeps the rules for a shared account, if any
}

func servedProvider(t *testing.T) (*rig.Provider, string) {
	provider := rig.NewProvider(nil)
	server := httptest.NewServer(provider)
	t.Cleanup(server.Close)
	return provider, server.URL
}

var arrangements = map[string]func(*testing.T) arrangement{
	"private": func(t *testing.T) arrangement {
		path := rig.Start(t, rig.Options{})
		return arrangement{path.Client, path.Provider, "exit"}
	},
	"direct": func(t *testing.T) arrangement {
		const key = "made-up-local-key-for-tests"
		provider, url := servedProvider(t)
		addr := testenv.FreeAddr(t)
		rig.Spawn(t, []string{"HOME=" + t.TempDir(), "TUNIC_PROVIDER_URL=" + url + "/v1", "TUNIC_PROVIDER_KEY=made-up", "TUNIC_API_KEY=" + key},
			rig.Bin(t, "tunic"), "serve", "--listen", addr)
		testenv.AwaitListener(t, addr)
		return arrangement{rig.Client{Origin: "http://" + addr, Key: key}, provider, ""}
	},
	"gateway": func(t *testing.T) arrangement {
		const key = "made-up-key-of-a-team"
		provider, url := servedProvider(t)
		addr, file := testenv.FreeAddr(t), filepath.Join(t.TempDir(), "gateway.yaml")
		testenv.Must(t, os.WriteFile(file, fmt.Appendf(nil, "listen: %s\nupstreams: [{name: g, api: gemini, base_url: %q}]\n"+
			"policy: {restore: true}\nkeys: [{name: team, key: %s}]\n", addr, url+"/v1beta", key), 0o600))
		rig.Spawn(t, []string{"HOME=" + t.TempDir()}, rig.Bin(t, "tunicd"), "gateway", "run", "--config", file)
		testenv.AwaitListener(t, addr)
		return arrangement{rig.Client{Origin: "http://" + addr, Key: key}, provider, "gateway"}
	},
}

func geminiClient(t *testing.T, c rig.Client) *genai.Client {
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: c.Key, Backend: genai.BackendGeminiAPI, HTTPOptions: genai.HTTPOptions{BaseURL: c.Origin}})
	testenv.Must(t, err)
	return client
}

func wantGeminiError(t *testing.T, err error, status int, message string) {
	t.Helper()
	if failure, ok := errors.AsType[genai.APIError](err); !ok || failure.Code != status || !strings.Contains(failure.Message, message) {
		t.Errorf("got %v, want status %d with %q", err, status, message)
	}
}

// geminiTurn is what the model said, however it was cut into events and parts.
type geminiTurn struct {
	text, thinking string
	calls          []*genai.FunctionCall
	signed         bool
	last           *genai.GenerateContentResponse
}

func sayToGemini(t *testing.T, chat *genai.Chat, streamed bool, part *genai.Part) (turn geminiTurn, err error) {
	add := func(response *genai.GenerateContentResponse) {
		turn.last = response
		for _, part := range response.Candidates[0].Content.Parts {
			if turn.signed = turn.signed || len(part.ThoughtSignature) > 0; part.Thought {
				turn.thinking += part.Text
			} else if turn.text += part.Text; part.FunctionCall != nil {
				turn.calls = append(turn.calls, part.FunctionCall)
			}
		}
	}
	if !streamed {
		response, err := chat.Send(t.Context(), part)
		if err == nil {
			add(response)
		}
		return turn, err
	}
	for response, err := range chat.SendStream(t.Context(), part) {
		if err != nil {
			return turn, err
		}
		add(response)
	}
	return turn, nil
}

func TestGeminiSDK(t *testing.T) {
	t.Parallel()
	for name, start := range arrangements {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := start(t)
			bothWays(t, func(t *testing.T, streamed bool) { testGeminiChats(t, a, streamed) })
			testGeminisOtherRoutes(t, a)
			rig.WantNone(t, "the provider", a.provider.Everything(), append([]string{a.Key, "team-heron"}, rig.Planted...)...)
		})
	}
}

func testGeminiChats(t *testing.T, a arrangement, streamed bool) {
	client := geminiClient(t, a.Client)
	open := func(model string, config *genai.GenerateContentConfig) *genai.Chat {
		chat, err := client.Chats.Create(t.Context(), model, config, nil)
		testenv.Must(t, err)
		return chat
	}
	say := func(chat *genai.Chat, part *genai.Part) geminiTurn {
		t.Helper()
		turn, err := sayToGemini(t, chat, streamed, part)
		testenv.Must(t, err)
		if turn.last.Candidates[0].FinishReason != genai.FinishReasonStop || turn.last.UsageMetadata.CandidatesTokenCount == 0 {
			t.Errorf("the finish reason or the usage is lost: %+v", turn.last)
		}
		return turn
	}
	personal := genai.NewPartFromText(rig.Personal)

	chat := open(mock.ModelText, &genai.GenerateContentConfig{SystemInstruction: genai.Text(rig.Personal)[0], Labels: map[string]string{"team": "team-heron"}})
	wantPersonal(t, "the text", say(chat, personal).text)
	wantPersonal(t, "the next turn's text", say(chat, personal).text)
	wantPersonalJSON(t, "the structured output", say(open(mock.ModelJSON, &genai.GenerateContentConfig{ResponseMIMEType: "application/json"}), personal).text)

	chat = open(mock.ModelThinking, nil)
	turn := say(chat, personal)
	if wantPersonal(t, "the text after thinking", turn.text); turn.thinking != a.provider.Last(t).Prompt || !turn.signed {
		t.Errorf("the thinking was changed or lost its signature: %+v", turn)
	}
	wantPersonal(t, "the text after signed history", say(chat, personal).text)

	tools := &genai.GenerateContentConfig{Tools: []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{{Name: "save", ParametersJsonSchema: textSchema}}}}}
	chat = open(mock.ModelTool, tools)
	if turn = say(chat, genai.NewPartFromText(geminiPrompt)); len(turn.calls) != 1 || turn.calls[0].Args["text"] != geminiPrompt {
		t.Fatalf("the call is %+v", turn)
	}
	wantPersonal(t, "the echoed tool result", say(chat, genai.NewPartFromFunctionResponse("save", map[string]any{"output": rig.Personal})).text)

	chat = open(mock.ModelTool, tools)
	if turn = say(chat, personal); len(turn.calls) > 0 || !strings.Contains(turn.text, "withheld") || strings.Contains(turn.text, rig.Secret) {
		t.Errorf("a call with a secret became %+v", turn)
	}
	if say(chat, genai.NewPartFromText("go on")); !strings.Contains(string(a.provider.Last(t).Body), `"model"`) {
		t.Errorf("the withheld turn is not in the history: %s", a.provider.Last(t).Body)
	}

	_, err := sayToGemini(t, open(mock.ModelBusy, nil), streamed, personal)
	wantGeminiError(t, err, http.StatusTooManyRequests, "the mock is busy")
	_, err = sayToGemini(t, open(mock.ModelBroken, nil), streamed, personal)
	wantGeminiError(t, err, http.StatusBadGateway, "tunic ")
	if _, err = sayToGemini(t, open(mock.ModelOK, &genai.GenerateContentConfig{CachedContent: "cachedContents/a"}), streamed, personal); a.sharedAt != "" {
		wantGeminiError(t, err, http.StatusBadRequest, "tunic "+a.sharedAt+": cachedContent")
	} else {
		testenv.Must(t, err)
	}
}

func testGeminisOtherRoutes(t *testing.T, a arrangement) {
	models := geminiClient(t, a.Client).Models
	count, err := models.CountTokens(t.Context(), mock.ModelText, genai.Text(rig.Personal), nil)
	if testenv.Must(t, err); count.TotalTokens == 0 {
		t.Error("no tokens were counted")
	}

	embedded, err := models.EmbedContent(t.Context(), mock.ModelEmbedding, slices.Concat(genai.Text(rig.Email), genai.Text(rig.Email2)), nil)
	testenv.Must(t, err)
	again, err := models.EmbedContent(t.Context(), mock.ModelEmbedding, genai.Text(rig.Email2), nil)
	testenv.Must(t, err)
	if vectors := embedded.Embeddings; slices.Equal(vectors[0].Values, vectors[1].Values) || !slices.Equal(vectors[1].Values, again.Embeddings[0].Values) {
		t.Error("a value's vector is another's, or does not hold across requests")
	}

	page, err := models.List(t.Context(), nil)
	if testenv.Must(t, err); len(page.Items) != len(mock.Models()) {
		t.Errorf("%d models are listed", len(page.Items))
	}
	model, err := models.Get(t.Context(), mock.ModelText, nil)
	if testenv.Must(t, err); model.Name != "models/"+mock.ModelText {
		t.Errorf("the model is %+v", model)
	}
	_, err = geminiClient(t, rig.Client{Origin: a.Origin, Key: "wrong"}).Models.List(t.Context(), nil)
	wantGeminiError(t, err, http.StatusUnauthorized, "tunic ")

	// As in Google's examples for curl: the key in the query, and names in snake case.
	snake := rig.Client{Origin: a.Origin}.Post(t, mock.API("/v1beta/models/mock-text:generateContent?key="+a.Key),
		`{"system_instruction":{"parts":{"text":"`+rig.Email2+`"}},"contents":[{"parts":[{"text":"`+rig.Email+`"}]}]}`)
	wantWithin(t, "the answer", snake.Raw(), rig.Email)
}
