package daemon

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"tunic/core/provider"
)

// logEvery bounds the log's lines about one fault of one upstream.
const logEvery = time.Minute

// upstreams follows the providers of an exit or a gateway, for the log and the metrics.
type upstreams struct {
	daemon *Daemon

	mu     sync.Mutex
	router *provider.Router
	logged map[upstreamFault]time.Time
}

type upstreamFault struct {
	name    string
	outcome provider.Outcome
}

var upstreamWarnings = map[provider.Outcome]string{
	provider.Unreachable: "cannot connect to a provider",
	provider.KeyRefused:  "a provider refuses its api_key",
}

// use replaces the router. Requests that are running keep the old one.
func (u *upstreams) use(next *provider.Router) {
	u.mu.Lock()
	old := u.router
	u.router = next
	u.mu.Unlock()
	if old != nil {
		old.Close()
	}
	if u.daemon.metrics != nil {
		for _, status := range u.statuses() {
			// A counter must exist before its first increase can be seen.
			u.daemon.metrics.upstreamCalls.WithLabelValues(status.Name, string(provider.KeyRefused))
		}
	}
}

func (u *upstreams) close() {
	if router := u.current(); router != nil {
		router.Close()
	}
}

func (u *upstreams) current() *provider.Router {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.router
}

func (u *upstreams) statuses() []provider.Status {
	if router := u.current(); router != nil {
		return router.Statuses()
	}
	return nil
}

// Called implements provider.Observer.
func (u *upstreams) Called(name string, outcome provider.Outcome) {
	if m := u.daemon.metrics; m != nil {
		m.upstreamCalls.WithLabelValues(name, string(outcome)).Inc()
	}
	if warning := upstreamWarnings[outcome]; warning != "" && u.isNews(upstreamFault{name, outcome}) {
		u.daemon.logger.Error(warning, "provider", name)
	}
}

func (u *upstreams) isNews(fault upstreamFault) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if time.Since(u.logged[fault]) < logEvery {
		return false
	}
	u.logged[fault] = time.Now()
	return true
}

// FirstEvent implements provider.Observer.
func (u *upstreams) FirstEvent(name string, after time.Duration) {
	if m := u.daemon.metrics; m != nil {
		m.firstToken.WithLabelValues(name).Observe(after.Seconds())
	}
}

var (
	upstreamUp      = prometheus.NewDesc("tunic_upstream_up", "0 while an upstream is passed over.", []string{"upstream"}, nil)
	upstreamRunning = prometheus.NewDesc("tunic_upstream_running", "Calls under way at an upstream.", []string{"upstream"}, nil)
)

// Describe implements prometheus.Collector.
func (*upstreams) Describe(to chan<- *prometheus.Desc) {
	to <- upstreamUp
	to <- upstreamRunning
}

// Collect implements prometheus.Collector.
func (u *upstreams) Collect(to chan<- prometheus.Metric) {
	for _, status := range u.statuses() {
		to <- prometheus.MustNewConstMetric(upstreamUp, prometheus.GaugeValue, oneIf(status.Up), status.Name)
		to <- prometheus.MustNewConstMetric(upstreamRunning, prometheus.GaugeValue, float64(status.Running), status.Name)
	}
}
