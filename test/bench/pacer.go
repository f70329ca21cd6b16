package main

import (
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// These models stream until the caller leaves.
	pacedModel    = "paced-50" // tokens a second
	quickModel    = "paced-100"
	thinkingModel = "paced-after-thinking"
	thinkingTime  = 30 * time.Second
)

// pace is the time before a stream's first token, and between the others.
type pace struct{ first, gap time.Duration }

var paces = map[string]pace{
	pacedModel: {0, 20 * time.Millisecond}, quickModel: {0, 10 * time.Millisecond}, thinkingModel: {thinkingTime, 20 * time.Millisecond},
}

// pacer writes every stream's tokens from one loop, as a model server does at
// each step. A handler for each would take more of the two cores than any hop.
type pacer chan *pacedStream

type pacedStream struct {
	net.Conn
	gap    time.Duration
	due    time.Time
	tokens int
}

func startPacer() pacer {
	p := make(pacer, 1<<10)
	go p.run()
	return p
}

func (p pacer) stream(w http.ResponseWriter, of pace) {
	conn, _, err := http.NewResponseController(w).Hijack()
	check(err)
	start := "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
	if of.first > 0 {
		start += string(appendChunk(nil, []byte(": thinking\n\n")))
	}
	_, _ = io.WriteString(conn, start) // the first token's write fails too
	p <- &pacedStream{Conn: conn, gap: of.gap, due: time.Now().Add(of.first)}
}

func (p pacer) run() {
	var streams []*pacedStream
	var events, chunk []byte
	for step := time.Tick(time.Millisecond); ; <-step {
		for len(streams) == 0 || len(p) > 0 {
			streams = append(streams, <-p)
		}
		now := time.Now()
		streams = slices.DeleteFunc(streams, func(s *pacedStream) (ended bool) {
			// A provider that is behind sends all that is due at once.
			for events = events[:0]; !s.due.After(now); s.due = s.due.Add(s.gap) {
				events = s.appendToken(events)
			}
			if len(events) == 0 {
				return false
			}
			chunk = appendChunk(chunk[:0], events)
			_, err := s.Write(chunk)
			if err != nil {
				s.Close()
			}
			return err != nil
		})
	}
}

var answerWords = strings.Fields(answerText)

// appendToken puts the time at which the token was due into its event.
func (s *pacedStream) appendToken(to []byte) []byte {
	to = strconv.AppendInt(append(to, `data: {"created":`...), s.due.UnixMicro(), 10)
	to = append(to, `,"id":"chatcmpl-1","object":"chat.completion.chunk","model":"paced","choices":[{"index":0,"delta":{"content":" `...)
	to = append(to, answerWords[s.tokens%len(answerWords)]...)
	s.tokens++
	return append(to, `"},"finish_reason":null}]}`+"\n\n"...)
}

func appendChunk(to, data []byte) []byte {
	to = append(strconv.AppendInt(to, int64(len(data)), 16), "\r\n"...)
	return append(append(to, data...), "\r\n"...)
}
