package daemon

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tunic/server/config"
	"tunic/server/mock"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type logBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (t *logBuffer) Write(p []byte) (int, error) {
	t.Lock()
	defer t.Unlock()
	return t.text.Write(p)
}

func (t *logBuffer) String() string {
	t.Lock()
	defer t.Unlock()
	return t.text.String()
}

// testGateway is a running gateway, with a key "k" called algo unless its
// settings have keys of their own.
type testGateway struct {
	*Daemon
	head string
	logs logBuffer
	stop func() error
}

func startGateway(t *testing.T, upstream http.Handler, settings string) *testGateway {
	if upstream == nil {
		upstream = mock.New(mock.Options{Key: "sk-upstream"})
	}
	provider := httptest.NewServer(upstream)
	t.Cleanup(provider.Close)
	if !strings.Contains(settings, "keys:") {
		settings += "\nkeys:\n- {name: algo, key: k}\n"
	}
	g := &testGateway{head: "listen: 127.0.0.1:0\nupstream: {base_url: '" + provider.URL + "/v1', api_key: sk-upstream}\n"}
	path := filepath.Join(t.TempDir(), "gateway.yaml")
	must(0, os.WriteFile(path, []byte(g.head+settings), 0o600))
	g.Daemon = must(Start(config.RoleGateway, path, &g.logs))
	g.stop = sync.OnceValue(func() error {
		http.DefaultClient.CloseIdleConnections()
		return g.Stop(context.Background())
	})
	t.Cleanup(func() { _ = g.stop() })
	return g
}

// rewrite saves the file in place, as most editors do.
func (g *testGateway) rewrite(settings string) {
	must(0, os.WriteFile(g.path, []byte(g.head+settings), 0o600))
}

func (g *testGateway) auditFile() string { return strings.TrimSuffix(g.path, "yaml") + "audit.jsonl" }

func (g *testGateway) send(key, model string, stream bool, prompt string) *http.Response {
	body := fmt.Sprintf(`{"model":%q,"stream":%t,"messages":[{"role":"user","content":%q}]}`, model, stream, prompt)
	request := must(http.NewRequest(http.MethodPost, "http://"+g.mainListener.Addr().String()+"/v1/chat/completions", strings.NewReader(body)))
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	return must(http.DefaultClient.Do(request))
}

func read(response *http.Response) (int, string) {
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (g *testGateway) status(key string) int {
	status, _ := read(g.send(key, mock.ModelOK, false, "hello"))
	return status
}

func (g *testGateway) want(t *testing.T, key string, status int) {
	t.Helper()
	if got := g.status(key); got != status {
		t.Fatalf("key %s: got %d, want %d\n%s", key, got, status, g.logs.String())
	}
}

func (g *testGateway) get(path string) (int, string) {
	return read(must(http.Get("http://" + g.mainListener.Addr().String() + path)))
}
