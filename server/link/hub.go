package link

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
)

const (
	// URL stands for the exit in requests to a Hub, which dials nothing.
	URL = "http://localhost"
	// MaxLinks bounds the instances of an exit that are linked at once. One more
	// takes the place of the oldest.
	MaxLinks = 64
	// patience is how long a request waits for the exit to dial again.
	patience = 4 * time.Second
)

// Hub is the relay's end: a handler that accepts the exit's WebSockets, and a
// RoundTripper that sends requests through them.
type Hub struct {
	exit   *admit.Tenants
	logger *slog.Logger

	mu      sync.Mutex
	links   []accepted    // oldest first
	arrival chan struct{} // closed when a link comes up
	closed  bool
}

type accepted struct {
	*http.ClientConn
	instance string
	socket   *websocket.Conn
}

// NewHub returns a Hub for the exit that gave the relay this credential.
func NewHub(credential invite.Token, logger *slog.Logger) *Hub {
	token := DialToken(admit.HashOf(credential.Reveal()))
	return &Hub{exit: admit.NewTenants(admit.Tenant{Hash: admit.HashOf(token.Reveal())}), logger: logger, arrival: make(chan struct{})}
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, ok := h.exit.Lookup(httpx.Bearer(r)); !ok {
		http.Error(w, "tunic relay: this is not the relay's exit", http.StatusUnauthorized)
		return
	}
	if !slices.Contains(websocket.Subprotocols(r), subprotocol) {
		http.Error(w, "tunic relay: the link speaks "+subprotocol, http.StatusBadRequest)
		return
	}
	upgrader := websocket.Upgrader{
		HandshakeTimeout: handshakeTimeout, Subprotocols: []string{subprotocol}, ReadBufferSize: bufferSize, WriteBufferSize: bufferSize,
	}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	client, err := newClientConn(newConn(socket))
	if err != nil {
		socket.Close()
		return
	}
	h.logger.Info("the exit has linked")
	for _, replaced := range h.add(accepted{client, r.Header.Get(instanceField), socket}) {
		replaced.Close()
	}
}

func newClientConn(c net.Conn) (*http.ClientConn, error) {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	transport := http.Transport{
		Protocols: &protocols, HTTP2: wire.HTTP2Config(), DisableCompression: true,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return c, nil },
	}
	return transport.NewClientConn(context.Background(), "http", "localhost:80")
}

// add returns the links that the caller must close.
func (h *Hub) add(link accepted) (replaced []accepted) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return []accepted{link}
	}
	var kept []accepted // a new slice, since requests read the old one unlocked
	for _, old := range h.links {
		if old.instance == link.instance || old.Err() != nil {
			replaced = append(replaced, old)
		} else {
			kept = append(kept, old)
		}
	}
	if len(kept) == MaxLinks {
		replaced, kept = append(replaced, kept[0]), kept[1:]
	}
	h.links = append(kept, link)
	close(h.arrival)
	h.arrival = make(chan struct{})
	return replaced
}

// leastBusy returns a link that can take a request, the newer of equals, or
// else a channel to wait on.
func (h *Hub) leastBusy() (best *http.ClientConn, arrival <-chan struct{}) {
	h.mu.Lock()
	links, arrival := h.links, h.arrival
	h.mu.Unlock()
	for _, link := range links {
		if link.Err() == nil && link.Available() > 0 && (best == nil || link.InFlight() <= best.InFlight()) {
			best = link.ClientConn
		}
	}
	return best, arrival
}

// Linked reports whether the exit can take a request now.
func (h *Hub) Linked() bool {
	link, _ := h.leastBusy()
	return link != nil
}

// RoundTrip sends r through one link, once.
func (h *Hub) RoundTrip(r *http.Request) (*http.Response, error) {
	link, err := h.await(r.Context())
	if err != nil {
		if r.Body != nil {
			r.Body.Close()
		}
		return nil, err
	}
	return link.RoundTrip(r)
}

func (h *Hub) await(ctx context.Context) (*http.ClientConn, error) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		link, arrival := h.leastBusy()
		if link != nil && link.Reserve() == nil {
			return link, nil
		}
		select {
		case <-arrival:
		case <-time.After(firstPause): // a full link may have room again
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, fault.New(fault.Exit, http.StatusBadGateway, "unreachable", "the exit has not dialled the relay, or its link is full")
}

// Retire asks each exit to dial again, and so to find the relay's successor. The
// links go on working.
func (h *Hub) Retire() {
	h.mu.Lock()
	links := h.links
	h.mu.Unlock()
	for _, link := range links {
		// A link that takes no ping is dead, which its exit finds out by itself.
		_ = link.socket.WriteControl(websocket.PingMessage, []byte(redial), time.Now().Add(time.Second))
	}
}

// Close ends every link, with the requests on it.
func (h *Hub) Close() {
	h.mu.Lock()
	links := h.links
	h.links, h.closed = nil, true
	h.mu.Unlock()
	for _, link := range links {
		link.Close()
	}
}
