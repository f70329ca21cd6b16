package daemon

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"

	"tunic/test/testenv"
)

func TestInstancesAgreeOnAnEmbeddingKeyThatOutlivesTheirRedis(t *testing.T) {
	options, err := redis.ParseURL(testenv.Redis(t).URL)
	testenv.Must(t, err)
	d := &Daemon{redis: redis.NewClient(options)}
	defer d.redis.Close()
	first, second := filepath.Join(t.TempDir(), "key"), filepath.Join(t.TempDir(), "key")
	testenv.Must(t, os.WriteFile(first, []byte("\uFEFFKEPT\r\n"), 0o600))
	for _, paths := range [][]string{{first, second}, {second, first}} {
		for _, path := range paths {
			if key, err := d.keptEmbeddingKey(path); key != "KEPT" || err != nil {
				t.Errorf("got %q, %v", key, err)
			}
		}
		testenv.Must(t, d.redis.FlushAll(t.Context()).Err())
	}
}
