package httpx

import (
	"container/list"
	"net"
	"net/http"
	"sync"
)

// connLimit bounds the open connections. Refusing all newcomers at the limit would
// let anybody lock the tenants out by opening connections and saying nothing.
type connLimit struct {
	limit int

	mu         sync.Mutex
	open       map[net.Conn]*list.Element // nil while busy
	idleByTime list.List
}

func newConnLimit(limit int) *connLimit {
	return &connLimit{limit: limit, open: map[net.Conn]*list.Element{}}
}

func (c *connLimit) observe(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	idle, known := c.open[conn]
	if !known && state != http.StateNew {
		return
	}
	if idle != nil {
		c.idleByTime.Remove(idle)
	}
	switch state {
	case http.StateNew, http.StateIdle:
		c.open[conn] = c.idleByTime.PushBack(conn)
	case http.StateActive:
		c.open[conn] = nil
	case http.StateHijacked, http.StateClosed:
		delete(c.open, conn)
	}
	if len(c.open) > c.limit {
		evicted := c.idleByTime.Remove(c.idleByTime.Front()).(net.Conn)
		delete(c.open, evicted)
		go evicted.Close() // closing TLS writes, and so can wait
	}
}
