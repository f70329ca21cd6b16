package guard

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tunic/core/base/jsontree"
	"tunic/core/privacy"
	"tunic/core/release"
)

var fragments = []string{
	"ada@corp.io", "bo@corp.io", "13812345678", "4111 1111 1111 1111", "QX123456", "x_QX123456", "password=hunter2xyz! ",
	"[EMAIL_1]", "[EMAIL_2]", `\[EMAIL_1\]`, "%5BEMAIL_1%5D", "[ TICKET_1 ]", "[EMAIL_", "[", "]", "%", `\`, `"`, "1]",
	" ", " ", " ", "\n", ", ", "电话", "😀", "plain words", "{", "}", ": a ",
}

func randomText(random *rand.Rand) string {
	text := "."
	for range random.IntN(14) {
		text += fragments[random.IntN(len(fragments))]
	}
	return text
}

func randomPieces(random *rand.Rand, text string) (pieces []string) {
	for runes := []rune(text); len(runes) > 0; {
		n := 1 + random.IntN(min(len(runes), 6))
		pieces, runes = append(pieces, string(runes[:n])), runes[n:]
	}
	return pieces
}

// checkRoundTrip has the model repeat what it was sent, in pieces: as text and
// as a tool's argument.
func checkRoundTrip(t *testing.T, r *rig, random *rand.Rand, turns []string) {
	t.Helper()
	send := func() string {
		r.answer = "{}"
		return strings.Join(r.say(turns...), "\n")
	}
	sent, original := send(), strings.Join(turns, "\n")
	r.answer = chatStream(contentDelta, randomPieces(random, sent)...)
	if got := joined(t, r.post(chat, chatOf(turns...))); got != original {
		t.Fatalf("sent %q\ngot  %q\nwant %q", sent, got, original)
	}
	sent = send() // what that answer restored may now be found under another category
	r.ask = func(context.Context, release.Question) release.Decision { return release.AllowOnce }
	r.answer = chatStream(argumentsDelta, randomPieces(random, "["+jsontree.Quote(sent)+"]")...)
	var got []string
	if decode(t, joined(t, r.post(chat, chatOf(turns...))), &got); got[0] != original {
		t.Fatalf("sent %q as an argument\ngot  %q\nwant %q", sent, got[0], original)
	}
}

func TestRestoringGivesTheOriginalForAnySplit(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 1)), newRig(t, ticketPolicy())
	for range 400 {
		checkRoundTrip(t, r, random, []string{randomText(random), randomText(random)})
	}
}

func TestALookalikeRightAfterAHiddenValueComesBackAsItWas(t *testing.T) {
	for _, lookalike := range []string{"[ EMAIL_1 ]", "[email_1]", "[email 1]", "<EMAIL_1>", "{EMAIL_1}", "【EMAIL_1】", "EMAIL_1", "[EMAIL_1]"} {
		for _, before := range []string{"13812345678", "%5BEMAIL_1%5D", "[EMAIL_1]", "rows[0]"} {
			checkRoundTrip(t, newRig(t, ticketPolicy()), rand.New(rand.NewPCG(5, 5)), []string{"ada@corp.io 13812345678", "to " + before + lookalike})
		}
	}
}

func TestHistoryKeepsItsBytesAsItGrowsAndAcrossARestart(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		r := newRig(t, ticketPolicy())
		var turns, before []string
		for range 8 {
			if random.IntN(3) == 0 {
				r = newRig(t, ticketPolicy())
			}
			turns = append(turns, randomText(random))
			sent := r.say(turns...)
			if !slices.Equal(sent[:len(before)], before) {
				t.Fatalf("turns %q\nwere %q\nnow  %q", turns, before, sent)
			}
			before = sent
			r.hear(strings.Join(sent, " "), turns...)
		}
	}
}

func TestALargeRequestComesOutAsIfItHadGrownTurnByTurn(t *testing.T) {
	random, grown := rand.New(rand.NewPCG(4, 4)), newRig(t, ticketPolicy())
	var turns, want []string
	for range 40 {
		turns = append(turns, randomText(random)+strings.Repeat(" plain words", 1000)+randomText(random))
		want = grown.say(turns...)
	}
	if got := newRig(t, ticketPolicy()).say(turns...); !slices.Equal(got, want) {
		t.Fatal("scanning ahead changed the result")
	}
}

func checkSplitEqualsWhole(t *testing.T, r *rig, random *rand.Rand, text string) {
	t.Helper()
	for _, form := range []struct {
		delta func(string) string
		text  string
	}{{contentDelta, text}, {argumentsDelta, text}, {argumentsDelta, `{"n":13812345678,"k":` + jsontree.Quote(text) + "}"}} {
		r.answer = chatStream(form.delta, form.text)
		whole := joined(t, r.post(chat, chatOf("ada@corp.io")))
		r.answer = chatStream(form.delta, randomPieces(random, form.text)...)
		if split := joined(t, r.post(chat, chatOf("ada@corp.io"))); split != whole {
			t.Fatalf("%q\nsplit %q\nwhole %q", form.text, split, whole)
		}
		if form.text != text && !json.Valid([]byte(whole)) {
			t.Fatalf("%q became %q", form.text, whole)
		}
	}
}

func redactingRig(t testing.TB) *rig {
	policy := privacy.GatewayPolicy()
	policy.Restore = true
	return newRig(t, policy)
}

func TestOutputRedactionDoesNotDependOnTheSplit(t *testing.T) {
	random, r := rand.New(rand.NewPCG(3, 3)), redactingRig(t)
	for range 200 {
		checkSplitEqualsWhole(t, r, random, randomText(random))
	}
}

func FuzzRedactAndRestore(f *testing.F) {
	f.Add(strings.Join(fragments[:9], " "), strings.Join(fragments[5:], ""), uint64(1))
	restoring, redacting := newRig(f, ticketPolicy()), redactingRig(f)
	f.Fuzz(func(t *testing.T, first, second string, seed uint64) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) {
			return
		}
		restoring.t, redacting.t = t, t
		random := rand.New(rand.NewPCG(seed, 0))
		// The full stops keep the turns from reading as JSON, whose values have two spellings.
		checkRoundTrip(t, restoring, random, []string{"." + first, "." + second})
		checkSplitEqualsWhole(t, redacting, random, second)
	})
}

// FuzzExchange gives the guard any request and any answer. What it forwards is
// JSON if the request was, and holds the planted value under no reading.
func FuzzExchange(f *testing.F) {
	f.Add(`{"messages":[{"content":"{\"a\":\"x\\nbo@corp.io\"}","tool_calls":[{"function":{"arguments":"{\"n\":13812345678}"}}]}],"user":1}`,
		chatStream(contentDelta, "[EMA", "IL_1]"), uint8(0))
	f.Add(`{"input":[{"type":"compaction","encrypted_content":"x"}],"prompt_cache_key":"k"}`, `{"output":[{"arguments":"[1]"}]}`, uint8(1))
	f.Add(`{"system":[{"text":"a"}],"safeguards":{"text_provenance":[]}}`, stream(`{"type":"content_block_delta","delta":{"text":"["}}`), uint8(2))
	r := redactingRig(f)
	f.Fuzz(func(t *testing.T, request, answer string, api uint8) {
		request = strings.Replace(request, "{", `{"planted":"to zq\u0040corp.io",`, 1)
		r.t, r.answer, r.sent, r.request = t, answer, "", nil
		r.post([]string{chat, responses, messages}[api%3], request)
		if r.sent == "" {
			return
		}
		r.request.Passages()
		var sent map[string]json.RawMessage
		if json.Valid([]byte(request)) {
			decode(t, r.sent, &sent)
		}
		if strings.Contains(string(sent["planted"]), "corp.io") {
			t.Fatalf("forwarded %s", r.sent)
		}
	})
}
