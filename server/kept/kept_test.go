package kept

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
	"tunic/test/testenv"
)

func newRedis(t *testing.T) (*Redis, *redis.Client) {
	client := redis.NewClient(&redis.Options{Addr: testenv.Redis(t).Addr})
	t.Cleanup(func() { client.Close() })
	return NewRedis(client, keyset.NewIdentity().ExitKey()), client
}

func TestStoresKeepEachRelayWithinItsBudget(t *testing.T) {
	shared, _ := newRedis(t)
	for name, store := range map[string]Store{"memory": &Memory{}, "Redis": shared} {
		t.Run(name, func(t *testing.T) {
			put := func(relay string, n byte, size int, want bool) {
				t.Helper()
				sealed := make([]byte, size)
				sealed[0] = n
				if got, err := store.Put(t.Context(), relay, splice.Handle{n}, sealed, 3000); got != want || err != nil {
					t.Fatalf("body %d: kept %v, %v", n, got, err)
				}
			}
			take := func(relay string, n byte, want bool) {
				t.Helper()
				if got, err := store.Take(t.Context(), relay, splice.Handle{n}); (got != nil) != want || err != nil || want && got[0] != n {
					t.Fatalf("body %d: got %d bytes, %v", n, len(got), err)
				}
			}
			put("quiet", 9, 3000, true)
			for n := range byte(4) {
				put("busy", n, 1000, true)
			}
			put("busy", 3, 10, false)
			put("busy", 4, 3001, false)
			take("busy", 0, false)
			take("busy", 9, false)
			take("busy", 2, true)
			take("busy", 2, false)
			put("busy", 5, 1000, true) // into the room that the taken one left
			take("busy", 1, true)
			take("quiet", 9, true)
		})
	}
}

func TestMemoryForgetsOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var store Memory
		_, _ = store.Put(t.Context(), "relay", splice.Handle{}, make([]byte, 10), 100)
		time.Sleep(wire.KeepFor + time.Second)
		if got := store.take("relay", splice.Handle{}); got != nil || store.shelf("relay").bytes != 0 {
			t.Error("the body is still there")
		}
	})
}

func TestRedisKeepsRoomForReplayMarksAndExpiresEverything(t *testing.T) {
	store, client := newRedis(t)
	testenv.Must(t, client.ConfigSet(t.Context(), "maxmemory", "16mb").Err())
	bodies := 0
	for n := range byte(20) {
		kept, err := store.Put(t.Context(), "relay", splice.Handle{n}, make([]byte, 1<<20), 1<<30)
		if testenv.Must(t, err); kept {
			bodies++
		}
	}
	if bodies == 0 || bodies > 8 {
		t.Errorf("%d MiB were kept", bodies)
	}
	for _, key := range client.Keys(t.Context(), "*").Val() {
		if left := client.PTTL(t.Context(), key).Val(); left <= 0 || left > wire.KeepFor {
			t.Errorf("%s has %v to live", key, left)
		}
	}
}
