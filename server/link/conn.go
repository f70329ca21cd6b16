// Package link joins an exit behind NAT to a relay. The exit dials the relay
// with a WebSocket, and the relay then speaks HTTP/2 through it as the client,
// so the exit serves the same handler as it does on a port. HTTP/2's pings keep
// the link open through proxies, and find out when it has died.
package link

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"tunic/core/oblivious/invite"
	"tunic/server/admit"
)

// Path is where a relay accepts its exit.
const Path = "/link"

const (
	subprotocol = "tunic-link.1"
	// instanceField lets a relay drop a dead link as soon as its exit dials again.
	instanceField    = "Tunic-Instance"
	handshakeTimeout = 10 * time.Second
	bufferSize       = 32 << 10
	// redial, as the text of a ping, asks the exit for a new link, while the
	// requests on this one finish. An exit that does not know it just answers.
	redial = "redial"
)

// DialToken is what the exit shows the relay whose credential has this hash.
// Both can work it out, so neither stores a second secret, and it does not
// open the exit.
func DialToken(credential admit.Hash) invite.Token {
	mac := hmac.New(sha256.New, credential[:])
	mac.Write([]byte(subprotocol))
	return invite.TokenFrom(invite.TokenPrefix + hex.EncodeToString(mac.Sum(nil)[:16]))
}

// conn is a WebSocket's messages as one stream of bytes.
type conn struct {
	net.Conn // for addresses and the read deadline
	socket   *websocket.Conn
	message  io.Reader
	// The library takes its write deadline only from the goroutine that writes.
	writeDeadline atomic.Value
	closed        chan struct{}
	retired       chan struct{} // closed once the relay has asked for a new link
	closing       sync.Once
}

func newConn(socket *websocket.Conn) *conn {
	c := &conn{Conn: socket.NetConn(), socket: socket, closed: make(chan struct{}), retired: make(chan struct{})}
	pong, retire := socket.PingHandler(), sync.OnceFunc(func() { close(c.retired) })
	socket.SetPingHandler(func(text string) error {
		if text == redial {
			retire()
		}
		return pong(text)
	})
	c.writeDeadline.Store(time.Time{})
	return c
}

func (c *conn) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		if c.message == nil {
			if _, c.message, err = c.socket.NextReader(); err != nil {
				// The library panics if a failed socket is read too often.
				_ = c.Close()
				return 0, err
			}
		}
		if n, err = c.message.Read(p); errors.Is(err, io.EOF) {
			c.message, err = nil, nil
		}
	}
	return n, err
}

func (c *conn) Write(p []byte) (int, error) {
	_ = c.socket.SetWriteDeadline(c.writeDeadline.Load().(time.Time))
	if err := c.socket.WriteMessage(websocket.BinaryMessage, p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	c.writeDeadline.Store(t)
	return nil
}

func (c *conn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}

func (c *conn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return c.socket.Close()
}
