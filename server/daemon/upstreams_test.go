package daemon

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
	"tunic/test/testenv"
)

func (g *testGateway) scrape() string {
	_, text := read(must(http.Get("http://" + regexp.MustCompile(`metrics" address=(\S+)`).FindStringSubmatch(g.logs.String())[1] + "/metrics")))
	return text
}

// useUpstreams replaces the upstream with a list, in which LIVE stands for its URL.
func (g *testGateway) useUpstreams(list string) {
	live := regexp.MustCompile(`http://[^']+`).FindString(g.head)
	g.head = "listen: 127.0.0.1:0\nmetrics: 127.0.0.1:0\nupstreams: " + strings.ReplaceAll(list, "LIVE", live) + "\n"
	g.rewrite("keys: [{name: algo, key: k}]")
	g.Reload()
}

func TestADeadUpstreamIsPassedOverAndShowsInTheMetrics(t *testing.T) {
	g, dead := startGateway(t, nil, "metrics: 127.0.0.1:0"), "{name: dead, base_url: 'http://"+testenv.FreeAddr(t)+"/v1'}"
	g.useUpstreams("[" + dead + ", {name: live, base_url: 'LIVE', api_key: sk-upstream}]")
	if _, answer := read(g.send("k", mock.ModelText, true, "ada@example.org")); !strings.HasSuffix(answer, "[DONE]\n\n") {
		t.Error(answer)
	}
	testenv.Eventually(t, "the handler ends", func() bool { return g.running.Load() == 0 })
	metrics := g.scrape()
	for _, want := range []string{
		`tunic_upstream_up{upstream="dead"} 0`, `tunic_upstream_up{upstream="live"} 1`, `tunic_upstream_running{upstream="live"} 0`,
		`tunic_upstream_requests_total{outcome="unreachable",upstream="dead"} 1`, `tunic_first_token_seconds_count{upstream="live"} 1`,
		"tunic_memory_reserved_bytes 0",
	} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		for _, name := range regexp.MustCompile(`tunic_\w+`).FindAllString(string(must(os.ReadFile("../../packaging/monitoring/"+file))), -1) {
			if !regexp.MustCompile(`(?m)^` + name + `\b`).MatchString(metrics) {
				t.Errorf("%s names %s, which does not exist", file, name)
			}
		}
	}
	if status, _ := g.get("/readyz"); status != http.StatusOK {
		t.Errorf("readiness is %d with one upstream", status)
	}
	g.useUpstreams("[" + dead + "]")
	if status, _ := g.get("/readyz"); status != http.StatusServiceUnavailable {
		t.Errorf("readiness is %d with none", status)
	}
}

func TestAWrongProviderKeyIsBlamedOnTheOperator(t *testing.T) {
	g := startGateway(t, mock.New(mock.Options{Key: "another"}), "")
	status, answer := read(g.send("k", mock.ModelOK, false, "hi"))
	if status != http.StatusBadGateway || !strings.Contains(answer, "tell the gateway's operator") || !strings.Contains(g.logs.String(), "refuses its api_key") {
		t.Errorf("%d: %s", status, answer)
	}
}

func TestEachKeyHasItsOwnSaltAndModels(t *testing.T) {
	var salts sync.Map
	g := startGateway(t, mock.New(mock.Options{Observe: func(r mock.Request) {
		salts.Store(gjson.GetBytes(r.Body, "cache_salt").Str, true)
	}}), "keys: [{name: algo, key: k}, {name: bo, key: b, models: ["+mock.ModelOK+"]}]")
	for _, key := range []string{"k", "b", "k", "b"} {
		g.want(t, key, http.StatusOK)
	}
	if _, answer := read(g.send("b", mock.ModelText, false, "hi")); !strings.Contains(answer, "model_not_allowed") {
		t.Error(answer)
	}
	count := 0
	for salt := range salts.Range {
		if count++; salt == "" {
			t.Error("a request had no salt")
		}
	}
	if count != 2 {
		t.Errorf("%d salts", count)
	}
}
