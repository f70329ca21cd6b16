package guard

import (
	"io"
	"sync"
	"time"
)

// heartbeatEvery is well below the 60 s after which proxies drop a silent connection.
const heartbeatEvery = 15 * time.Second

var heartbeatComment = []byte(": keep-alive\n\n")

// heartbeat puts a comment into a silent event stream. Each Write must end an event.
type heartbeat struct {
	mu    sync.Mutex
	to    io.Writer // nil once stopped
	timer *time.Timer
}

func startHeartbeat(to io.Writer) *heartbeat {
	h := &heartbeat{to: to}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = time.AfterFunc(heartbeatEvery, func() { _, _ = h.Write(heartbeatComment) })
	return h
}

func (h *heartbeat) Write(p []byte) (int, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.to == nil {
		return 0, io.ErrClosedPipe
	}
	defer h.timer.Reset(heartbeatEvery)
	return h.to.Write(p)
}

func (h *heartbeat) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer.Stop()
	h.to = nil
}
