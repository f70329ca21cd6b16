package faults

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/oblivious/wire"
	"tunic/core/redact"
	"tunic/desktop/sidecar"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// sink is a provider that keeps the last body unparsed, and answers with a label.
type sink struct{ last atomic.Pointer[string] }

func (s *sink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var got strings.Builder
	_, _ = io.Copy(&got, r.Body)
	s.last.Store(new(got.String()))
	r.Body = io.NopCloser(strings.NewReader(rig.Prompt{API: mock.API(r.URL.Path)}.Say("[EMAIL_1]").Body()))
	mock.New(mock.Options{}).ServeHTTP(w, r)
}

// sized returns a request of exactly size bytes: filler, and a value at its very end.
func sized(api mock.API, filler string, size int) string {
	before, after, _ := strings.Cut(rig.Prompt{API: api}.Say("§ "+rig.Email).Body(), "§")
	room := size - len(before) - len(after)
	return before + strings.Repeat(filler, room/len(filler)) + strings.Repeat(" ", room%len(filler)) + after
}

const prose = `func main() { fmt.Println(\"the quick brown fox\") }\nIt jumps over the lazy dog. `

func TestABodyOf32MiBWorks(t *testing.T) {
	t.Parallel()
	var provider sink
	d := capped(t, rig.Deploy(t, rig.Plan{Provider: &provider}), 600, 30*time.Second)
	for _, api := range rig.Conversing {
		d.Post(t, api, sized(api, prose, httpx.MaxRequest)).WantText(t, rig.Email)
		if got := *provider.last.Load(); len(got) < httpx.MaxRequest-100 || !strings.Contains(got[len(got)-2000:], " [EMAIL_1]") {
			t.Errorf("%s: the provider got %d bytes, ending in %s", api, len(got), got[len(got)-100:])
		}
	}
}

// An agent sends its whole history with every turn.
func TestHistoryIsNotScannedAgain(t *testing.T) {
	t.Parallel()
	d := rig.Deploy(t, rig.Plan{Provider: &sink{}})
	cost := func(version int) time.Duration {
		p := rig.Prompt{API: mock.Chat}
		for turn := range 40 {
			p = p.Say(fmt.Sprintln(version, turn) + strings.Repeat("Yesterday Mr. Low paid 12 of 340 at Gate 7, Key West. ", 2000))
		}
		before := cpuTime(t, d.Sidecar)
		if answer := d.Ask(t, p); !answer.OK() {
			t.Fatalf("got %s", answer)
		}
		return cpuTime(t, d.Sidecar) - before
	}
	var unseen, repeated time.Duration
	for version := range 3 {
		unseen += cost(version)
		repeated += cost(version)
	}
	if t.Logf("unseen: %v of CPU; repeated: %v", unseen, repeated); repeated > unseen*2/3 {
		t.Error("repeated history costs nearly as much as new text")
	}
}

// Work that grew with the square of these would take hours.
func TestAwkwardTextBelowTheLimitsStaysCheap(t *testing.T) {
	t.Parallel()
	var distinct strings.Builder
	for n := 0; distinct.Len() < 8<<20; n++ {
		fmt.Fprintf(&distinct, "u%d@corp.example.com ", n)
	}
	for name, filler := range map[string]string{
		"brackets": "[", "unfinished labels": "[EMAIL_1", "one value": rig.Email + " ", "distinct values": distinct.String(),
		"digits": "4", "escapes": `\\`, "one word": "a",
	} {
		t.Run(name, func(t *testing.T) {
			var provider sink
			d := capped(t, rig.Deploy(t, rig.Plan{Provider: &provider}), 500, 15*time.Second)
			if answer := d.Post(t, mock.Chat, sized(mock.Chat, filler, 10<<20)); !answer.OK() {
				t.Fatalf("got %s", answer)
			}
			if strings.Contains(*provider.last.Load(), "@corp") {
				t.Error("a value reached the provider")
			}
		})
	}
}

func TestAFileOfManyLinesInATextStaysCheap(t *testing.T) {
	t.Parallel()
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	var mail strings.Builder
	for line := range slices.Chunk(append([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"), data...), 57) {
		mail.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	d := capped(t, rig.Deploy(t, rig.Plan{}), 300, 15*time.Second)
	d.Ask(t, rig.Prompt{API: mock.Chat}.Say(mail.String())).WantText(t, mail.String())
}

// endless repeats one text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte(e), max(1, len(p)/len(e)))), nil
}

// bomb is a small body that decodes to a gibibyte: both formats allow one
// compressed piece to follow another.
func bomb(encoding string) string {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	if encoding == "zstd" {
		w, _ = zstd.NewWriter(&out)
	}
	_, _ = w.Write(bytes.Repeat([]byte(" "), 1<<20))
	w.Close()
	return strings.Repeat(out.String(), 1<<10)
}

func TestARequestPastALimitIsRefusedCheaply(t *testing.T) {
	t.Parallel()
	var provider sink
	d := capped(t, rig.Deploy(t, rig.Plan{Provider: &provider}), 600, 15*time.Second)
	refused := func(name string, r *http.Request, status int, words string) {
		t.Run(name, func(t *testing.T) {
			answer := rig.Do(t, r)
			answer.WantRefusal(t, status, "tunic sidecar")
			answer.WantFault(t, words)
		})
	}
	request := func(body string) *http.Request { return d.Request(t.Context(), mock.Chat, body) }
	with := func(value string) *http.Request { return request(`{"model":"m","messages":[],"x":` + value + "}") }

	wantStatus(t, dial(t, d.Sidecar.Addr, head(d.Sidecar, string(mock.Chat), d.Key, "application/json", httpx.MaxRequest+1)), http.StatusRequestEntityTooLarge)
	unsized := request("")
	unsized.Body, unsized.GetBody, unsized.ContentLength = io.NopCloser(io.LimitReader(endless(" "), httpx.MaxRequest+1)), nil, -1
	refused("a body of undeclared size", unsized, http.StatusRequestEntityTooLarge, "32 MiB")
	for _, encoding := range []string{"gzip", "zstd"} {
		r := request(bomb(encoding))
		r.Header.Set("Content-Encoding", encoding)
		refused(encoding, r, http.StatusRequestEntityTooLarge, "32 MiB")
	}
	refused("depth", with(strings.Repeat("[", 1<<20)), http.StatusBadRequest, fmt.Sprint(jsontree.MaxDepth))
	refused("values", with("["+strings.Repeat("0,", jsontree.MaxValues)+"0]"), http.StatusBadRequest, "values")
	refused("findings", with(`"`+strings.Repeat(rig.Email+" ", redact.MaxFindings+1)+`"`), http.StatusBadRequest, "500")
	var files strings.Builder
	for n := range 100_000 {
		fmt.Fprintf(&files, `"k%d":"data:text/plain;base64,YWJj",`, n)
	}
	refused("files in one object", with("{"+files.String()+`"type":"text"}`), http.StatusBadRequest, "2000 attached files")
	for _, s := range d.Hops() {
		wantStatus(t, dial(t, s.Addr, "GET /healthz HTTP/1.1\r\nHost: "+s.Addr+"\r\nX: "+strings.Repeat("x", httpx.MaxHeader+8<<10)+"\r\n\r\n"), http.StatusRequestHeaderFieldsTooLarge)
	}
	if provider.last.Load() != nil {
		t.Error("one of them was forwarded")
	}
	d.Ask(t, prompt(mock.Chat, "", false)).WantText(t, rig.Email)
}

func TestAnAnswerPastALimitEndsInAnError(t *testing.T) {
	t.Parallel()
	d := capped(t, rig.Deploy(t, rig.Plan{Provider: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if request, _ := io.ReadAll(r.Body); bytes.Contains(request, []byte(`"stream":true`)) {
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, "data: ")
		} else {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = io.Copy(w, io.MultiReader(strings.NewReader(`{"choices":[{"text":"`), endless("word ")))
	})}), 500, 15*time.Second)
	for stream, limit := range map[bool]string{false: "64 MiB", true: "32 MiB"} {
		answer := d.Ask(t, prompt(mock.Completions, "", stream))
		answer.WantFault(t, "tunic provider")
		answer.WantFault(t, limit)
	}
}

func TestACallerWithNoKeyIsRefusedBeforeItsBody(t *testing.T) {
	t.Parallel()
	d := capped(t, rig.Deploy(t, rig.Plan{}), 60, 10*time.Second)
	var callers []net.Conn
	for range 50 {
		callers = append(callers, dial(t, d.Sidecar.Addr, head(d.Sidecar, string(mock.Chat), "wrong", "application/json", 30<<20)))
		for _, s := range []*rig.Server{d.Relay, d.Exit} {
			callers = append(callers, dial(t, s.Addr, head(s, wire.RequestPath, "wrong", wire.ChunkedRequest, 30<<20)))
		}
	}
	for _, conn := range callers {
		wantStatus(t, conn, http.StatusUnauthorized)
	}
}

func TestRequestsPastTheSidecarsLimitAreToldToWait(t *testing.T) {
	t.Parallel()
	d := capped(t, rig.Deploy(t, rig.Plan{}), 300, 15*time.Second)
	hold := head(d.Sidecar, string(mock.Chat), d.Key, "application/json", 100)
	var held []net.Conn
	for range sidecar.MaxInFlight - 1 {
		held = append(held, dial(t, d.Sidecar.Addr, hold))
	}
	var answer *rig.Answer
	ask := func() bool {
		answer = d.Ask(t, prompt(mock.Chat, mock.ModelOK, false))
		return answer.OK()
	}
	testenv.Eventually(t, "the sidecar is full", func() bool {
		held = append(held, dial(t, d.Sidecar.Addr, hold))
		return !ask()
	})
	if answer.WantFault(t, "tunic sidecar"); answer.Header.Get("Retry-After") == "" {
		t.Errorf("no Retry-After with %s", answer)
	}
	for _, conn := range held {
		conn.Close()
	}
	testenv.Eventually(t, "there is room again", ask)
}

func TestTheRelaysOwnRefusalSaysWhenToRetry(t *testing.T) {
	t.Parallel()
	d := rig.Deploy(t, rig.Plan{Limits: []string{"--concurrency", "1"}})
	d.Open(t, prompt(mock.Chat, mock.ModelStall, true))
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		answer := d.Ask(t, p.Say("one too many"))
		if answer.WantRefusal(t, http.StatusTooManyRequests, "tunic relay"); answer.Header.Get("Retry-After") == "" {
			t.Errorf("no Retry-After with %s", answer)
		}
	})
}
