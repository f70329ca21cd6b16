package link

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
)

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T, listener net.Listener, handler http.Handler) {
	server := httpx.NewServer(handler, quiet)
	server.IdleTimeout = 0
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
}

// overWebSocket and overTLS are the two ways from a relay to its exit.
func overWebSocket(t *testing.T, exit http.Handler) (*http.Client, string) {
	credential := invite.NewToken()
	hub := NewHub(credential, quiet)
	relay := httptest.NewTLSServer(hub)
	t.Cleanup(relay.Close)
	t.Cleanup(hub.Close)
	dial := invite.Link{URL: relay.URL, Pin: invite.PinOf(relay.Certificate()), Token: DialToken(admit.HashOf(credential.Reveal()))}
	serve(t, NewDialer(dial, quiet), exit)
	for deadline := time.Now().Add(time.Minute); !hub.Linked() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	return &http.Client{Transport: hub}, URL
}

func overTLS(t *testing.T, exit http.Handler) (*http.Client, string) {
	lender := httptest.NewTLSServer(nil) // only for its certificate
	lender.Close()
	pair := lender.TLS.Certificates[0]
	listener := must(tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2"}}))
	serve(t, listener, exit)
	link := invite.Link{URL: "https://" + listener.Addr().String(), Pin: invite.PinOf(lender.Certificate())}
	return &http.Client{Transport: must(wire.NewTransport(link))}, link.URL
}

func TestThousandsOfStreamsPassWhileSomeReadersStall(t *testing.T) {
	const streams, stalled = 2200, 40
	for name, connect := range map[string]func(*testing.T, http.Handler) (*http.Client, string){"WebSocket": overWebSocket, "TLS": overTLS} {
		t.Run(name, func(t *testing.T) {
			var unread atomic.Int64
			var arrived sync.WaitGroup
			var connections sync.Map
			arrived.Add(streams)
			client, url := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				connections.Store(r.RemoteAddr, true)
				for r.URL.Path == "/endless" {
					n, err := w.Write(make([]byte, 16<<10))
					if unread.Add(int64(n)); err != nil {
						return
					}
				}
				sent, _ := io.ReadAll(r.Body)
				arrived.Done()
				arrived.Wait()
				_, _ = w.Write(sent)
			}))
			for range stalled {
				defer must(client.Get(url + "/endless")).Body.Close()
			}
			var all errgroup.Group
			for i := range streams {
				all.Go(func() error {
					response, err := client.Post(url, "", strings.NewReader(fmt.Sprint(i)))
					if err != nil {
						return err
					}
					if got, err := io.ReadAll(response.Body); err != nil || string(got) != fmt.Sprint(i) {
						return fmt.Errorf("stream %d got %q: %w", i, got, err)
					}
					return nil
				})
			}
			if err := all.Wait(); err != nil {
				t.Fatal(err)
			}
			count := 0
			for range connections.Range {
				count++
			}
			if each := unread.Load() / stalled; each > 300<<10 || count != 1 {
				t.Errorf("%d bytes wait for each stalled reader, on %d connections", each, count)
			}
		})
	}
}

func TestExitDialsAgainAndTheNextRequestWaitsForIt(t *testing.T) {
	client, url := overWebSocket(t, http.NotFoundHandler())
	hub := client.Transport.(*Hub)
	link, _ := hub.leastBusy()
	link.Close()
	if response, err := client.Head(url); err != nil || response.StatusCode != http.StatusNotFound {
		t.Fatal(response, err)
	}
}

func TestOnlyTheDialTokenOpensTheHub(t *testing.T) {
	credential := invite.NewToken()
	relay := httptest.NewServer(NewHub(credential, quiet))
	defer relay.Close()
	for _, token := range []invite.Token{{}, credential, DialToken(admit.HashOf("another relay"))} {
		if _, err := NewDialer(invite.Link{URL: relay.URL, Token: token}, quiet).dial(); err == nil || !strings.Contains(err.Error(), "401") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAProxyThatDropsTheUpgradeIsNamed(t *testing.T) {
	credential := invite.NewToken()
	hub := NewHub(credential, quiet)
	proxied := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Upgrade")
		hub.ServeHTTP(w, r)
	}))
	defer proxied.Close()
	dial := invite.Link{URL: proxied.URL, Token: DialToken(admit.HashOf(credential.Reveal()))}
	if _, err := NewDialer(dial, quiet).dial(); err == nil || !strings.Contains(err.Error(), "must pass WebSockets on /link") {
		t.Errorf("got %v", err)
	}
}

// oneConn is a listener in memory, on which synctest's clock can run.
type oneConn chan net.Conn

func listenOn(c net.Conn) oneConn {
	l := make(oneConn, 1)
	l <- c
	return l
}

func (l oneConn) Accept() (net.Conn, error) {
	if c, ok := <-l; ok {
		return c, nil
	}
	return nil, net.ErrClosed
}

func (l oneConn) Close() error { close(l); return nil }
func (oneConn) Addr() net.Addr { return relayAddr("") }

// impatientProxy joins two connections until they have been idle for a minute.
// Once vanished is set, it drops all bytes and closes nothing.
func impatientProxy(vanished *atomic.Bool) (exitSide, relaySide net.Conn) {
	exitSide, a := net.Pipe()
	relaySide, b := net.Pipe()
	idle := time.AfterFunc(time.Minute, func() { a.Close(); b.Close() })
	for _, pair := range [][2]net.Conn{{a, b}, {b, a}} {
		queue := make(chan []byte, 1000)
		go func() {
			defer close(queue)
			for {
				piece := make([]byte, 4096)
				n, err := pair[0].Read(piece)
				if err != nil {
					return
				}
				if idle.Reset(time.Minute); !vanished.Load() {
					queue <- piece[:n]
				}
			}
		}()
		go func() {
			for piece := range queue {
				_, _ = pair[1].Write(piece)
			}
		}()
	}
	return exitSide, relaySide
}

func TestPingsKeepASilentLinkOpenAndFindADeadOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Hour) })
		var vanished atomic.Bool
		exitSide, relaySide := impatientProxy(&vanished)
		hub := NewHub(invite.TokenFrom("credential"), quiet)
		serve(t, listenOn(relaySide), hub)
		dialer := websocket.Dialer{Subprotocols: []string{subprotocol}, NetDialContext: func(context.Context, string, string) (net.Conn, error) { return exitSide, nil }}
		socket, _, err := dialer.Dial("ws://localhost", http.Header{"Authorization": {"Bearer " + DialToken(admit.HashOf("credential")).Reveal()}})
		link := newConn(must(socket, err))
		serve(t, listenOn(link), http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(10 * time.Minute) }))

		client := http.Client{Transport: hub}
		if _, err := client.Head(URL); err != nil {
			t.Fatal(err)
		}
		vanished.Store(true)
		began := time.Now()
		_, err = client.Head(URL)
		if <-link.closed; err == nil || time.Since(began) > 40*time.Second {
			t.Errorf("both ends knew after %v: %v", time.Since(began), err)
		}
	})
}
