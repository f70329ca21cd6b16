package replay

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/core/oblivious/keyset"
	"tunic/test/testenv"
)

const testMarks = 50

// subject is an empty Store, and a way to move its clock.
type subject struct {
	Store
	t    *testing.T
	pass func(time.Duration)
}

func newRedis(t *testing.T) (subject, *redis.Client) {
	client := redis.NewClient(&redis.Options{Addr: testenv.Redis(t).Addr})
	t.Cleanup(func() { client.Close() })
	store := NewRedis(client, keyset.NewIdentity().ExitKey())
	store.maxMarks = testMarks
	return subject{store, t, func(d time.Duration) {
		for _, slot := range store.slots {
			client.PExpire(t.Context(), slot, client.PTTL(t.Context(), slot).Val()-d)
		}
	}}, client
}

func onBothStores(t *testing.T, test func(subject)) {
	t.Run("memory", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(subject{&Memory{maxMarks: testMarks}, t, time.Sleep}) })
	})
	t.Run("redis", func(t *testing.T) {
		s, _ := newRedis(t)
		test(s)
	})
}

func (s subject) add(name string) {
	s.t.Helper()
	if err := s.Add(s.t.Context(), name, []byte("\x00"+name), time.Hour); err != nil {
		s.t.Error(err)
	}
}

func (s subject) holds(want string) {
	s.t.Helper()
	keys, err := s.Keys(s.t.Context())
	got := ""
	for _, key := range keys {
		if got += fmt.Sprintf("%s:%v ", key.Name, key.Left.Round(10*time.Minute).Minutes()); string(key.Sealed) != "\x00"+key.Name {
			s.t.Errorf("%s holds %q", key.Name, key.Sealed)
		}
	}
	if err != nil || got != want {
		s.t.Fatalf("the keys and their minutes are %q, %v; want %q", got, err, want)
	}
}

func (s subject) claim(name string, mark byte, want error) {
	s.t.Helper()
	if err := s.Claim(s.t.Context(), name, Mark{mark}); !errors.Is(err, want) {
		s.t.Fatalf("mark %d under %s: got %v, want %v", mark, name, err, want)
	}
}

func TestKeyIsCurrentForOnePeriodAndKeptForTwo(t *testing.T) {
	onBothStores(t, func(s subject) {
		s.holds("")
		s.claim("a", 1, ErrRetired)
		s.add("a")
		s.claim("a", 1, nil)
		s.pass(50 * time.Minute)
		s.add("early")
		s.holds("a:70 ")
		s.pass(20 * time.Minute)
		s.add("b")
		s.holds("b:120 a:50 ")
		s.claim("a", 1, ErrReplayed)
		s.claim("a", 2, nil)
		s.claim("b", 1, nil)
		s.pass(70 * time.Minute)
		s.claim("a", 3, ErrRetired)
		s.add("c")
		s.holds("c:120 b:50 ")
		s.pass(3 * time.Hour)
		s.holds("")
	})
}

func TestOneOfManyRacersWins(t *testing.T) {
	onBothStores(t, func(s subject) {
		var racers sync.WaitGroup
		var wins atomic.Int32
		for i := range 16 {
			racers.Go(func() {
				s.add(fmt.Sprint(i))
				if keys, _ := s.Keys(s.t.Context()); len(keys) != 1 {
					s.t.Errorf("%d keys", len(keys))
				} else if s.Claim(s.t.Context(), keys[0].Name, Mark{}) == nil {
					wins.Add(1)
				}
			})
		}
		if racers.Wait(); wins.Load() != 1 {
			s.t.Errorf("%d claims won", wins.Load())
		}
	})
}

func TestFullKeyIsRetired(t *testing.T) {
	onBothStores(t, func(s subject) {
		s.add("a")
		for mark := range byte(testMarks) {
			s.claim("a", mark, nil)
		}
		s.claim("a", 0, ErrReplayed)
		s.claim("a", testMarks, ErrRetired)
		s.claim("a", 0, ErrRetired)
		s.add("b")
		s.holds("b:120 ")
	})
}

func TestRedisDropsAKeyRestoredFromAnotherServer(t *testing.T) {
	original, from := newRedis(t)
	restored, to := newRedis(t)
	original.add("a")
	snapshot := from.Dump(t.Context(), original.Store.(*Redis).slots[0]).Val()
	original.claim("a", 1, nil)
	if err := to.Restore(t.Context(), restored.Store.(*Redis).slots[0], time.Hour, snapshot).Err(); err != nil {
		t.Fatal(err)
	}
	restored.claim("a", 1, ErrRetired)
	restored.holds("")
}

func TestRedisThatSavesToDiskGetsNoKey(t *testing.T) {
	s, client := newRedis(t)
	client.ConfigSet(t.Context(), "save", "3600 1")
	if err := s.Add(t.Context(), "a", nil, time.Hour); !errors.Is(err, ErrPersistent) {
		t.Fatalf("got %v", err)
	}
	s.holds("")
}
