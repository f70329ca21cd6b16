package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/pass"
	"tunic/desktop/wallet"
	"tunic/server/passes"
)

// passes times each step of anonymous mode on its own, with real files. Tor's
// round trips, which take far longer, are not in it.
func (b *bench) passes() {
	const daysAllowance = 4096
	ctx, dir, day := context.Background(), must(os.MkdirTemp(b.dir, "")), pass.DayOf(time.Now())
	issuer := must(pass.NewIssuer(pass.NewSeed(), invite.Link{URL: "https://relay.example"}, day))
	store := must(passes.OpenFile(filepath.Join(dir, "relay.passes"), pass.TabIdle))
	defer store.Close()
	w := must(wallet.Open(dir, []byte("key"), issuer.Card.Fingerprint()))
	epoch := passes.Epoch{Expires: day.Expiry()}
	var steps []string
	times := map[string][]time.Duration{}
	timed := func(step string, do func()) {
		began := time.Now()
		do()
		if times[step] = append(times[step], time.Since(began)); len(times[step]) == 1 {
			steps = append(steps, step)
		}
	}
	for range daysAllowance / pass.BatchSize {
		var seed pass.BatchSeed
		var batch *pass.Batch
		var response []byte
		timed("Sidecar: save and blind a batch of 256", func() {
			seed = must(w.BeginBatch(day))
			batch = must(issuer.Card.NewBatch(day, seed))
		})
		timed("Relay: count and sign it", func() {
			blinded := must(issuer.ParseRequest(day, batch.Request))
			check(store.Draw(ctx, epoch, passes.ID{}, passes.ID(seed), daysAllowance))
			response = must(blinded.Sign())
		})
		timed("Sidecar: check, unblind and keep it", func() { check(w.AddBatch(day, seed, must(batch.Finish(response)), time.Now())) })
	}
	for range 200 {
		var p pass.Pass
		timed("Sidecar: take one pass from the wallet", func() { p = must(w.Take(day, time.Now(), 1))[0] })
		tab := passes.ID(p.Nonce())
		timed("Relay: verify it", func() {
			if _, ok := issuer.Verify(&p); !ok {
				panic("a pass does not verify")
			}
		})
		timed("Relay: record it, synced", func() { must(store.Deposit(ctx, epoch, tab, []passes.ID{tab}, pass.Value)) })
		timed("Relay: charge a request to the tab", func() {
			check(store.Hold(ctx, tab, 0))
			check(store.Hold(ctx, tab, pass.Reserve))
			check(store.Charge(ctx, tab, -pass.Reserve))
		})
	}
	table("passes", "Step", "p50 ms", "Runs")
	for _, step := range steps {
		slices.Sort(times[step])
		row(step, millis(times[step][len(times[step])/2]), fmt.Sprint(len(times[step])))
	}
}
