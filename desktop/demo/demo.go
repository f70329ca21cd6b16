// Package demo runs a provider, an exit and a relay in this process, on real
// loopback sockets. It shows how Tunic works and gives no privacy, since one
// party holds every part.
package demo

import (
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
	"tunic/core/provider"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/mock"
	"tunic/server/relay"
)

const (
	// Key is the demo's local key.
	Key = profile.DemoKey
	// Model is the mock provider's model that echoes what it received.
	Model = mock.ModelText
	// Pace is a pause between the mock's deltas at which a person can watch them.
	Pace = 20 * time.Millisecond
)

// Options adjust a demo. The zero value works.
type Options struct {
	// ProviderURL, if set, takes the place of the mock provider.
	ProviderURL, ProviderKey string
	Mock                     mock.Options

	// Tests can put themselves in front of each hop, and adjust it.
	WrapProvider, WrapExit, WrapRelay func(http.Handler) http.Handler
	TuneExit                          func(*exit.Config)
	TuneRelay                         func(*relay.Config)
}

// Servers is a running demo.
type Servers struct {
	Route           *sidecar.Route
	Invite, ExitKey string // with these another sidecar can join
	ProviderURL     string

	closers []func()
	serving sync.WaitGroup
}

// Start starts the servers.
func Start(options Options) (*Servers, error) {
	s := &Servers{}
	if err := s.start(options); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Open is Start in the form that control.Options takes.
func (o Options) Open() (route *sidecar.Route, stop func(), err error) {
	s, err := Start(o)
	if err != nil {
		return nil, nil, err
	}
	return s.Route, s.Close, nil
}

func (s *Servers) start(options Options) error {
	identity := keyset.NewIdentity()
	toExit, err := s.startExit(options, identity)
	if err != nil {
		return err
	}
	toRelay, err := s.startRelay(options, toExit)
	if err != nil {
		return err
	}
	s.Invite, s.ExitKey = toRelay.Encode(), identity.ExitKey().String()
	connection, err := profile.Private("demo", s.Invite, s.ExitKey)
	if err != nil {
		return err
	}
	if s.Route, err = sidecar.NewRoute(connection, profile.Proxy{}); err != nil {
		return err
	}
	s.Route.Mode = trace.Demo
	s.closers = append(s.closers, s.Route.CloseIdleConnections)
	return nil
}

func (s *Servers) startExit(options Options, identity keyset.Identity) (link invite.Link, err error) {
	account := provider.Account{Name: "demo", Key: options.ProviderKey}
	if options.ProviderURL != "" {
		// The key leaves this computer as it does in direct mode, so the same rules hold.
		direct, err := profile.Direct(account.Name, options.ProviderURL, options.ProviderKey, "")
		if err != nil {
			return link, err
		}
		account.BaseURL = direct.Provider
	} else {
		origin, err := s.serve(mock.New(options.Mock), options.WrapProvider)
		if err != nil {
			return link, err
		}
		account.BaseURL, account.Key = origin+"/v1", options.Mock.Key
	}
	s.ProviderURL = account.BaseURL
	router, err := provider.New(provider.Options{Hop: fault.Exit, Shared: true, Accounts: []provider.Account{account}})
	if err != nil {
		return link, err
	}
	s.closers = append(s.closers, router.Close)
	link = invite.Link{Kind: invite.ToExit, Token: invite.NewToken()}
	config := exit.Config{Identity: identity, Relays: only(link.Token), Provider: router}
	if options.TuneExit != nil {
		options.TuneExit(&config)
	}
	handler, err := exit.New(config)
	if err != nil {
		return link, err
	}
	link.URL, err = s.serve(handler, options.WrapExit)
	return link, err
}

func (s *Servers) startRelay(options Options, toExit invite.Link) (link invite.Link, err error) {
	transport, err := wire.NewTransport(toExit)
	if err != nil {
		return link, err
	}
	s.closers = append(s.closers, transport.CloseIdleConnections)
	link = invite.Link{Kind: invite.ToRelay, Token: invite.NewToken()}
	config := relay.Config{
		Gate: admit.NewGate(fault.Relay, only(link.Token)), ExitURL: toExit.URL, Credential: toExit.Token.Reveal(), Transport: transport,
	}
	if options.TuneRelay != nil {
		options.TuneRelay(&config)
	}
	handler, err := relay.New(config)
	if err != nil {
		return link, err
	}
	link.URL, err = s.serve(handler, options.WrapRelay)
	return link, err
}

func only(token invite.Token) *admit.Tenants {
	return admit.NewTenants(admit.Tenant{Name: "demo", Hash: admit.HashOf(token.Reveal())})
}

func (s *Servers) serve(handler http.Handler, wrap func(http.Handler) http.Handler) (origin string, err error) {
	if wrap != nil {
		handler = wrap(handler)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := httpx.NewServer(handler, slog.New(slog.DiscardHandler))
	s.closers = append(s.closers, func() { server.Close() })
	s.serving.Go(func() { _ = server.Serve(listener) })
	return "http://" + listener.Addr().String(), nil
}

// Close stops the servers.
func (s *Servers) Close() {
	for _, closer := range s.closers {
		closer()
	}
	s.serving.Wait()
}
