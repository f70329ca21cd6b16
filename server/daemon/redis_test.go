package daemon

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"tunic/server/config"
	"tunic/test/testenv"
)

func clientOf(t *testing.T, addr string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { client.Close() })
	return client
}

func replicaOf(t *testing.T, primary *testenv.RedisServer) *testenv.RedisServer {
	replica := testenv.Redis(t)
	host, port, _ := net.SplitHostPort(primary.Addr)
	must(clientOf(t, primary.Addr).ConfigSet(t.Context(), "repl-diskless-sync-delay", "0").Result())
	client := clientOf(t, replica.Addr)
	must(client.Do(t.Context(), "replicaof", host, port).Result())
	testenv.Eventually(t, "the replica follows", func() bool { return strings.Contains(client.Info(t.Context()).Val(), "master_link_status:up") })
	return replica
}

func TestAGatewayFollowsSentinelToTheNewPrimary(t *testing.T) {
	primary, addr := testenv.Redis(t), testenv.FreeAddr(t)
	replica := replicaOf(t, primary)
	file := filepath.Join(t.TempDir(), "sentinel.conf")
	must(0, os.WriteFile(file, fmt.Appendf(nil, "bind 127.0.0.1\nport %s\nsentinel monitor tunic %s 1\nsentinel down-after-milliseconds tunic 1500\nsentinel failover-timeout tunic 3000\n",
		strings.TrimPrefix(addr, "127.0.0.1:"), strings.Replace(primary.Addr, ":", " ", 1)), 0o600))
	sentinel := exec.CommandContext(t.Context(), "redis-server", file, "--sentinel")
	must(0, sentinel.Start())
	t.Cleanup(func() { _ = sentinel.Wait() })
	testenv.AwaitListener(t, addr)
	watcher := clientOf(t, addr)
	testenv.Eventually(t, "Sentinel knows the replica", func() bool {
		return strings.Contains(fmt.Sprint(watcher.Do(t.Context(), "sentinel", "replicas", "tunic").Val()), "master-link-status:ok")
	})

	g := startGateway(t, nil, fmt.Sprintf("redis: 'redis://%s?master_name=tunic&addr=%s'\nlimits: {tokens_per_month: 1000000}", testenv.FreeAddr(t), addr))
	g.want(t, "k", http.StatusOK)
	before, _ := g.budgets.Used("algo")
	primary.Stop()
	testenv.Eventually(t, "requests pass again", func() bool { return g.status("k") == http.StatusOK })
	if after, _ := g.budgets.Used("algo"); after <= before || !strings.Contains(clientOf(t, replica.Addr).Info(t.Context()).Val(), "role:master") {
		t.Errorf("%d tokens, and then %d", before, after)
	}
}

func TestAnExitRefusesARedisThatMayCopyItsKeys(t *testing.T) {
	primary, mute := testenv.Redis(t), testenv.Redis(t)
	replica := replicaOf(t, primary)
	must(clientOf(t, mute.Addr).Do(t.Context(), "acl", "setuser", "default", "-info").Result())
	for url, want := range map[string]string{primary.URL: "has a replica", replica.URL: "has a replica or is one", mute.URL: "+info"} {
		path := filepath.Join(t.TempDir(), "exit.yaml")
		must(config.Init(config.RoleExit, path, config.Setup{Listen: testenv.FreeAddr(t), Provider: "http://127.0.0.1:1/v1", Redis: url}))
		if _, err := Start(config.RoleExit, path, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
