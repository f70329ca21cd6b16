package daemon

import (
	"context"
	"net/http"
	"sync/atomic"

	"tunic/core/base/fault"
	"tunic/core/guard"
	"tunic/core/provider"
	"tunic/server/admit"
	"tunic/server/config"
	"tunic/server/gateway"
)

type gatewayRole struct {
	daemon  *Daemon
	door    *admit.Gate
	current atomic.Pointer[gateway.Gateway]
	router  *provider.Router
}

func (g *gatewayRole) apply(settings config.File) error {
	file := settings.(*config.Gateway)
	router, err := file.Router()
	if err != nil {
		return err
	}
	next := &gateway.Gateway{Door: g.door, Audit: g.daemon.recorder(g.daemon.log.Gateway)}
	next.Guard, err = guard.New(guard.Config{Hop: fault.Gateway, Policy: file.PII.Policy()}, router)
	if err == nil {
		g.current.Store(next)
		g.close()
		g.router = router
	}
	return err
}

func (g *gatewayRole) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.current.Load().ServeHTTP(w, r)
}

func (*gatewayRole) ready(context.Context) error { return nil }
func (*gatewayRole) drain(context.Context)       {}

func (g *gatewayRole) close() {
	if g.router != nil {
		g.router.Close()
	}
}
