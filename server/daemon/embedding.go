package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/redis/go-redis/v9"

	"tunic/core/base/conf"
	"tunic/server/config"
)

const (
	embeddingKeyVariable = "TUNIC_EMBEDDING_KEY"
	embeddingKeyInRedis  = "tunic:v1:gateway:embedding-key"
)

// embeddingKey returns what gives a gateway its key for the stand-ins in
// embeddings. It is made when it is first needed.
func (d *Daemon) embeddingKey(server *config.Server) func() ([]byte, error) {
	var mu sync.Mutex
	key := strings.TrimSpace(os.Getenv(embeddingKeyVariable))
	return func() ([]byte, error) {
		mu.Lock()
		defer mu.Unlock()
		if key != "" {
			return []byte(key), nil
		}
		kept, err := d.keptEmbeddingKey(strings.TrimSuffix(server.BudgetFile(), "budgets.json") + "embedding-key")
		if err != nil {
			d.logger.Error("cannot keep the key for embeddings", "cause", err)
			return nil, fmt.Errorf("the gateway cannot keep one; its operator can set %s", embeddingKeyVariable)
		}
		key = kept
		return []byte(key), nil
	}
}

// keptEmbeddingKey returns the key in a file. Instances agree on one through that
// file or their Redis, and the file gives it back to a Redis that has lost it.
func (d *Daemon) keptEmbeddingKey(path string) (string, error) {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	text, err := conf.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	kept := strings.TrimSpace(string(text))
	key := kept
	if key == "" {
		key = rand.Text() + rand.Text()
	}
	if d.redis != nil {
		var agreed *redis.StringCmd
		_, err := d.redis.TxPipelined(context.Background(), func(pipe redis.Pipeliner) error {
			pipe.SetNX(context.Background(), embeddingKeyInRedis, key, 0)
			agreed = pipe.Get(context.Background(), embeddingKeyInRedis)
			return nil
		})
		if err != nil {
			return "", err
		}
		key = agreed.Val()
	}
	if key == kept {
		return key, nil
	}
	return key, conf.Write(path, []byte(key+"\n"))
}
