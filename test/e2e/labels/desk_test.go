package labels

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"

	"tunic/core/base/fault"
	"tunic/core/guard"
	"tunic/core/privacy"
	"tunic/desktop/vault"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// desk is a sidecar's guard with a vault on disk, in front of a scripted model.
type desk struct {
	t       *testing.T
	dir     string
	config  guard.Config
	guard   *guard.Guard
	model   *rig.Provider
	script  func(body string) mock.Reply
	reply   mock.Reply // the latest
	sent    string     // the latest body that the provider got
	outcome guard.Outcome
}

var vaultKey = []byte("a key for the tests' vaults")

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, dir: t.TempDir(), config: guard.Config{Hop: fault.Sidecar, Policy: privacy.SidecarPolicy(), Profile: "first"}}
	d.model = rig.NewProvider(func(r mock.Request) mock.Reply {
		d.sent = string(r.Body)
		d.reply = d.script(d.sent)
		return d.reply
	})
	d.restart()
	return d
}

// restart leaves only what is on disk.
func (d *desk) restart() {
	var err error
	d.config.Store, err = vault.Open(d.dir, vaultKey, func(err error) { d.t.Error(err) })
	testenv.Must(d.t, err)
	d.reconfigure()
}

func (d *desk) reconfigure() {
	var err error
	d.guard, err = guard.New(d.config, d)
	testenv.Must(d.t, err)
}

// RoundTrip gives each answer a signature of its own, which holds its thinking.
func (d *desk) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	d.model.ServeHTTP(recorder, r)
	signature := rand.Text() + "=" + hex.EncodeToString([]byte(d.reply.Thinking))
	response := recorder.Result()
	body := bytes.ReplaceAll(recorder.Body.Bytes(), []byte(mock.Signature), []byte(signature))
	// In small reads, each event is released before the next has come.
	response.Body, response.ContentLength = io.NopCloser(iotest.OneByteReader(bytes.NewReader(body))), -1
	return response, nil
}

// reader is a tool that reads some events of an answer and then goes away.
type reader struct {
	*httptest.ResponseRecorder
	left   int // negative for all
	onLast func()
}

func (r *reader) Write(p []byte) (int, error) {
	if r.left == 0 {
		return 0, io.ErrClosedPipe
	}
	if r.left--; r.left == 0 && r.onLast != nil {
		r.onLast()
	}
	return r.ResponseRecorder.Write(p)
}

func (d *desk) exchange(a api, history []turn, stream bool, tool *reader) turn {
	d.t.Helper()
	path, body := a.request(history, stream)
	tool.ResponseRecorder = httptest.NewRecorder()
	d.outcome = d.guard.Serve(tool, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), guard.Call{})
	if f := d.outcome.Fault; tool.Code != http.StatusOK || f != nil && f.Status != fault.StatusClientGone {
		d.t.Fatalf("%v: %s", f, tool.Body)
	}
	answer := turn{role: "assistant"}
	for line := range strings.Lines(tool.Body.String()) {
		if data, isData := strings.CutPrefix(line, "data: "); isData || !stream {
			a.read(&answer, gjson.Parse(data))
		}
	}
	return answer
}

// ask has the model give a set reply to a history.
func (d *desk) ask(a api, reply mock.Reply, history ...turn) turn {
	d.t.Helper()
	d.script = func(string) mock.Reply { return reply }
	return d.exchange(a, history, true, &reader{left: -1})
}

// killAfter streams an answer, and kills the sidecar as the tool gets some event.
func (d *desk) killAfter(events int, a api, history []turn) turn {
	left := d.t.TempDir()
	tool := &reader{left: events, onLast: func() { testenv.Must(d.t, os.CopyFS(left, os.DirFS(d.dir))) }}
	answer := d.exchange(a, history, true, tool)
	if tool.left == 0 {
		d.dir = left
	}
	d.restart()
	return answer
}

func (d *desk) wantSent(parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if !strings.Contains(d.sent, strings.Trim(q(part), `"`)) {
			d.t.Errorf("the provider did not get %q: %s", part, d.sent)
		}
	}
}

func (d *desk) wantHidden(values ...string) {
	d.t.Helper()
	rig.WantNone(d.t, "the provider", d.sent, values...)
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %q\nwant %q", got, want)
	}
}

func calls(tool, name, value string) mock.Reply {
	return mock.Reply{Calls: []mock.Call{{Name: tool, Arguments: "{" + q(name) + ":" + q(value) + "}"}}}
}

func (t turn) argument(name string) string { return gjson.Get(t.input, name).Str }

func eachAPI(t *testing.T, test func(*testing.T, *desk, api)) {
	for _, a := range apis {
		t.Run(a.name, func(t *testing.T) { test(t, newDesk(t), a) })
	}
}
