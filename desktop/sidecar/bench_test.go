package sidecar_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/conversation"
	"tunic/core/guard"
	"tunic/core/privacy"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/tally"
	"tunic/desktop/trace"
	"tunic/test/testenv"
)

type cannedProvider struct{}

func (cannedProvider) RoundTrip(*http.Request) (*http.Response, error) {
	answer := []byte(`{"choices":[{"index":0,"message":{"role":"assistant","content":"Sent to [EMAIL_1]."}}]}`)
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: httpx.Body(answer), ContentLength: int64(len(answer)),
	}, nil
}

// BenchmarkHandler shows what the handler, the trace and the log add to the guard,
// and how much memory the traces then hold.
func BenchmarkHandler(b *testing.B) {
	for _, turns := range []int{1, 10000} {
		const turn = `{"role":"user","content":"Please write to ada@example.org about the meeting that we moved."},`
		text := []byte(`{"model":"m","messages":[` + strings.TrimSuffix(strings.Repeat(turn, turns), ",") + `]}`)
		g, err := guard.New(guard.Config{Hop: fault.Sidecar, Policy: privacy.SidecarPolicy(), Store: conversation.NewStore(conversation.StoreOptions{})}, cannedProvider{})
		testenv.Must(b, err)
		log := tally.Open(b.TempDir())
		b.Cleanup(log.Close)
		handler := sidecar.New(sidecar.Config{Traces: trace.NewStore(profile.MaxTraces), Began: func() {}, Ended: log.Add})
		handler.Configure(sidecar.Setup{Key: "key", Guard: g, Rules: privacy.SidecarPolicy().Input})
		run := func(name string, serve http.HandlerFunc) {
			b.Run(fmt.Sprintf("%s/%d bytes", name, len(text)), func(b *testing.B) {
				for b.Loop() {
					r, _ := http.NewRequest(http.MethodPost, "http://127.0.0.1/v1/chat/completions", httpx.Body(append([]byte{}, text...)))
					r.Header = http.Header{"X-Api-Key": {"key"}, "Content-Type": {"application/json"}, "User-Agent": {"curl/8"}}
					w := httptest.NewRecorder()
					if serve(w, r); w.Code != http.StatusOK {
						b.Fatal(w.Body)
					}
				}
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "MiB-live")
				runtime.KeepAlive(serve)
			})
		}
		run("guard alone", func(w http.ResponseWriter, r *http.Request) { g.Serve(w, r, guard.Call{}) })
		run("handler", handler.ServeHTTP)
	}
}
