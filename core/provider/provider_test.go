package provider

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/test/testenv"
)

// echo answers with what it was asked.
func echo(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s|%s|%s|%s|%s", r.URL, r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("X-Session"), data)
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

// ask returns the answer's body, or else the fault's code.
func ask(t *testing.T, options Options, path, body string) string {
	t.Helper()
	options.Hop = fault.Exit
	router, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	defer router.Close()
	request := httptest.NewRequest(http.MethodPost, "http://ignored.invalid"+path, strings.NewReader(body))
	if body == "" {
		request.Method = http.MethodGet
	}
	request.Header.Set("X-Session", "s1")
	request.Header.Set("Authorization", "Bearer tenant")
	response, err := router.RoundTrip(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(response.Body)
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure.Code
	} else if err != nil {
		t.Fatalf("not a fault: %v", err)
	}
	return string(data)
}

func TestRoutesByAPIAndModel(t *testing.T) {
	url := serve(t, echo)
	options := Options{Accounts: []Account{
		{Kind: dialect.OpenAI, BaseURL: url, Key: "one", Models: []string{"gpt-*"}},
		{Kind: dialect.OpenAI, BaseURL: url + "/", Key: "two", Models: []string{"org/llama.3"}},
		{Kind: dialect.Anthropic, BaseURL: url, Key: "three"},
	}}
	for _, c := range []struct{ path, body, want string }{
		{"/v1/chat/completions?who=ada", `{"model":"gpt-5"}`, `/v1/chat/completions|Bearer one|||{"model":"gpt-5"}`},
		{"/v1/embeddings", `{"model":"org/llama.3"}`, `/v1/embeddings|Bearer two|||{"model":"org/llama.3"}`},
		{"/v1/messages?beta=true", `{"model":"gpt-5"}`, `/v1/messages?beta=true||three||{"model":"gpt-5"}`},
		{"/v1/responses", `{"model":"org/llama-3"}`, "model_not_allowed"},
		{"/v1/responses/../files", `{}`, "unknown_route"},
		{"/v1/responses", ``, "wrong_method"},
	} {
		if got := ask(t, options, c.path, c.body); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.path, c.body, got, c.want)
		}
	}
}

func TestTheRulesForASharedAccount(t *testing.T) {
	options := Options{Shared: true, Accounts: []Account{{BaseURL: serve(t, echo)}}}
	for fields, want := range map[string]string{
		`"user":"u","store":true`:                                                                          `{"model":"m","store":false}`,
		`"input":"hi","previous_response_id":null`:                                                         `"previous_response_id":null,"store":false}`,
		`"tools":[{"parameters":{"file_id":1,"url":"http://x"}}]`:                                          `"parameters"`,
		`"messages":[{"content":[{"input":{"url":"x","Model":1}}]}]`:                                       `"Model"`,
		`"tools":[{"container":{"type":"auto"}}]`:                                                          `"auto"`,
		`"input":[{"image_url":"data:image/png;base64,AA"}]`:                                               `base64,AA`,
		`"previous_response_id":"resp_1"`:                                                                  "stored_object",
		`"conversation":{"id":"c"}`:                                                                        "stored_object",
		`"prompt":{"id":"p"}`:                                                                              "stored_object",
		`"background":true`:                                                                                "stored_object",
		`"input":[{"id":"msg_1"}]`:                                                                         "stored_object",
		`"input":[{"type":"item\u005freference","id":"msg_1"}]`:                                            "stored_object",
		`"input":[{"content":[{"file\u005fid":"f"}]}]`:                                                     "stored_object",
		`"tools":[{"container":{"type":"auto","file_ids":["f"]}}]`:                                         "stored_object",
		`"tools":[{"vector_store_ids":["v"]}]`:                                                             "stored_object",
		`"messages":[{"content":[{"image_url":{"url":"http://x/a"}}]}]`:                                    "remote_url",
		`"messages":[{"content":[{"image_url":{"url":"file:///a"}}]}]`:                                     "remote_url",
		`"messages":[{"content":[{"type":"image_url","image_url":{"type":"x_result","url":"http://x"}}]}]`: "remote_url",
		`"tools":[{"type":"mcp","server_url":"https://x"}]`:                                                "remote_url",
		`"input":[{"type":"image_generation_call","id":"ig_1"}]`:                                           "stored_object",
		`"input":[{"type":"reasoning","id":"rs_1","summary":[{"text":"s"}],"content":[]}]`:                 "stored_object",
		`"input":[{"type":"reasoning","id":"rs_1","content":[{"text":"t"}]}]`:                              "rs_1",
		`"input":[{"type":"reasoning","id":"rs_1","encrypted_content":"e"}]`:                               "rs_1",
		`"kv_transfer_params":{"remote_host":"h"}`:                                                         "stored_object",
		`"metadata":{"url":"https://x"}`:                                                                   `{"model":"m","store":false}`,
		`"MODEL":"other"`:                                                                                  "ambiguous_field",
		`"ſtore":true`:                                                                                     "ambiguous_field",
	} {
		if got := ask(t, options, "/v1/responses", `{"model":"m",`+fields+"}"); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
	if got := ask(t, options, "/v1/messages", `{"messages":[{"content":[{"type":"browser_state","tabs":[{"url":"https://x"}]}]}]}`); !strings.Contains(got, "https://x") {
		t.Errorf("a browser's tab gave %s", got)
	}
	options.AllowRemoteURLs = true
	if got := ask(t, options, "/v1/messages", `{"source":{"url":"https://x"}}`); !strings.Contains(got, "https://x") {
		t.Errorf("an allowed URL gave %s", got)
	}
}

func TestWhatAProviderMayAnswer(t *testing.T) {
	const key = "sk-operators-key"
	for want, handler := range map[string]http.HandlerFunc{
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/v1/other", http.StatusTemporaryRedirect)
		},
		"bad key ********\n": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "bad key "+key, http.StatusUnauthorized)
		},
		"unreadable_answer": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "br") },
		"unpacked": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			fmt.Fprint(packer, "unpacked")
			packer.Close()
		},
		"connection_broken": func(w http.ResponseWriter, _ *http.Request) {
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		},
	} {
		if got := ask(t, Options{Accounts: []Account{{BaseURL: serve(t, handler), Key: key}}}, "/v1/responses", "{}"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASilentProviderTimesOut(t *testing.T) {
	for _, timeouts := range []Timeouts{{FirstByte: 20 * time.Millisecond}, {Idle: 20 * time.Millisecond}} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if timeouts.Idle > 0 {
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		if got := ask(t, Options{Accounts: []Account{{BaseURL: url}}, Timeouts: timeouts}, "/v1/responses", "{}"); got != "timeout" {
			t.Errorf("%+v: got %q", timeouts, got)
		}
	}
}

func TestModelsAreJoinedAndFiltered(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"a"},{"id":"b"},{"id":"c"}]}`)
	})
	got := ask(t, Options{Accounts: []Account{{BaseURL: url, Models: []string{"c"}}, {BaseURL: url, Models: []string{"a", "c"}}}}, "/v1/models", "")
	if want := `"data":[{"id":"c"},{"id":"a"}]`; !strings.Contains(got, want) {
		t.Fatalf("got %s", got)
	}
}

func TestAccountsAreChecked(t *testing.T) {
	for url, ok := range map[string]bool{
		"http://localhost:8000/v1": true, "https://api.example.com/v1": true,
		"ftp://api.example.com/v1": false, "api.example.com": false, "https://u:p@api.example.com/v1": false,
	} {
		if _, err := New(Options{Accounts: []Account{{BaseURL: url}}}); (err == nil) != ok {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestAConnectionThatLlamaCppWillDropIsNotUsedAgain(t *testing.T) {
	for server, want := range map[string]string{"llama.cpp": "true true false ", "uvicorn": "true false false "} {
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Server", server)
			fmt.Fprint(w, r.Close, " ")
		})
		router, err := New(Options{Accounts: []Account{{BaseURL: url}}})
		testenv.Must(t, err)
		var closes strings.Builder
		for _, body := range []string{`{"stream":true}`, `{"stream":true}`, `{}`} {
			response, err := router.RoundTrip(httptest.NewRequest(http.MethodPost, "/v1/completions", strings.NewReader(body)))
			testenv.Must(t, err)
			_, _ = io.Copy(&closes, response.Body)
			response.Body.Close()
		}
		if router.Close(); closes.String() != want {
			t.Errorf("%s: got %s, want %s", server, &closes, want)
		}
	}
}

func TestABaseURLMayNotEndInARoute(t *testing.T) {
	for path, refused := range map[string]bool{"/v1/chat/completions": true, "/v1beta/openai/chat/completions/": true, "/v1/messages": true, "/models": false, "/v1": false} {
		if _, err := New(Options{Accounts: []Account{{BaseURL: "https://api.example.com" + path}}}); (err != nil) != refused {
			t.Errorf("%s: %v", path, err)
		}
	}
}
