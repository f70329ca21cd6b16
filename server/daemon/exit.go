package daemon

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/guard"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/wire"
	"tunic/core/provider"
	"tunic/server/config"
	"tunic/server/exit"
	"tunic/server/kept"
	"tunic/server/link"
	"tunic/server/replay"
)

// exitService keeps one exit.Exit, and so its keys, across reloads.
type exitService struct {
	*exit.Exit
	daemon     *Daemon
	saltSecret []byte // the same at every instance
	upstream   atomic.Pointer[upstream]

	mu    sync.Mutex
	links map[invite.Link]relayLink
}

// upstream is the providers, behind the exit's policy if it has one.
type upstream struct {
	http.RoundTripper
}

type relayLink struct {
	dialer *link.Dialer
	server *http.Server
}

func newExit(d *Daemon, file *config.Exit) (service, error) {
	suite, err := ohttp.ParseSuite(file.Suite)
	if err != nil {
		return nil, err
	}
	e := &exitService{daemon: d, links: map[invite.Link]relayLink{}}
	if e.saltSecret, err = file.Identity.Derive("cache salt"); err != nil {
		return nil, err
	}
	settings := exit.Config{
		Identity: file.Identity, Relays: d.callers, Provider: e, Rotation: file.Rotation, Suite: suite,
		Cells: file.Cells.Shape(), SpliceMemory: file.SpliceMemory(), Audit: d.recorder(d.totals.Add), Logger: d.logger,
	}
	if d.redis != nil {
		settings.Store = replay.NewRedis(d.redis, file.Identity.ExitKey())
		settings.Kept = kept.NewRedis(d.redis, file.Identity.ExitKey())
	}
	if e.Exit, err = exit.New(settings); err != nil {
		return nil, err
	}
	// A Redis that is only away is no reason not to start.
	if err := e.Ready(); errors.Is(err, replay.ErrUnfit) {
		return nil, err
	}
	return e, nil
}

func (e *exitService) RoundTrip(r *http.Request) (*http.Response, error) {
	caller := provider.Caller{Secret: e.saltSecret, PerConversation: true, Conversation: r.Header.Get(wire.ConversationField)}
	return e.upstream.Load().RoundTrip(r.WithContext(provider.WithCaller(r.Context(), caller)))
}

func (e *exitService) apply(settings config.File) error {
	file := settings.(*config.Exit)
	router, err := file.Router(e.daemon.upstreams)
	if err != nil {
		return err
	}
	next := &upstream{router}
	if policy, on := file.Policy(); on {
		embeddingKey := func() ([]byte, error) { return file.Identity.Derive("embeddings") } // the same at every instance
		if next.RoundTripper, err = guard.New(guard.Config{Hop: fault.Exit, RefuseUnreadable: true, AfterSidecar: true, Policy: policy, EmbeddingKey: embeddingKey}, router); err != nil {
			return err
		}
	}
	e.upstream.Store(next)
	e.daemon.upstreams.use(router)
	e.dial(file.Dials())
	return nil
}

// dial keeps a link to each of the relays, and to no other.
func (e *exitService) dial(relays []invite.Link) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for relay, running := range e.links {
		if !slices.Contains(relays, relay) {
			running.server.Close()
			delete(e.links, relay)
		}
	}
	d := e.daemon
	for _, relay := range relays {
		if _, running := e.links[relay]; !running && !d.draining.Load() {
			next := relayLink{link.NewDialer(relay, d.logger), httpx.NewServer(d, d.logger)}
			next.server.IdleTimeout = 0
			e.links[relay] = next
			d.background.Go(func() { _ = next.server.Serve(next.dialer) }) // it ends only by being closed
		}
	}
}

func (e *exitService) ready(context.Context) error {
	if e.Ready() != nil {
		return errors.New("the store of keys and replay marks cannot be used")
	}
	if err := e.daemon.upstreams.current().Ready(); err != nil {
		return err
	}
	if e.daemon.started.Common().Listen != config.NoListener {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, running := range e.links {
		if running.dialer.Linked() {
			return nil
		}
	}
	return errors.New("no relay is linked")
}

func (e *exitService) drain(ctx context.Context) {
	var closing sync.WaitGroup
	e.mu.Lock()
	for _, running := range e.links {
		closing.Go(func() { shutDown(ctx, running.server) })
	}
	e.mu.Unlock()
	closing.Wait()
}

func (e *exitService) close() {
	e.daemon.upstreams.close()
}
