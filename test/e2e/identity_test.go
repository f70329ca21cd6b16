package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/core/detect"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// fingerprint stands in every header and field that could identify a user.
const fingerprint = "fingerprint7c1e"

// identifyingHeaders are those that real tools and SDKs send.
var identifyingHeaders = strings.Fields(`User-Agent X-App X-Claude-Code-Session-Id X-Stainless-Os X-Stainless-Runtime-Version
	X-Codex-Turn-Metadata X-Codex-Turn-State X-Codex-Window-Id Session-Id Thread-Id X-Client-Request-Id Originator Version
	X-Opencode-Session-Id X-Session-Affinity X-Session-Id Accept-Language Openai-Organization Openai-Project
	Anthropic-User-Profile-Id Anthropic-Workspace-Id Cookie Traceparent X-Forwarded-For Idempotency-Key X-Header-From-The-Future`)

func withFingerprints(r *http.Request) *http.Request {
	for _, name := range identifyingHeaders {
		r.Header.Set(name, fingerprint)
	}
	r.URL.RawQuery = "session=" + fingerprint
	return r
}

func TestOnlyListedHeadersPassInEitherDirection(t *testing.T) {
	path := startPath(t, rig.Options{Provider: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			for _, name := range []string{"Set-Cookie", "X-Codex-Turn-State", "Openai-Organization", "Etag", "X-Header-From-The-Future"} {
				w.Header().Set(name, fingerprint)
			}
			next.ServeHTTP(w, r)
		})
	}})
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		answer := rig.Do(t, withFingerprints(path.Request(t.Context(), p.API, p.Say("hello").Body())))
		answer.WantText(t, "hello")
		var headers strings.Builder
		testenv.Must(t, answer.Header.Write(&headers))
		rig.WantNone(t, "the tool", headers.String(), fingerprint)
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), fingerprint, path.Key)
}

func TestIdentityFieldsAreRemovedFromTheBody(t *testing.T) {
	path := startPath(t, rig.Options{})
	const itemID = "019b7f3c-52d1-7c22-a84b-ef24c58c3676" // holds the time
	const openAI = `"user":"§","safety_identifier":"§","prompt_cache_key":"§","metadata":{"ticket":"§"},`
	for api, members := range map[mock.API]string{
		mock.Chat:        openAI + `"web_search_options":{"user_location":{"approximate":{"city":"§"}}},"messages":[{"role":"user","name":"§","content":"hi"}]`,
		mock.Completions: `"user":"§","prompt":"hi"`,
		mock.Embeddings:  `"user":"§","input":"hi"`,
		mock.Responses: openAI + `"client_metadata":{"x-codex-installation-id":"§"},"storage_routing":{"routing_key":"§"},
			"tools":[{"type":"web_search","user_location":{"city":"§"}}],
			"input":[{"type":"message","id":"msg_` + itemID + `","role":"user","content":"hi","internal_chat_message_metadata_passthrough":{"turn_id":"§"}}]`,
		mock.Messages: `"metadata":{"user_id":"{\"device_id\":\"§\"}"},"tools":[{"type":"web_search_20250305","name":"web_search","user_location":{"city":"§"}}],
			"system":[{"type":"text","text":"x-anthropic-billing-header: cc_version=2.1.358.§;"},{"type":"text","text":"Be brief."}],
			"safeguards":[{"classifier_context":{"user_identity":"§","home_dir":"/home/§"}}],"messages":[{"role":"user","content":"hi"}]`,
	} {
		got := forwarded(t, path, api, `{"model":"mock-ok",`+strings.ReplaceAll(members, "§", fingerprint)+"}")
		rig.WantNone(t, string(api), got, fingerprint, itemID)
		if len(path.LastTrace(t).RemovedFields) == 0 {
			t.Errorf("%s: the trace lists no removed field", api)
		}
		if api == mock.Messages && !gjson.Get(got, "safeguards.0.classifier_context").IsObject() {
			t.Errorf("the provider's own safety check lost its input: %s", got)
		}
	}
}

func TestThePromptCacheKeyHoldsForOneConversationOnly(t *testing.T) {
	path := startPath(t, rig.Options{})
	key := func(session string, p rig.Prompt) string {
		return gjson.Get(forwarded(t, path, p.API, `{"prompt_cache_key":"`+session+`",`+p.Body()[1:]), "prompt_cache_key").Str
	}
	p := rig.Prompt{API: mock.Responses}
	first := key("session-1", p.Say("plan the garden"))
	if later := key("session-1", p.Say("plan the garden").Say("ok").Say("go on")); first == "" || later != first {
		t.Errorf("one conversation has the keys %q and %q", first, later)
	}
	if other := key("session-2", p.Say("mend the roof")); other == first {
		t.Errorf("two conversations share the key %q", first)
	}
}

func TestTheUsersOwnIdentityIsHiddenAndPathsComeBackExact(t *testing.T) {
	path := startPath(t, rig.Options{Identity: detect.Identity{
		Login: "zcanary", Home: "/home/zcanary", Host: "wrenbox-17", GitName: "Zelda Vantongeren", GitEmail: "zv@corp.example.com",
		Remotes: []string{"git@code.example.com:acme-holdings/merger.git"},
	}})
	const text = `cwd /home/zcanary/work/app, memory in ~/.claude/projects/-home-zcanary-work-app/, once C:\Users\zcanary\work
-rw-r--r-- 1 zcanary zcanary 12 notes.txt
zcanary@wrenbox-17:~$ git log
Author: Zelda Vantongeren <zv@corp.example.com>
origin git@code.example.com:acme-holdings/merger.git (fetch)`
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		path.Ask(t, p.Say(text)).WantText(t, text)
		if got := gjson.Get(path.Ask(t, p.With(mock.ModelTool).Say(text)).Arguments(), "text").Str; got != text {
			t.Errorf("the tool got %s", got)
		}
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), "zcanary", "wrenbox", "Zelda", "Vantongeren", "zv@", "acme-holdings")
}
