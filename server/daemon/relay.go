package daemon

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"

	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
	"tunic/server/config"
	"tunic/server/link"
	"tunic/server/passes"
	"tunic/server/relay"
)

type relayService struct {
	daemon *Daemon
	gate   *admit.Gate
	route  atomic.Pointer[route]
	passes *passes.Service
	store  passStore
}

func newRelay(d *Daemon, gate *admit.Gate) *relayService {
	return &relayService{daemon: d, gate: gate, passes: &passes.Service{Gate: gate, Audit: d.recorder(d.totals.Add)}}
}

// route is the relay as it is set up for one exit.
type route struct {
	*relay.Relay
	exit      invite.Link
	addresses []string
	hub       *link.Hub // if the exit dials
	close     func()
}

func (r *relayService) apply(file config.File) error {
	applyPasses, err := r.preparePasses(file.(*config.Relay))
	if err == nil {
		err = r.applyExit(file)
	}
	if err == nil {
		applyPasses()
	}
	return err
}

func (r *relayService) applyExit(file config.File) error {
	exit, err := file.(*config.Relay).ExitLink()
	if err != nil {
		return err
	}
	addresses, err := file.(*config.Relay).ExitAddresses()
	old := r.route.Load()
	if err != nil || old != nil && old.exit == exit && slices.Equal(old.addresses, addresses) {
		return err
	}
	d, next := r.daemon, &route{exit: exit, addresses: addresses}
	settings := relay.Config{Gate: r.gate, Tabs: r.passes, ExitURL: exit.URL, Credential: exit.Token.Reveal(), Audit: d.recorder(d.totals.Add)}
	if exit.URL == "" {
		next.hub = link.NewHub(exit.Token, d.logger)
		settings.ExitURL, settings.Transport, next.close = link.URL, next.hub, next.hub.Close
	} else {
		transport, err := wire.NewTransport(exit)
		if err != nil {
			return err
		}
		settings.Transport, next.close = transport, transport.CloseIdleConnections
		if len(addresses) > 1 {
			if settings.Transport, err = relay.NewFailover(transport, addresses); err != nil {
				return err
			}
		}
	}
	if next.Relay, err = relay.New(settings); err != nil {
		return err
	}
	r.route.Store(next)
	if old != nil {
		old.close()
	}
	return nil
}

func (r *relayService) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if route := r.route.Load(); route.hub != nil && request.URL.Path == link.Path {
		route.hub.ServeHTTP(w, request)
	} else if passes.Serves(request) {
		r.passes.ServeHTTP(w, request)
	} else {
		route.ServeHTTP(w, request)
	}
}

func (r *relayService) ready(ctx context.Context) error {
	route := r.route.Load()
	if route.hub != nil && !route.hub.Linked() {
		return errors.New("the exit has not dialled the relay")
	}
	if err := route.Ready(ctx); err != nil {
		return fault.From(err, fault.Exit)
	}
	return nil
}

func (r *relayService) drain(context.Context) {
	if route := r.route.Load(); route != nil && route.hub != nil {
		route.hub.Retire()
	}
}

func (r *relayService) close() {
	r.store.close()
	if route := r.route.Load(); route != nil {
		route.close()
	}
}
