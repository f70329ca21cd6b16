package passes

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"tunic/test/testenv"
)

// site is one operator's storage.
type site struct {
	instance func() Store // as one more relay would see it
	restart  func()       // of whatever holds the state
}

func openFile(t *testing.T, path string, idle time.Duration) *File {
	t.Helper()
	f, err := OpenFile(path, idle)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func openRedis(t *testing.T, server *testenv.RedisServer, idle time.Duration) *Redis {
	client := redis.NewClient(&redis.Options{Addr: server.Addr, MaxRetries: -1, DialerRetries: 1, ReadTimeout: time.Minute})
	t.Cleanup(func() { client.Close() })
	return NewRedis(client, idle)
}

func eachStore(t *testing.T, idle time.Duration, test func(*testing.T, site)) {
	t.Run("file", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "relay.passes")
		open := func() Store { return openFile(t, path, idle) }
		test(t, site{open, func() { open() }})
	})
	t.Run("redis", func(t *testing.T) {
		server := testenv.DurableRedis(t)
		test(t, site{func() Store { return openRedis(t, server, idle) }, func() {
			server.Stop()
			server.Start()
			for probe := openRedis(t, server, idle); ; time.Sleep(10 * time.Millisecond) {
				if _, err := probe.Crowd(t.Context(), ID{}); !redis.HasErrorPrefix(err, "LOADING") {
					return
				}
			}
		}})
	})
}

func epochOf(key byte, life time.Duration) Epoch { return Epoch{ID{key}, time.Now().Add(life)} }

func want(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func deposit(t *testing.T, s Store, epoch Epoch, tab ID, nonces []ID, wantBalance int, wantErr error) {
	t.Helper()
	if balance, err := s.Deposit(t.Context(), epoch, tab, nonces, 100); !errors.Is(err, wantErr) || err == nil && balance != wantBalance {
		t.Errorf("deposit: got %d and %v, want %d and %v", balance, err, wantBalance, wantErr)
	}
}

func TestAPassIsSpentOnceAndADepositCanBeRepeated(t *testing.T) {
	eachStore(t, time.Hour, func(t *testing.T, site site) {
		epoch, a, b := epochOf(1, time.Hour), ID{'a'}, ID{'b'}
		deposit(t, site.instance(), epoch, a, []ID{{1}, {2}, {2}}, 200, nil)
		deposit(t, site.instance(), epoch, a, []ID{{1}, {2}, {3}}, 300, nil)
		want(t, "hold", site.instance().Hold(t.Context(), a, 50), nil)
		for range 2 { // the second reads what the first wrote afresh
			site.restart()
			s := site.instance()
			deposit(t, s, epoch, a, []ID{{1}}, 250, nil)
			deposit(t, s, epoch, b, []ID{{4}, {3}}, 0, ErrSpent)
			want(t, "a refused deposit opens no tab", s.Hold(t.Context(), b, 0), ErrNoTab)
		}
		deposit(t, site.instance(), epoch, b, []ID{{4}}, 100, nil)
	})
}

func TestRacesHaveOneWinner(t *testing.T) {
	eachStore(t, time.Hour, func(t *testing.T, site site) {
		epoch, shared := epochOf(1, time.Hour), ID{'s'}
		deposit(t, site.instance(), epoch, shared, []ID{{0, 1}}, 100, nil)
		var deposits, holds, draws atomic.Int32
		count := func(n *atomic.Int32, err, refusal error) {
			if err == nil {
				n.Add(1)
			} else {
				want(t, "a loser", err, refusal)
			}
		}
		var racers sync.WaitGroup
		for i := range byte(8) {
			s := site.instance()
			racers.Go(func() {
				for n := range byte(10) {
					_, err := s.Deposit(t.Context(), epoch, ID{i, n}, []ID{{n}}, 100)
					count(&deposits, err, ErrSpent)
					count(&holds, s.Hold(t.Context(), shared, 7), ErrShort)
					count(&draws, s.Draw(t.Context(), epoch, ID{'t'}, ID{i, n}, 5), ErrAllowance)
				}
			})
		}
		racers.Wait()
		if deposits.Load() != 10 || holds.Load() != 14 || draws.Load() != 5 {
			t.Errorf("%d deposits, %d holds, %d draws", deposits.Load(), holds.Load(), draws.Load())
		}
	})
}

func TestDebtBlocksATab(t *testing.T) {
	eachStore(t, time.Hour, func(t *testing.T, site site) {
		s, ctx, epoch, tab := site.instance(), t.Context(), epochOf(1, time.Hour), ID{'a'}
		want(t, "a refund to no tab", s.Charge(ctx, tab, -100), ErrNoTab)
		deposit(t, s, epoch, tab, []ID{{1}}, 100, nil)
		want(t, "too much", s.Hold(ctx, tab, 101), ErrShort)
		want(t, "all", s.Hold(ctx, tab, 100), nil)
		want(t, "a long answer", s.Charge(ctx, tab, 60), nil)
		want(t, "a refund", s.Charge(ctx, tab, -10), nil)
		want(t, "in debt", s.Hold(ctx, tab, 0), ErrShort)
		deposit(t, s, epoch, tab, []ID{{2}}, 50, nil)
	})
}

func TestABatchCountsOnce(t *testing.T) {
	eachStore(t, time.Hour, func(t *testing.T, site site) {
		s, ctx, today := site.instance(), t.Context(), epochOf(1, time.Hour)
		for _, batch := range []ID{{1}, {1}, {2}} {
			want(t, "within the allowance", s.Draw(ctx, today, ID{'a'}, batch, 2), nil)
		}
		site.restart()
		s = site.instance()
		want(t, "a third", s.Draw(ctx, today, ID{'a'}, ID{3}, 2), ErrAllowance)
		want(t, "a repeat", s.Draw(ctx, today, ID{'a'}, ID{2}, 2), nil)
		want(t, "another day", s.Draw(ctx, epochOf(2, time.Hour), ID{'a'}, ID{3}, 2), nil)
		want(t, "another tenant", s.Draw(ctx, today, ID{'b'}, ID{3}, 2), nil)
		want(t, "no allowance", s.Draw(ctx, today, ID{'c'}, ID{3}, 0), ErrAllowance)
		if crowd, err := s.Crowd(ctx, today.Key); crowd != 2 || err != nil {
			t.Errorf("a crowd of %d, %v", crowd, err)
		}
	})
}

func TestAnIdleTabForfeitsAndRecordsEndWithTheirDay(t *testing.T) {
	const life = 50 * time.Millisecond
	eachStore(t, life, func(t *testing.T, site site) {
		s, ctx, long, short := site.instance(), t.Context(), epochOf(1, time.Hour), epochOf(2, life)
		deposit(t, s, long, ID{'a'}, []ID{{1}}, 100, nil)
		deposit(t, s, short, ID{'b'}, []ID{{2}}, 100, nil)
		want(t, "draw", s.Draw(ctx, short, ID{'t'}, ID{1}, 1), nil)
		time.Sleep(10 * life)
		want(t, "an idle tab", s.Hold(ctx, ID{'a'}, 0), ErrNoTab)
		deposit(t, s, long, ID{'a'}, []ID{{1}}, 0, ErrNoTab)
		deposit(t, s, long, ID{'c'}, []ID{{1}}, 0, ErrSpent)
		if crowd, err := s.Crowd(ctx, short.Key); crowd != 0 || err != nil {
			t.Errorf("a crowd of %d, %v", crowd, err)
		}
		deposit(t, s, short, ID{'c'}, []ID{{2}}, 100, nil)
	})
}

func TestARedisThatForgetsOrIsAwayIsRefused(t *testing.T) {
	server := testenv.Redis(t)
	s := openRedis(t, server, time.Hour)
	deposit(t, s, epochOf(1, time.Hour), ID{'a'}, []ID{{1}}, 0, ErrForgetful)
	server.Stop()
	if err := s.Hold(t.Context(), ID{'a'}, 0); err == nil || errors.Is(err, ErrNoTab) {
		t.Errorf("got %v", err)
	}
}

func TestTheFileOfVersion1OpensWhereverACrashCutsIt(t *testing.T) {
	text, err := os.ReadFile("testdata/v1.passes")
	if err != nil {
		t.Fatal(err)
	}
	epoch := Epoch{ID{1}, time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)}
	lastLine := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
	for end, balance := range map[int]int{len(text): 170, len(text) - 1: 200, lastLine + 9: 200} {
		path := filepath.Join(t.TempDir(), "relay.passes")
		want(t, "copy", os.WriteFile(path, text[:end], 0o600), nil)
		f := openFile(t, path, time.Hour)
		deposit(t, f, epoch, ID{'a'}, []ID{{1}}, balance, nil)
		deposit(t, f, epoch, ID{'b'}, []ID{{2}}, 0, ErrSpent)
		want(t, "draw", f.Draw(t.Context(), epoch, ID{'t'}, ID{9}, 1), ErrAllowance)
	}
	if _, err := newState().load(bytes.Replace(text, []byte("spent"), []byte{0}, 1), true); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("damage: %v", err)
	}
}

func TestTheFileShedsWhatHasExpiredAndMendsAFailedWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "relay.passes")
		f := openFile(t, path, time.Minute)
		deposit(t, f, epochOf(1, time.Hour), ID{'a'}, []ID{{1}}, 100, nil)
		time.Sleep(2 * time.Hour)
		epoch := epochOf(2, time.Hour)
		deposit(t, f, epoch, ID{'b'}, []ID{{2}}, 100, nil)
		if text, _ := os.ReadFile(path); bytes.Contains(text, []byte(ID{'a'}.String())) {
			t.Error("the old tab is still in the file")
		}
		f.log.Close()
		deposit(t, f, epoch, ID{'b'}, []ID{{3}}, 0, os.ErrClosed)
		deposit(t, f, epoch, ID{'b'}, []ID{{3}}, 200, nil)
	})
}

func FuzzFile(f *testing.F) {
	text, _ := os.ReadFile("testdata/v1.passes")
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		first, second := newState(), newState()
		if _, err := first.load(text, true); err != nil {
			return
		}
		for _, r := range first.records() {
			second.apply(r)
		}
		if len(first.records()) != len(second.records()) {
			t.Error("writing the state afresh changes it")
		}
	})
}
