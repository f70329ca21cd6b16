package control

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tunic/core/detect"
	"tunic/desktop/demo"
	"tunic/desktop/keychain"
	"tunic/desktop/trace"
	"tunic/test/testenv"
)

func TestMain(m *testing.M) {
	keychain.ServeChild()
	goleak.VerifyTestMain(m)
}

func startDemo(t testing.TB, servers demo.Options) *Controller {
	c := New(Options{Demo: true, OpenDemo: servers.Open, Listen: "127.0.0.1:0", Identity: &detect.Identity{}})
	t.Cleanup(c.Close)
	testenv.Must(t, c.Start(t.Context()))
	return c
}

func chat(c *Controller, model, text string, stream bool) *http.Request {
	body, _ := json.Marshal(map[string]any{"model": model, "stream": stream, "messages": []map[string]string{{"role": "user", "content": text}}})
	r, _ := http.NewRequest(http.MethodPost, c.State().BaseURL+"/chat/completions", strings.NewReader(string(body)))
	r.Header = http.Header{"Authorization": {"Bearer " + c.State().Key}, "Content-Type": {"application/json"}}
	r.Close = true
	return r
}

func newest(c *Controller) (t trace.Trace) {
	if list := c.Traces().List(); len(list) > 0 {
		t, _ = c.Traces().Get(list[0].ID)
	}
	return t
}

func finished(t testing.TB, c *Controller) trace.Trace {
	t.Helper()
	testenv.Eventually(t, "the trace ends", func() bool { return newest(c).State != trace.Running })
	return newest(c)
}
