package guard

import (
	"io"
	"sync"
	"time"
)

// heartbeatEvery is well below the 60 s after which proxies drop a silent connection.
const heartbeatEvery = 15 * time.Second

var heartbeatComment = []byte(": keep-alive\n\n")

// signOfLife returns what to write to a silent stream, if anything.
func (x *exchange) signOfLife() []byte {
	if idle := x.idle.Load(); idle != nil {
		return *idle
	}
	if x.config.Heartbeat && !x.api.Stream.DataOnly {
		return heartbeatComment
	}
	return nil
}

// heartbeat puts a sign of life into a silent event stream. Each Write must end an event.
type heartbeat struct {
	mu    sync.Mutex
	to    io.Writer // nil once stopped
	timer *time.Timer
}

func startHeartbeat(to io.Writer, sign func() []byte) *heartbeat {
	h := &heartbeat{to: to}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = time.AfterFunc(heartbeatEvery, func() { _, _ = h.Write(sign()) })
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
