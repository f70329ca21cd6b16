// Package mock is a stand-in provider for demos and tests. It serves OpenAI's
// Chat Completions, Completions, Embeddings, Responses and Models,
// Anthropic's Messages and count_tokens, and Gemini's API; the model's name
// picks the answer.
//
// It imports nothing of Tunic, so what it reports having received is an
// independent witness of what the guard let through.
package mock

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// maxBody is above anything that Tunic forwards.
const maxBody = 64 << 20

// Options adjust a mock. The zero value works. Hooks are called on each
// request's own goroutine.
type Options struct {
	// Key, if set, is required as a Bearer token, or in x-api-key or x-goog-api-key.
	Key string
	// Pace is the pause before each streamed delta, unless the Reply sets one.
	Pace time.Duration
	// Observe sees every request, on any path, before it is checked.
	Observe func(Request)
	// Script, if set, replaces Answer as the source of replies.
	Script func(Request) Reply
	// Abandoned is called when the caller leaves before the reply's end.
	Abandoned func(Request)
}

// API names a route.
type API string

// The routes.
const (
	Chat        API = "/v1/chat/completions"
	Completions API = "/v1/completions"
	Embeddings  API = "/v1/embeddings"
	Responses   API = "/v1/responses"
	Messages    API = "/v1/messages"
	CountTokens API = "/v1/messages/count_tokens"
)

type provider struct {
	Options
	routes *http.ServeMux
	serial atomic.Int64
}

// New returns a provider whose base URL ends in /v1.
func New(options Options) http.Handler {
	p := &provider{Options: options, routes: http.NewServeMux()}
	if p.Script == nil {
		p.Script = Answer
	}
	p.routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	p.route("GET /v1/models", (*responder).models)
	p.route("GET /v1/models/{model...}", (*responder).model)
	p.route("POST "+string(Embeddings), (*responder).embeddings)
	p.route("POST "+string(CountTokens), (*responder).countTokens)
	p.route("POST "+string(Chat), p.generate((*responder).chat, (*responder).streamChat))
	p.route("POST "+string(Completions), p.generate((*responder).completion, (*responder).streamCompletion))
	p.route("POST "+string(Responses), p.generate((*responder).response, (*responder).streamResponse))
	p.route("POST "+string(Messages), p.generate((*responder).message, (*responder).streamMessage))
	p.route("GET "+geminiModels, (*responder).models)
	p.route("GET "+geminiModels+"/{model}", (*responder).model)
	p.route("POST "+geminiModels+"/{call}", p.gemini)
	p.route("/", func(x *responder) { x.fail(http.StatusNotFound, "the mock has no such route") })
	return p.routes
}

func (p *provider) route(pattern string, serve func(*responder)) {
	p.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		x := &responder{w: w, r: r, serial: p.serial.Add(1)}
		x.Request = Request{API: API(r.URL.Path), Method: r.Method, Query: r.URL.RawQuery, Header: r.Header, Body: body}
		if call := r.PathValue("call"); err == nil && call != "" {
			err = x.parseGemini(call)
		} else if err == nil && r.Method == http.MethodPost {
			err = x.parse()
		}
		if p.Observe != nil {
			p.Observe(x.Request)
		}
		switch {
		case p.Key != "" && r.Header.Get("Authorization") != "Bearer "+p.Key && r.Header.Get("X-Api-Key") != p.Key && r.Header.Get("X-Goog-Api-Key") != p.Key:
			x.fail(http.StatusUnauthorized, "the mock does not know this key")
		case err != nil:
			x.fail(http.StatusBadRequest, "the mock cannot read the request: "+err.Error())
		default:
			serve(x)
		}
		if x.abandoned && p.Abandoned != nil {
			p.Abandoned(x.Request)
		}
	})
}

func (p *provider) generate(whole func(*responder) string, stream func(*responder)) func(*responder) {
	return func(x *responder) {
		x.reply = p.Script(x.Request)
		if x.reply.Pace == 0 {
			x.reply.Pace = p.Pace
		}
		x.pause(x.reply.Wait)
		switch {
		case x.abandoned:
		case x.reply.Status != 0:
			x.fail(x.reply.Status, x.reply.text())
		case x.Stream:
			x.w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
			x.w.Header().Set("Cache-Control", "no-cache")
			stream(x)
		default:
			x.send(whole(x))
		}
	}
}
