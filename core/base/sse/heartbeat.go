package sse

import (
	"io"
	"sync"
	"time"
)

// heartbeatEvery is well below the 60 s after which proxies drop a silent connection.
const heartbeatEvery = 15 * time.Second

// Heartbeat puts a sign of life into a silent event stream. Each Write must end an event.
type Heartbeat struct {
	mu    sync.Mutex
	to    io.Writer // nil once stopped
	timer *time.Timer
}

// StartHeartbeat returns a writer to to, which writes what sign gives whenever it has been silent.
func StartHeartbeat(to io.Writer, sign func() []byte) *Heartbeat {
	h := &Heartbeat{to: to}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = time.AfterFunc(heartbeatEvery, func() { _, _ = h.Write(sign()) })
	return h
}

func (h *Heartbeat) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.to == nil {
		return 0, io.ErrClosedPipe
	}
	defer h.timer.Reset(heartbeatEvery)
	return h.to.Write(p)
}

// Stop ends the beats and the writing.
func (h *Heartbeat) Stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer.Stop()
	h.to = nil
}
