package faults

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// These wait out the real default time-outs, so they all wait together.
func TestStalls(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for 80 seconds")
	}
	t.Parallel()
	var all sync.WaitGroup
	run := func(name string, test func(*testing.T)) { all.Go(func() { t.Run(name, test) }) }
	run("a frozen provider is named", frozenProvider)
	run("a tool that stops sending is cut off", stalledSender)
	for link, tls := range map[string]bool{"HTTP1": false, "TLS": true} {
		for name, test := range map[string]func(*testing.T, rig.Plan){
			"a frozen relay is named":                   frozenHop("relay"),
			"a frozen exit is named":                    frozenHop("exit"),
			"a vanished network is named":               vanishedNetwork,
			"the first request after a sleep succeeds":  afterSleep,
			"a silent model outlasts every time-out":    silentModel,
			"a tool that stops reading holds the model": stalledReader,
			"a tool that reads slowly is not cut off":   slowReader,
		} {
			run(link+"/"+name, func(t *testing.T) { test(t, rig.Plan{TLS: tls}) })
		}
	}
	all.Wait()
}

// wantStallNamed requires that running streams and a new request fail in the name of hop.
func (s *site) wantStallNamed(t *testing.T, streams []*rig.Answer, hop string) {
	t.Helper()
	s.Ask(t, prompt(mock.Messages, mock.ModelOK, false)).WantFault(t, "tunic "+hop)
	for _, answer := range streams {
		answer.Finish().WantFault(t, "tunic "+hop)
	}
}

func frozenHop(hop string) func(*testing.T, rig.Plan) {
	return func(t *testing.T, plan rig.Plan) {
		s := newSite(t, plan)
		streams := s.openStreams(t)
		testenv.Freeze(t, s.Hops()[hop].Pid())
		s.wantStallNamed(t, streams, hop)
		s.Hops()[hop].Signal(t, syscall.SIGCONT)
		s.wantWorking(t)
	}
}

// A model may think for many minutes, so this one time-out is shortened.
func frozenProvider(t *testing.T) {
	s := newSite(t, rig.Plan{Exit: []string{"timeouts: {first_byte: 20s, idle: 20s}"}})
	streams := s.openStreams(t)
	testenv.Freeze(t, s.Mock.Pid())
	s.wantStallNamed(t, streams, "provider")
	s.Mock.Signal(t, syscall.SIGCONT)
	s.wantWorking(t)
}

func vanishedNetwork(t *testing.T, plan rig.Plan) {
	plan.Taps = map[string]io.Writer{"relay": io.Discard}
	s := newSite(t, plan)
	streams := s.openStreams(t)
	s.Relay.Wire.Vanish()
	s.wantStallNamed(t, streams, "relay")
	s.Relay.Wire.Return()
	s.wantWorking(t)
}

// The sidecar sleeps with its computer, and wakes holding connections that the
// relay's side has forgotten.
func afterSleep(t *testing.T, plan rig.Plan) {
	plan.Taps = map[string]io.Writer{"relay": io.Discard}
	s := newSite(t, plan)
	streams := s.openStreams(t)
	s.wantWorking(t)
	s.Relay.Wire.Vanish()
	testenv.Freeze(t, s.Sidecar.Pid())
	time.Sleep(40 * time.Second)
	s.Relay.Wire.Return()
	s.Sidecar.Signal(t, syscall.SIGCONT)
	s.wantWorking(t)
	for _, answer := range streams {
		answer.Finish().WantFault(t, "tunic relay")
	}
}

// pastEveryTimeout is longer than any hop waits for another.
const pastEveryTimeout = 78 * time.Second

func silentModel(t *testing.T, plan rig.Plan) {
	plan.Provider = rig.NewProvider(func(r mock.Request) mock.Reply {
		if r.Stream {
			return mock.Reply{Deltas: []string{r.Prompt}, Pace: pastEveryTimeout}
		}
		return mock.Reply{Deltas: []string{r.Prompt}, Wait: pastEveryTimeout}
	})
	d := rig.Deploy(t, plan)
	whole, streamed := prompt(mock.Chat, "", false), prompt(mock.Responses, "", true)
	stream := d.Open(t, streamed)
	d.Ask(t, whole).WantText(t, whole.Turns[0])
	stream.Finish().WantText(t, streamed.Turns[0])
}

func stalledReader(t *testing.T, plan rig.Plan) {
	var written atomic.Int64
	stopped := make(chan struct{})
	plan.Provider = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		defer close(stopped)
		w.Header().Set("Content-Type", "text/event-stream")
		for i := 0; ; i++ {
			// A repeated event would take no room on the wire.
			n, err := io.WriteString(w, chatEvent(strings.Repeat([]string{"word ", "more "}[i%2], 10000)))
			if written.Add(int64(n)); err != nil {
				return
			}
		}
	})
	d := capped(t, rig.Deploy(t, plan), 100, 10*time.Second)
	d.Open(t, prompt(mock.Chat, "", true))
	select {
	case <-stopped:
	case <-time.After(3 * testenv.Patience):
		t.Error("the provider was never let go")
	}
	// The kernel's buffers for four connections hold most of this.
	if mib := written.Load() >> 20; mib > 100 {
		t.Errorf("the provider got rid of %d MiB that nobody read", mib)
	}
}

func chatEvent(text string) string {
	return `data: {"id":"chatcmpl-0123456789","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":"` + text + `"}}]}` + "\n\n"
}

// The provider is far ahead, so every buffer on the way is full.
func slowReader(t *testing.T, plan rig.Plan) {
	var letGo atomic.Bool
	plan.Provider = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		defer letGo.Store(true)
		w.Header().Set("Content-Type", "text/event-stream")
		for i, err := 0, error(nil); err == nil; i++ {
			_, err = io.WriteString(w, chatEvent(strings.Repeat([]string{"word ", "more "}[i%2], 8)))
		}
	})
	d := rig.Deploy(t, plan)
	body := prompt(mock.Chat, "", true).Body()
	conn := dial(t, d.Sidecar.Addr, head(d.Sidecar, string(mock.Chat), d.Key, "application/json", len(body))+body)
	testenv.Must(t, conn.SetDeadline(time.Now().Add(4*testenv.Patience)))
	for end := time.Now().Add(pastEveryTimeout); time.Now().Before(end); time.Sleep(time.Second) {
		_, err := io.CopyN(io.Discard, conn, 8<<10)
		testenv.Must(t, err)
	}
	if letGo.Load() {
		t.Error("the provider's call was cancelled")
	}
}

func stalledSender(t *testing.T) {
	provider := rig.NewProvider(nil)
	d := rig.Deploy(t, rig.Plan{Provider: provider})
	var silent []net.Conn
	for _, s := range d.Hops() {
		silent = append(silent, dial(t, s.Addr, "POST / HTTP/1.1\r\nHost: "))
	}
	body := prompt(mock.Chat, "", false).Body()
	wantStatus(t, dial(t, d.Sidecar.Addr, head(d.Sidecar, string(mock.Chat), d.Key, "application/json", len(body)+1)+body), http.StatusRequestTimeout)
	for _, conn := range silent {
		if _, err := io.Copy(io.Discard, conn); err != nil {
			t.Errorf("half a header holds a connection: %v", err)
		}
	}
	if len(provider.Seen()) > 0 {
		t.Error("an unfinished request was forwarded")
	}
}

// dial sends the start of a request and leaves the connection open.
func dial(t *testing.T, addr, start string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	testenv.Must(t, err)
	t.Cleanup(func() { conn.Close() })
	testenv.Must(t, conn.SetDeadline(time.Now().Add(2*testenv.Patience)))
	_, err = io.WriteString(conn, start)
	testenv.Must(t, err)
	return conn
}

func head(to *rig.Server, path, key, contentType string, size int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n",
		path, to.Addr, key, contentType, size)
}

func wantStatus(t *testing.T, conn net.Conn, status int) {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	testenv.Must(t, err)
	if response.StatusCode != status {
		t.Errorf("%s answered %s, want %d", conn.RemoteAddr(), response.Status, status)
	}
}
