// Package daemon runs a relay, an exit or a gateway from its configuration file:
// listeners, reloading, health, metrics, the audit log and shutdown.
package daemon

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/base/audit"
	"tunic/core/base/httpx"
	"tunic/server/admit"
	"tunic/server/config"
	"tunic/server/handover"
)

// service is what differs between relay, exit and gateway.
type service interface {
	http.Handler
	// apply switches to the settings in file, or changes nothing.
	apply(file config.File) error
	// ready reports why a request would fail just now.
	ready(ctx context.Context) error
	// drain lets requests that came another way than by the listener finish,
	// until ctx ends.
	drain(ctx context.Context)
	// close frees what is left once no request is running.
	close()
}

// Daemon is one running server.
type Daemon struct {
	role    config.Role
	path    string
	started config.File // the settings that only a restart changes
	logger  *slog.Logger
	level   slog.LevelVar

	callers     *admit.Tenants
	certificate atomic.Pointer[tls.Certificate]
	redis       *redis.Client // nil with no Redis
	limits      *admit.Redis  // nil with no Redis, and at an exit
	log         *audit.Log    // nil if auditing is off
	totals      *audit.Totals
	budgets     *admit.Ledger // nil at an exit
	metrics     *metrics
	upstreams   *upstreams
	service     service

	reloading sync.Mutex
	current   config.File
	watched   fileVersions
	refused   error // why the last reload failed

	listeners     []*net.TCPListener
	mainListener  net.Listener
	main, monitor *http.Server
	failed        chan error
	running       atomic.Int64
	fromBefore    atomic.Int64 // the running requests that came before stopping
	stopping      atomic.Bool  // not ready, but perhaps still listening
	draining      atomic.Bool  // not listening
	handedOver    atomic.Bool  // a successor is running
	stopWatching  context.CancelFunc
	background    sync.WaitGroup
}

// Start loads the file at path and begins to serve. It logs to logs.
func Start(role config.Role, path string, logs io.Writer) (_ *Daemon, err error) {
	d := &Daemon{role: role, path: path, failed: make(chan error, 2), watched: statFiles(path)}
	if d.started, err = config.Load(role, path); err != nil {
		return nil, err
	}
	d.logger = slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: &d.level}))
	d.callers = admit.NewTenants()
	d.upstreams = &upstreams{daemon: d, logged: map[upstreamFault]time.Time{}}
	d.main, d.monitor = httpx.NewServer(d, d.logger), httpx.NewServer(http.HandlerFunc(d.serveMonitor), d.logger)
	ctx, cancel := context.WithCancel(context.Background())
	d.stopWatching = cancel
	if err := d.start(); err != nil {
		cancel()
		return nil, errors.Join(err, d.Stop(ctx))
	}
	d.background.Go(func() { d.watch(ctx) })
	return d, nil
}

func (d *Daemon) start() (err error) {
	common := d.started.Common()
	if common.Audit.Enabled {
		d.log, err = audit.Open(audit.Options{
			Path: common.Resolve(common.Audit.File), MaxSize: int64(common.Audit.MaxSizeMB) << 20, Keep: common.Audit.Keep, Logger: d.logger,
		})
		if err != nil {
			return fmt.Errorf("audit log: %w", err)
		}
	}
	d.totals = audit.NewTotals(d.log)
	if d.role != config.RoleExit {
		if d.budgets, err = admit.OpenLedger(common.BudgetFile(), d.logger); err != nil {
			return fmt.Errorf("budgets: %w", err)
		}
	}
	if d.redis, err = connectRedis(common, d.logger); err != nil {
		return err
	}
	if common.Metrics != "" {
		d.metrics = newMetrics(d)
	}
	switch file := d.started.(type) {
	case *config.Exit:
		if d.service, err = newExit(d, file); err != nil {
			return err
		}
	case *config.Relay:
		gate := d.newGate()
		gate.UnknownToken = "this invite is unknown or has been revoked; ask the relay's operator for a new one"
		d.service = newRelay(d, gate)
	case *config.Gateway:
		d.service = &gatewayService{daemon: d, gate: d.newGate()}
	}
	if err := d.apply(d.started); err != nil {
		return err
	}
	if common.Metrics != "" {
		listener, err := d.listen(d.monitor, common.Metrics, !config.OnLoopback(common.Metrics))
		if err != nil {
			return fmt.Errorf("metrics: %w", err)
		}
		d.logger.Info("serving metrics", "address", listener.Addr())
	}
	address := config.NoListener
	if common.Listen != config.NoListener {
		if d.mainListener, err = d.listen(d.main, common.Listen, true); err != nil {
			return err
		}
		address = d.mainListener.Addr().String()
	}
	for _, unused := range handover.CloseUnused() {
		d.logger.Warn("closed an inherited port that the configuration does not name", "address", unused)
	}
	if err := handover.Ready(d.listeners); err != nil {
		return fmt.Errorf("cannot report that the server is ready: %w", err)
	}
	d.logger.Info("the "+string(d.role)+" is running", "address", address, "tls", d.certificate.Load() != nil, "invited", len(d.started.Callers()))
	return nil
}

func (d *Daemon) newGate() *admit.Gate {
	gate := admit.NewGate(d.role.Hop(), d.callers)
	gate.Store = admit.NewMemory(d.budgets)
	if d.redis != nil {
		d.limits = admit.NewRedis(d.redis, string(d.role), d.budgets)
		gate.Store = d.limits
	}
	if d.log != nil {
		gate.Audited = d.log.Err
	}
	return gate
}

// recorder returns the function that a handler reports each request to.
func (d *Daemon) recorder(write func(audit.Record)) func(audit.Record) {
	return func(record audit.Record) {
		if d.log != nil {
			write(record)
		}
		if d.metrics != nil {
			d.metrics.observe(&record)
		}
	}
}

func (d *Daemon) listen(server *http.Server, address string, secure bool) (net.Listener, error) {
	listener, err := handover.Listen(address)
	if err != nil {
		return nil, err
	}
	d.listeners = append(d.listeners, listener)
	serve := server.Serve
	if secure && d.certificate.Load() != nil {
		server.TLSConfig = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return d.certificate.Load(), nil }}
		serve = func(l net.Listener) error { return server.ServeTLS(httpx.Batching(l), "", "") }
	}
	d.background.Go(func() {
		if err := serve(listener); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
			d.failed <- err
		}
	})
	return listener, nil
}

// close frees what is left once no request is running.
func (d *Daemon) close() error {
	if d.service != nil {
		d.service.close()
	}
	if d.limits != nil {
		d.limits.Close()
	}
	if d.redis != nil {
		d.redis.Close()
	}
	var err error
	if d.budgets != nil {
		err = d.budgets.Close()
	}
	if d.log != nil {
		d.totals.Flush()
		err = errors.Join(err, d.log.Close())
	}
	return err
}
