package httpx

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, on which synctest's clock can run.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error { close(p); return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func (p pipes) dial() net.Conn {
	near, far := net.Pipe()
	p <- far
	return near
}

func serve(t *testing.T, connections int, handler http.HandlerFunc) pipes {
	listener, server := make(pipes), NewServer(handler, slog.New(slog.DiscardHandler))
	server.ConnState = newConnLimit(connections).observe
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		server.Close()
		time.Sleep(time.Minute)
	})
	return listener
}

type post func(body io.Reader) (*http.Response, error)

func overBothProtocols(t *testing.T, test func(t *testing.T, start func(http.HandlerFunc) post)) {
	for _, major := range []int{1, 2} {
		t.Run(fmt.Sprint("HTTP", major), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				test(t, func(handler http.HandlerFunc) post {
					listener := serve(t, MaxConnections, handler)
					var protocols http.Protocols
					protocols.SetHTTP1(major == 1)
					protocols.SetUnencryptedHTTP2(major == 2)
					client := http.Client{Transport: &http.Transport{
						Protocols:   &protocols,
						DialContext: func(context.Context, string, string) (net.Conn, error) { return listener.dial(), nil },
					}}
					return func(body io.Reader) (*http.Response, error) { return client.Post("http://localhost", "", body) }
				})
			})
		})
	}
}

// trickle sends size bytes a second, count times.
type trickle struct{ size, count int }

func (t *trickle) Read(p []byte) (int, error) {
	if t.count--; t.count < 0 {
		return 0, io.EOF
	}
	time.Sleep(time.Second)
	return min(t.size, len(p)), nil
}

func TestSlowSenderIsCutOffButSlowNetworkIsNot(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, start func(http.HandlerFunc) post) {
		result := make(chan error, 1)
		send := start(func(_ http.ResponseWriter, r *http.Request) {
			_, err := io.Copy(io.Discard, r.Body)
			result <- err
		})
		for size, want := range map[int]error{10: os.ErrDeadlineExceeded, 1000: nil} {
			if response, err := send(&trickle{size, 300}); err == nil {
				response.Body.Close()
			}
			if err := <-result; !errors.Is(err, want) {
				t.Errorf("%d bytes a second: got %v", size, err)
			}
		}
	})
}

func TestReaderThatStopsIsCutOff(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, start func(http.HandlerFunc) post) {
		result, began := make(chan error), time.Now()
		response, err := start(func(w http.ResponseWriter, _ *http.Request) {
			_, err := w.Write(make([]byte, 8<<20))
			result <- err
		})(nil)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if err := <-result; err == nil || time.Since(began) < WriteStall || time.Since(began) > WriteStall+2*checkEvery {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}

func TestLongSilenceOfAHandlerIsNoStall(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, start func(http.HandlerFunc) post) {
		response, err := start(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			for range 2 {
				time.Sleep(20 * time.Minute)
				fmt.Fprint(w, r.Context().Err())
				w.(http.Flusher).Flush()
			}
		})(strings.NewReader("body"))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(response.Body); string(got) != "<nil><nil>" || err != nil {
			t.Errorf("%q, %v", got, err)
		}
	})
}

func status(conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	return response.StatusCode
}

func TestRefusals(t *testing.T) {
	const head = "POST / HTTP/1.1\r\nHost: a\r\n"
	for name, test := range map[string]struct {
		sent   string
		status int
		within time.Duration
	}{
		"huge header":       {head + "A: " + strings.Repeat("a", 2*MaxHeader), 431, 0},
		"unfinished header": {head, 0, HeaderTimeout},
		"body never sent":   {head + "Content-Length: 100\r\n\r\n", 401, linger},
		"large body":        {head + "Content-Length: 4000000\r\n\r\n" + strings.Repeat("a", 4e6), 401, 0},
		"body not invited":  {head + "Content-Length: 100\r\nExpect: 100-continue\r\n\r\n", 401, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, began := serve(t, 1, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }).dial(), time.Now()
			go fmt.Fprint(conn, test.sent)
			if got := status(conn); got != test.status || time.Since(began) > test.within {
				t.Errorf("%s: %d after %v", name, got, time.Since(began))
			}
		})
	}
}

func TestAtTheLimitIdleConnectionsMakeRoomAndBusyOnesStay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := serve(t, 2, func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) })
		ask := func() net.Conn {
			conn := listener.dial()
			fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
			synctest.Wait()
			return conn
		}
		first := ask()
		listener.dial()
		second := ask()
		third := listener.dial()
		synctest.Wait()
		if _, err := third.Write([]byte("G")); err == nil || status(first) != 200 || status(second) != 200 {
			t.Error("want the two busy connections served, and the one after them closed")
		}
	})
}
