// Package httpx is the HTTP plumbing of every hop: bodies under a size limit, and
// listeners that bound headers and connections and cut off a peer that stops
// sending or reading, with no deadline on a request as a whole.
package httpx

import (
	"bytes"
	"log"
	"log/slog"
	"net/http"
	"time"
)

const (
	// MaxHeader bounds a request's header; past it the answer is 431.
	MaxHeader = 64 << 10
	// MaxConnections bounds open connections. At the limit a new one takes the
	// place of the one that has been idle longest, or is closed if all are busy.
	MaxConnections = 10_000
	// MaxStreams bounds the requests on one HTTP/2 connection.
	MaxStreams = 4000
	// HeaderTimeout bounds a TLS handshake, and then the arrival of a header.
	HeaderTimeout = 10 * time.Second
	// IdleTimeout closes a connection that has no request.
	IdleTimeout = 2 * time.Minute

	pingAfter = 20 * time.Second
)

// NewServer returns a server for handler that speaks HTTP/1.1 and HTTP/2, the latter
// also without TLS. Logger gets panics as errors and peers' failures as debug.
func NewServer(handler http.Handler, logger *slog.Logger) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http.Server{
		Handler:           watched{handler},
		Protocols:         &protocols,
		MaxHeaderBytes:    MaxHeader,
		ReadHeaderTimeout: HeaderTimeout,
		IdleTimeout:       IdleTimeout,
		ConnState:         newConnLimit(MaxConnections).observe,
		ConnContext:       limitUnsent,
		ErrorLog:          log.New(errorLog{logger}, "", 0),
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams:          MaxStreams,
			MaxReadFrameSize:              64 << 10,
			MaxReceiveBufferPerStream:     1 << 20,
			MaxReceiveBufferPerConnection: 4<<20 - 1,
			SendPingTimeout:               pingAfter,
			WriteByteTimeout:              WriteStall,
		},
	}
}

type errorLog struct{ logger *slog.Logger }

func (e errorLog) Write(line []byte) (int, error) {
	report := e.logger.Debug
	if bytes.Contains(line, []byte(": panic serving ")) || bytes.HasPrefix(line, []byte("http: Accept error")) {
		report = e.logger.Error
	}
	report(string(bytes.TrimSpace(line)))
	return len(line), nil
}
