package daemon

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tunic/core/base/audit"
	"tunic/core/base/conf"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/wire"
	"tunic/server/config"
	"tunic/server/mock"
	"tunic/test/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestInviteWorksAtOnceAndRevokeEndsARunningStream(t *testing.T) {
	g := startGateway(t, nil, "")
	key := must(config.Invite(config.RoleGateway, g.path, []string{"bo"}, config.Terms{}))[0]
	stream := g.send(key, mock.ModelStall, true, "hi")
	must(0, config.Revoke(config.RoleGateway, g.path, "bo"))
	if status, answer := read(stream); status != http.StatusOK || !strings.Contains(answer, `"code":"revoked"`) || strings.Contains(answer, "[DONE]") {
		t.Errorf("%d: %s", status, answer)
	}
	g.want(t, key, http.StatusUnauthorized)
	g.want(t, "k", http.StatusOK)
}

func TestRevokeAnswersARequestThatWaitsForTheProvider(t *testing.T) {
	path := make(chan string, 1)
	g := startGateway(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		must(0, config.Revoke(config.RoleGateway, <-path, "algo"))
		<-r.Context().Done()
	}), "")
	path <- g.path
	if status, answer := read(g.send("k", mock.ModelOK, false, "hi")); status != http.StatusUnauthorized || !strings.Contains(answer, `"code":"revoked"`) {
		t.Errorf("%d: %s", status, answer)
	}
}

func TestBadReloadKeepsTheOldSettings(t *testing.T) {
	g := startGateway(t, nil, "limits: {rpm: 2}")
	g.rewrite("pii: {input: hide}")
	testenv.Eventually(t, "the refusal is logged", func() bool { return strings.Contains(g.logs.String(), "gateway.yaml:3: pii.input") })
	g.want(t, "k", http.StatusOK)

	g.rewrite("metrics: 127.0.0.1:0\npii: {mode: mask}\nkeys: [{name: algo, key: k, rpm: 2}]")
	testenv.Eventually(t, "the good file is loaded", func() bool { return strings.Contains(g.logs.String(), "only at a restart\" settings=[metrics]") })
	if _, answer := read(g.send("k", mock.ModelText, false, "13812345678")); !strings.Contains(answer, "138****5678") {
		t.Error(answer)
	}
	g.want(t, "k", http.StatusTooManyRequests) // a reload refills no bucket
}

func TestRevokeWorksThoughTheServerLacksANewVariable(t *testing.T) {
	const keys = "keys:\n- {name: algo, key: k}\n- {name: bo, key: b}\n"
	g := startGateway(t, nil, keys)
	g.rewrite(keys + "- {name: cy, key: '${TUNIC_TEST_UNSET}'}\n")
	must(0, config.Revoke(config.RoleGateway, g.path, "bo"))
	testenv.Eventually(t, "bo is out", func() bool { return g.status("b") == http.StatusUnauthorized })
	g.want(t, "k", http.StatusOK)
}

func TestShutdownLetsStreamsFinishUntilASecondSignal(t *testing.T) {
	release := make(chan struct{})
	g := startGateway(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mock.New(mock.Options{}).ServeHTTP(testenv.Paused(w, release), r)
	}), "")
	finishing, endless := g.send("k", mock.ModelOK, true, "hi"), g.send("k", mock.ModelStall, true, "hi")
	stops, stopped := make(chan os.Signal), make(chan error)
	go func() { stopped <- g.Wait(stops, nil) }()
	stops <- os.Interrupt
	testenv.Eventually(t, "the listener closes", func() bool {
		_, err := http.Head("http://" + g.mainListener.Addr().String() + "/readyz")
		return err != nil
	})
	close(release)
	if _, answer := read(finishing); !strings.HasSuffix(answer, "data: [DONE]\n\n") {
		t.Error(answer)
	}
	stops <- os.Interrupt
	if _, err := io.ReadAll(endless.Body); err == nil || <-stopped != nil {
		t.Error("want the stream cut off, and a clean stop")
	}
	if lines := g.auditLines(t); len(lines) != 2 {
		t.Errorf("audit: %s", lines)
	}
}

func TestFullDiskRefusesRequestsUntilThereIsRoom(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	g := startGateway(t, nil, "")
	must(0, os.Remove(g.auditFile()))
	must(0, os.Symlink("/dev/full", g.auditFile()))
	sent := 0
	testenv.Eventually(t, "requests are refused", func() bool { sent++; return g.status("k") == http.StatusServiceUnavailable })
	if status, _ := g.get("/readyz"); status != http.StatusServiceUnavailable || !strings.Contains(g.logs.String(), "no space left") {
		t.Errorf("readiness is %d; logs: %s", status, g.logs.String())
	}
	must(0, os.Remove(g.auditFile()))
	testenv.Eventually(t, "requests pass again", func() bool { sent++; return g.status("k") == http.StatusOK })
	must(0, g.stop())
	if usage := must(audit.Sum([]string{g.auditFile()}, time.Time{})).Usage; usage[0].Requests != sent {
		t.Errorf("%+v for %d requests", usage, sent)
	}
}

func TestRequestsGet503WhileRedisIsDownAndPassOnceItIsBack(t *testing.T) {
	redis := testenv.Redis(t)
	g := startGateway(t, nil, "redis: "+redis.URL)
	g.want(t, "k", http.StatusOK)
	redis.Stop()
	for range 100 {
		g.want(t, "k", http.StatusServiceUnavailable)
	}
	if status, _ := g.get("/readyz"); status != http.StatusServiceUnavailable {
		t.Errorf("readiness is %d", status)
	}
	redis.Start()
	g.want(t, "k", http.StatusOK)
}

func TestRenewedCertificateIsServedWithNoRestart(t *testing.T) {
	folder := t.TempDir()
	renew := func() invite.Link {
		certPEM, keyPEM, _ := config.NewCertificate("localhost")
		must(0, conf.Write(filepath.Join(folder, "both.pem"), append(certPEM, keyPEM...)))
		return invite.Link{Pin: invite.PinOf(must(tls.X509KeyPair(certPEM, keyPEM)).Leaf)}
	}
	renew()
	g := startGateway(t, nil, fmt.Sprintf("tls: {cert: %[1]s, key: %[1]s}", filepath.Join(folder, "both.pem")))
	dialer := tls.Dialer{Config: wire.TLSConfig(renew())}
	testenv.Eventually(t, "the new certificate is served", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		conn, err := dialer.DialContext(ctx, "tcp", g.mainListener.Addr().String())
		return err == nil && conn.Close() == nil
	})
}
