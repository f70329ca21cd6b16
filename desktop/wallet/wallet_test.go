package wallet

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
)

var (
	day   = pass.DayOf(time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC))
	noon  = day.Start().Add(12 * time.Hour)
	token = invite.TokenFrom("tunic-token-example")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(root string) *Wallet { return must(Open(root, []byte("key"), pass.Fingerprint{1})) }

func numbered(first, count int) []pass.Pass {
	passes := make([]pass.Pass, count)
	for i := range passes {
		copy(passes[i][:], bytes.Repeat([]byte{byte(first + i)}, pass.Size))
	}
	return passes
}

func fill(w *Wallet, passes []pass.Pass, rested time.Time) {
	must(0, w.AddBatch(day, must(w.BeginBatch(day)), passes, rested))
}

func left(w *Wallet) int { return must(w.Contents()).Find(day).Left(day.Expiry()) }

func TestSidecarsNeverTakeTheSamePass(t *testing.T) {
	root := t.TempDir()
	fill(open(root), numbered(0, 20), noon)
	fill(open(root), numbered(20, 20), noon)
	var taken sync.Map
	var sidecars sync.WaitGroup
	for range 4 {
		sidecars.Go(func() {
			for w := open(root); left(w) > 0; {
				for _, p := range must(w.Take(day, noon, 3)) {
					if _, twice := taken.LoadOrStore(p, true); twice {
						t.Errorf("pass %d was taken twice", p[0])
					}
				}
			}
		})
	}
	sidecars.Wait()
	for _, p := range numbered(0, 40) {
		if _, ok := taken.Load(p); !ok {
			t.Errorf("pass %d was lost", p[0])
		}
	}
}

func TestPassesRest(t *testing.T) {
	w := open(t.TempDir())
	fill(w, numbered(0, 2), noon.Add(time.Second))
	fill(w, numbered(2, 1), noon)
	if got := must(w.Take(day, noon, 9)); len(got) != 1 || got[0][0] != 2 || len(must(w.Take(day, noon, 9))) != 0 || left(w) != 2 {
		t.Error("a pass was taken before it had rested")
	}
}

func TestABatchIsAskedForAgainAndKeptOnce(t *testing.T) {
	root := t.TempDir()
	seed := must(open(root).BeginBatch(day))
	w := open(root)
	if must(w.BeginBatch(day)) != seed {
		t.Error("the seed did not outlast a restart")
	}
	for range 2 {
		must(0, w.AddBatch(day, seed, numbered(0, 5), noon))
	}
	if left(w) != 5 || must(w.Contents()).Find(day).Pending != nil || must(w.BeginBatch(day)) == seed {
		t.Error("the batch was kept twice, or its seed stayed")
	}
	unlock := must(w.LockDrawing())
	if _, err := open(root).LockDrawing(); !errors.Is(err, ErrBusy) {
		t.Errorf("two draw at once: %v", err)
	}
	unlock()
	must(open(root).LockDrawing())()
}

func TestTheDiskShowsNoPassAndKeepsNoSpentOne(t *testing.T) {
	root := t.TempDir()
	w := open(root)
	fill(w, numbered('a', 3), noon)
	spent := must(w.Take(day, noon, 1))[0]
	for _, path := range append(must(filepath.Glob(w.path("*"))), w.dir) {
		if info := must(os.Stat(path)); runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		stored, _ := os.ReadFile(path)
		plain, _ := w.read(filepath.Base(path))
		if bytes.Contains(stored, []byte("aaaaaaaa")) || bytes.Contains(plain, spent[:]) {
			t.Errorf("%s shows a pass", path)
		}
	}
	if left(must(Open(root, []byte("other"), pass.Fingerprint{1}))) != 0 || left(w) != 2 {
		t.Error("another key opens or harms the wallet")
	}
}

func TestDamageCostsPassesAndNothingElse(t *testing.T) {
	w := open(t.TempDir())
	fill(w, numbered(0, 3), noon)
	fill(w, numbered(3, 3), noon)
	must(0, os.WriteFile(w.path(batchFile(day, 0)), []byte(header+"damaged"), 0o600))
	if got := must(w.Take(day, noon, 1)); got[0][0] != 5 || left(w) != 2 {
		t.Errorf("took pass %d, and left %d", got[0][0], left(w))
	}
	must(0, os.RemoveAll(w.dir))
	if fill(w, numbered(6, 1), noon); left(w) != 1 {
		t.Error("a deleted wallet does not start again")
	}
	must(0, os.WriteFile(w.path(contentsFile), []byte("tunic wallet 2\n"), 0o600))
	if err := w.SetNextDraw(noon); err == nil || !strings.Contains(err.Error(), "newer Tunic") {
		t.Errorf("a newer wallet: %v", err)
	}
}

func TestWhatHasExpiredGoes(t *testing.T) {
	root := t.TempDir()
	w, old := open(root), pass.DayOf(time.Now())-3
	must(0, w.write(batchFile(old, 0), nil))
	must(0, w.writeContents(Contents{Days: []Day{{Day: old, Batches: []Batch{{Left: 1}}}}}))
	must(0, w.SetNextDraw(noon))
	if _, err := os.Stat(w.path(batchFile(old, 0))); err == nil || len(must(w.Contents()).Days) != 0 {
		t.Error("an expired day stayed")
	}
	other := must(Open(root, []byte("other"), pass.Fingerprint{1}))
	for _, age := range []time.Duration{abandonedAfter - time.Hour, abandonedAfter + time.Hour} {
		must(0, os.Chtimes(w.path(contentsFile), time.Time{}, time.Now().Add(-age)))
		other.RemoveAbandoned()
		if _, err := os.Stat(w.dir); (err != nil) != (age > abandonedAfter) {
			t.Errorf("at an age of %v: %v", age, err)
		}
	}
}

func TestANewInviteKeepsThePassesAndDrawsAgain(t *testing.T) {
	w := open(t.TempDir())
	must(0, w.SetInvite(token))
	fill(w, numbered(0, 3), noon)
	must(0, w.EndDay(day))
	for _, next := range []invite.Token{token, invite.NewToken()} {
		must(0, w.SetInvite(next))
		if must(w.Contents()).Find(day).Drawn != (next == token) || left(w) != 3 {
			t.Errorf("got %+v", must(w.Contents()))
		}
	}
}

func TestTheWalletOfVersion1(t *testing.T) {
	root := t.TempDir()
	must(0, os.CopyFS(root, os.DirFS("testdata/v1")))
	w := open(root)
	contents := must(w.Contents())
	if d := contents.Find(day); !contents.NextDraw.Equal(noon) || !d.Drawn || d.Left(noon) != 2 || must(w.Take(day, noon, 1))[0] != numbered(2, 1)[0] {
		t.Errorf("got %+v", contents)
	}
}
