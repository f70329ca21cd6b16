package link

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/wire"
)

const (
	firstPause = 100 * time.Millisecond
	// longestPause is below the time that a relay holds a request for its exit,
	// so the first request after the relay is back succeeds.
	longestPause = 3 * time.Second
)

// Dialer is the exit's end: a net.Listener whose connections it dials itself,
// one at a time, and again with back-off whenever that one is lost.
type Dialer struct {
	relay    invite.Link
	logger   *slog.Logger
	instance string
	ctx      context.Context
	cancel   context.CancelFunc
	current  atomic.Pointer[conn]
	pause    time.Duration
}

// NewDialer returns a Dialer of the relay that an invite.ToDial link names.
func NewDialer(relay invite.Link, logger *slog.Logger) *Dialer {
	ctx, cancel := context.WithCancel(context.Background())
	return &Dialer{relay: relay, logger: logger.With("relay", relay.URL), instance: rand.Text(), ctx: ctx, cancel: cancel}
}

// Accept waits until the last connection has ended or been retired, and a new one is up.
func (d *Dialer) Accept() (net.Conn, error) {
	if last := d.current.Load(); last != nil {
		since := time.Now()
		select {
		case <-last.closed:
			d.current.Store(nil)
			d.logger.Warn("the link to the relay is lost")
		case <-last.retired:
			d.current.Store(nil)
			d.logger.Info("the relay is stopping, and asks for a new link")
		case <-d.ctx.Done():
		}
		// A link that keeps dying young goes on backing off.
		if time.Since(since) > longestPause {
			d.pause = 0
		}
	}
	for reported := ""; ; {
		select {
		case <-time.After(d.pause/2 + mathrand.N(d.pause/2+1)):
		case <-d.ctx.Done():
			return nil, net.ErrClosed
		}
		d.pause = min(max(2*d.pause, firstPause), longestPause)
		next, err := d.dial()
		if err == nil {
			d.current.Store(next)
			d.logger.Info("linked to the relay")
			return next, nil
		}
		if err.Error() != reported && d.ctx.Err() == nil {
			reported = err.Error()
			d.logger.Warn("cannot dial the relay; trying again", "cause", err)
		}
	}
}

func (d *Dialer) dial() (*conn, error) {
	dialer := websocket.Dialer{
		TLSClientConfig: wire.TLSConfig(d.relay), Proxy: http.ProxyFromEnvironment, HandshakeTimeout: handshakeTimeout,
		Subprotocols: []string{subprotocol}, ReadBufferSize: bufferSize, WriteBufferSize: bufferSize,
	}
	header := http.Header{"Authorization": {"Bearer " + d.relay.Token.Reveal()}, instanceField: {d.instance}}
	socket, response, err := dialer.DialContext(d.ctx, "ws"+strings.TrimPrefix(d.relay.URL, "http")+Path, header)
	switch {
	case err == nil:
		return newConn(socket), nil
	case response != nil:
		return nil, fmt.Errorf("the relay's address answered %d; %s", response.StatusCode, adviceFor(response.StatusCode))
	}
	return nil, err
}

func adviceFor(status int) string {
	switch {
	case status == http.StatusUnauthorized:
		return "its operator must run it with this exit's link"
	case status >= http.StatusInternalServerError:
		return "the relay may be stopping, or down behind its proxy"
	}
	return "a proxy in front must pass WebSockets on " + Path + ", and the relay must run with this exit's link"
}

// Linked reports whether a connection is up.
func (d *Dialer) Linked() bool { return d.current.Load() != nil }

// Close stops dialling. As with any listener, an accepted connection stays open.
func (d *Dialer) Close() error {
	d.cancel()
	return nil
}

// Addr names the relay.
func (d *Dialer) Addr() net.Addr { return relayAddr(d.relay.URL) }

type relayAddr string

func (relayAddr) Network() string  { return "websocket" }
func (a relayAddr) String() string { return string(a) }
