package daemon

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tunic/core/base/audit"
	"tunic/core/base/memory"
	"tunic/core/base/version"
)

// metrics takes its labels from the configuration and from fixed sets. None
// comes from a request, not even the model's name.
type metrics struct {
	handler                    http.Handler
	requests, tokens, findings *prometheus.CounterVec
	duration                   prometheus.Histogram
	upstreamCalls              *prometheus.CounterVec
	firstToken                 *prometheus.HistogramVec
	configOK                   prometheus.Gauge
}

func newMetrics(d *Daemon) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), d.upstreams)
	add := promauto.With(prometheus.WrapRegistererWithPrefix("tunic_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}),
		requests: counter("requests_total", "Requests that have ended.", "key", "status", "reason"),
		tokens:   counter("tokens_total", "Tokens, estimated or as the provider reports them.", "key", "kind"),
		findings: counter("findings_total", "Personal data and secrets found.", "direction", "category"),
		duration: add.NewHistogram(prometheus.HistogramOpts{
			Name: "request_duration_seconds", Help: "Time to the end of an answer.", Buckets: prometheus.ExponentialBuckets(0.004, 3, 12),
		}),
		upstreamCalls: counter("upstream_requests_total", "Calls to each upstream.", "upstream", "outcome"),
		firstToken: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "first_token_seconds", Help: "Time from a call to the first event of its stream.", Buckets: prometheus.ExponentialBuckets(0.025, 2, 14),
		}, []string{"upstream"}),
		configOK: add.NewGauge(prometheus.GaugeOpts{Name: "config_ok", Help: "0 if the last reload was refused."}),
	}
	m.configOK.Set(1)
	add.NewGauge(prometheus.GaugeOpts{
		Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"role": string(d.role), "version": version.Number},
	}).Set(1)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "requests_running", Help: "Requests being served."},
		func() float64 { return float64(d.running.Load()) })
	add.NewGauge(prometheus.GaugeOpts{Name: "memory_budget_bytes", Help: "The memory that requests may take."}).Set(float64(memory.Process().Size()))
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "memory_reserved_bytes", Help: "The memory that requests have taken."},
		func() float64 { return float64(memory.Process().InUse()) })
	if d.log != nil {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: "audit_ok", Help: "0 while the audit log cannot be written."},
			func() float64 { return oneIf(d.log.Err() == nil) })
		add.NewCounterFunc(prometheus.CounterOpts{Name: "audit_dropped_total", Help: "Audit lines that were lost."},
			func() float64 { return float64(d.log.Dropped()) })
	}
	return m
}

func (m *metrics) observe(r *audit.Record) {
	m.requests.WithLabelValues(r.Key, strconv.Itoa(r.Status), r.Reason).Inc()
	m.duration.Observe(r.Latency.Seconds())
	if r.PromptTokens > 0 {
		m.tokens.WithLabelValues(r.Key, "prompt").Add(float64(r.PromptTokens))
	}
	if r.CompletionTokens > 0 {
		m.tokens.WithLabelValues(r.Key, "completion").Add(float64(r.CompletionTokens))
	}
	for category, n := range r.Input {
		m.findings.WithLabelValues("input", string(category)).Add(float64(n))
	}
	for category, n := range r.Output {
		m.findings.WithLabelValues("output", string(category)).Add(float64(n))
	}
}

func (m *metrics) reloaded(ok bool) { m.configOK.Set(oneIf(ok)) }

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
