package daemon

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tunic/core/base/httpx"
	"tunic/server/mock"
	"tunic/test/testenv"
)

func (g *testGateway) auditLines(t *testing.T) (lines []map[string]json.RawMessage) {
	if err := g.stop(); err != nil {
		t.Fatal(err)
	}
	for text := range strings.Lines(string(must(os.ReadFile(g.auditFile())))) {
		var line map[string]json.RawMessage
		must(0, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

func TestEveryRequestHasOneAuditLineAndNothingHoldsContent(t *testing.T) {
	g := startGateway(t, nil, `metrics: 127.0.0.1:0
log_level: debug
pii:
  input_categories: {US_SSN: block}
  custom: [{name: project-codename, regex: "(?i)Project\\s+Phoenix", category: CODENAME}]
keys: [{name: algo, key: planted-key, tpm: 1000}]`)
	const prompt = "marmalade for ada@example.org on project  phoenix"
	if _, answer := read(g.send("planted-key", mock.ModelText, false, prompt)); !strings.Contains(answer, "marmalade for [EMAIL_1] on [CODENAME_1]") {
		t.Error(answer)
	}
	read(g.send("planted-key", mock.ModelPII, true, "marmalade"))
	read(g.send("planted-key", mock.ModelText, false, "marmalade SSN 536-22-8714"))
	read(g.send("planted-key", mock.ModelError, false, "marmalade"))
	read(g.send("planted-key", mock.ModelBroken, true, "marmalade"))
	read(g.send("planted-key", mock.ModelText, false, strings.Repeat("marmalade ", 1000)))
	read(g.send("planted-wrong", mock.ModelText, false, prompt))
	g.get("/marmalade?key=planted-key")
	g.get("/healthz")

	testenv.Eventually(t, "the handlers end", func() bool { return g.running.Load() == 0 })
	_, metrics := read(must(http.Get("http://" + regexp.MustCompile(`metrics" address=(\S+)`).FindStringSubmatch(g.logs.String())[1] + "/metrics")))
	for _, want := range []string{`tunic_requests_total{key="algo",reason="",status="200"} 2`, `tunic_findings_total{category="CODENAME",direction="input"} 1`} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	var got []string
	for _, line := range g.auditLines(t) {
		const fields = "[blocked completion_tokens_est key latency_ms model path pii_input pii_output prompt_tokens_est reason request_id status stream ts v]"
		if fmt.Sprint(slices.Sorted(maps.Keys(line))) != fields {
			t.Errorf("line %s", line)
		}
		got = append(got, fmt.Sprintf("%s %s %s %s %s %s", line["status"], line["key"], line["reason"], line["blocked"], line["pii_input"], line["pii_output"]))
	}
	want := []string{
		`200 "algo" "" false {"CODENAME":1,"EMAIL":1} {}`,
		`200 "algo" "" false {} {"CN_PHONE":1,"EMAIL":1}`,
		`200 "algo" "connection_broken" false {} {}`,
		`400 "algo" "request_blocked" true {"US_SSN":1} {}`,
		`401 "" "invalid_api_key" false {} {}`,
		`401 "" "invalid_api_key" false {} {}`,
		`413 "algo" "never_fits" false {} {}`,
		`500 "algo" "upstream_error" false {} {}`,
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	everything := strings.ToLower(string(must(os.ReadFile(g.auditFile()))) + g.logs.String() + metrics)
	if planted := regexp.MustCompile(`marmalade|ada@|phoenix|536-22|planted|sk-upstream`).FindString(everything); planted != "" {
		t.Errorf("%s was recorded", planted)
	}
}

func answering(contentType, answer string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, answer)
	})
}

func delta(text string) string {
	return `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","choices":[{"index":0,"delta":{"content":"` + text + `"}}]}` + "\n\n"
}

func TestStreamsAreChargedByUsageOrTextNeverByEnvelope(t *testing.T) {
	const end = `data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}` + "\n\n"
	for usage, want := range map[string][2]int{"": {100, 200}, `data: {"choices":[],"usage":{"prompt_tokens":3,"completion_tokens":5000}}` + "\n\n": {5000, 429}} {
		g := startGateway(t, answering("text/event-stream", strings.Repeat(delta("and "), 100)+end+usage+"data: [DONE]\n\n"), "limits: {tpm: 1000}")
		read(g.send("k", "m", true, "hi"))
		next := g.send("k", "m", true, "hi")
		if status, _ := read(next); status != want[1] || (next.Header.Get("Retry-After") != "") != (status == 429) {
			t.Errorf("the next request got %d, %v", status, next.Header)
		}
		if got := string(g.auditLines(t)[0]["completion_tokens_est"]); got != fmt.Sprint(want[0]) {
			t.Errorf("%s tokens, want %d", got, want[0])
		}
	}
}

func TestGatewayFailsClosed(t *testing.T) {
	g := startGateway(t, answering("text/event-stream", delta("hi ")+"data: {ada@example.org\n\ndata: [DONE]\n\n"), "")
	if _, answer := read(g.send("k", "m", true, "hi")); !strings.Contains(answer, `"error"`) || strings.Contains(answer, "ada@") || strings.Contains(answer, "[DONE]") {
		t.Error(answer)
	}
	g = startGateway(t, answering("application/json", "{}"+strings.Repeat(" ", httpx.MaxResponse)), "")
	g.want(t, "k", http.StatusBadGateway)
}
