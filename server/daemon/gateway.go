package daemon

import (
	"context"
	"net/http"
	"sync/atomic"

	"tunic/core/base/fault"
	"tunic/core/guard"
	"tunic/server/admit"
	"tunic/server/config"
	"tunic/server/gateway"
)

type gatewayService struct {
	daemon  *Daemon
	gate    *admit.Gate
	current atomic.Pointer[gateway.Gateway]
}

func (g *gatewayService) apply(settings config.File) error {
	file := settings.(*config.Gateway)
	router, err := file.Router(g.daemon.upstreams)
	if err != nil {
		return err
	}
	next := &gateway.Gateway{Gate: g.gate, Audit: g.daemon.recorder(g.daemon.totals.Itemize)}
	next.Guard, err = guard.New(guard.Config{Hop: fault.Gateway, RefuseUnreadable: true, Heartbeat: true, EmbeddingKey: g.daemon.embeddingKey(file.Common()), Policy: file.Policy()}, router)
	if err == nil {
		g.current.Store(next)
		g.daemon.upstreams.use(router)
	}
	return err
}

func (g *gatewayService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.current.Load().ServeHTTP(w, r)
}

func (g *gatewayService) ready(context.Context) error { return g.daemon.upstreams.current().Ready() }
func (*gatewayService) drain(context.Context)         {}
func (g *gatewayService) close()                      { g.daemon.upstreams.close() }
