package faults

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// gatewaySite is a gateway with the keys "heavy" and "light", which have no limits.
type gatewaySite struct {
	*rig.Server
	config string
}

func startGateway(t *testing.T, memoryMiB int, upstreams string) gatewaySite {
	dir := t.TempDir()
	g := gatewaySite{&rig.Server{Addr: testenv.FreeAddr(t)}, filepath.Join(dir, "gateway.yaml")}
	testenv.Must(t, os.WriteFile(g.config, fmt.Appendf(nil, `listen: %s
upstreams: %s
policy: {restore: true, output: alert}
audit: {max_size_mb: 1024}
limits: {rpm: 0, tpm: 0}
keys: [{name: heavy, key: heavy}, {name: light, key: light}]
`, g.Addr, upstreams), 0o600))
	g.Process = rig.Spawn(t, []string{"HOME=" + dir, fmt.Sprintf("GOMEMLIMIT=%dMiB", memoryMiB)}, rig.Bin(t, "tunicd"), "gateway", "run", "--config", g.config)
	testenv.AwaitListener(t, g.Addr)
	return g
}

func (g gatewaySite) as(key string) rig.Client {
	return rig.Client{Origin: "http://" + g.Addr, Key: key}
}

// addresses returns about size bytes of them, all different.
func addresses(size int) string {
	var list strings.Builder
	for i := 0; list.Len() < size; i++ {
		fmt.Fprintf(&list, "u%d@example.org ", i)
	}
	return list.String()
}

func TestOneKeyNeitherFillsAGatewayNorShutsOthersOut(t *testing.T) {
	const limit = 256
	provider := httptest.NewServer(mock.New(mock.Options{}))
	defer provider.Close()
	g := startGateway(t, limit, "[{base_url: '"+provider.URL+"/v1'}]")
	large := rig.Prompt{API: mock.Chat, Model: mock.ModelOK}.Say(strings.Repeat(prose, 8<<20/len(prose))).Body()
	dense := rig.Prompt{API: mock.Chat, Model: mock.ModelOK}.Say(addresses(1 << 20)).Body()
	var sending sync.WaitGroup
	var answered atomic.Int64
	for i := range 24 {
		body := large
		if i%4 == 0 {
			body = dense
		}
		sending.Go(func() {
			answer, err := rig.Send(g.as("heavy").Request(t.Context(), mock.Chat, body))
			switch {
			case err != nil:
				t.Error(err)
			case answer.Finish().OK():
				answered.Add(1)
			case answer.Status != http.StatusServiceUnavailable || !strings.Contains(answer.Error, "memory"):
				t.Errorf("%.300s", answer)
			}
		})
	}
	for range 20 {
		p := prompt(mock.Chat, mock.ModelText, true)
		g.as("light").Ask(t, p).WantText(t, p.Turns[0])
	}
	sending.Wait()
	peak := memoryMiB(t, g.Server, "VmHWM")
	if t.Logf("%d of 24 answered, in %d MiB", answered.Load(), peak); peak > limit || answered.Load() == 0 {
		t.Fail()
	}
}
