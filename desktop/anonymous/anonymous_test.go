package anonymous

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/httpx"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/pass"
	"tunic/desktop/wallet"
	"tunic/test/testenv"
)

// These tests run on synctest's clock, which starts at midnight, and make no
// connection. test/e2e/anonymous has those that do.

var card = sync.OnceValue(func() *pass.Card {
	issuer, _ := pass.NewIssuer(pass.Seed{1}, invite.Link{URL: "https://relay.invalid"}, 1)
	return issuer.Card
})

func newClient(t *testing.T) *Client {
	w, err := wallet.Open(t.TempDir(), []byte("key"), card().Fingerprint())
	testenv.Must(t, err)
	testenv.Must(t, w.KeepCard(card()))
	return New(Config{Card: card().Fingerprint(), ExitKey: keyset.NewIdentity().ExitKey(), Wallet: w})
}

// stock adds ten passes that start with mark.
func stock(t *testing.T, c *Client, day pass.Day, mark byte, rested time.Time) {
	passes := make([]pass.Pass, 10)
	for i := range passes {
		passes[i][0] = mark
	}
	seed, err := c.config.Wallet.BeginBatch(day)
	testenv.Must(t, err)
	testenv.Must(t, c.config.Wallet.AddBatch(day, seed, passes, rested))
	testenv.Must(t, c.config.Wallet.EndDay(day))
}

func TestATabMovesToTheNewDayInItsOwnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, today := newClient(t), pass.DayOf(time.Now())
		stock(t, c, today-1, 'y', time.Time{})
		stock(t, c, today, 't', time.Time{})
		var got strings.Builder
		for range 3 {
			time.Sleep(19 * time.Minute)
			for _, lag := range []time.Duration{10 * time.Minute, 50 * time.Minute} {
				passes, err := c.take(lag, 1)
				testenv.Must(t, err)
				got.WriteByte(passes[0][0])
			}
		}
		if got.String() != "tytytt" || c.Status().Left != 6 {
			t.Errorf("took %s, and left %d", &got, c.Status().Left)
		}
	})
}

func TestStatusSaysWhenMoreCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, today, rested := newClient(t), pass.DayOf(time.Now()), time.Now().Add(3*time.Hour)
		stock(t, c, today, 't', rested)
		stock(t, c, today+1, 'n', rested)
		if c.refresh(); c.Status().Left != 0 || !c.Status().MoreAt.Equal(rested) {
			t.Errorf("while resting: %+v", c.Status())
		}
		time.Sleep(3 * time.Hour)
		if c.refresh(); c.Status().Left != 10 || !c.Status().MoreAt.Equal((today + 1).Start()) {
			t.Errorf("after: %+v", c.Status())
		}
	})
}

func TestTabsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t)
		of := func(conversation string) *tab {
			found, err := c.tabOf(conversation)
			testenv.Must(t, err)
			return found
		}
		own, shared := of("one"), of("")
		time.Sleep(11 * time.Minute)
		if of("one") != own || of("") == shared {
			t.Error("the shared tab, and only that, ends after ten minutes")
		}
		time.Sleep(15 * time.Minute)
		spare, err := c.newTab()
		testenv.Must(t, err)
		if c.spare = spare; of("one") != spare || of("two") == spare {
			t.Error("an idle tab is not replaced by the spare, or the spare is used twice")
		}
		for i := range 2 * maxTabs {
			of(fmt.Sprint(i))
		}
		if len(c.tabs) != maxTabs {
			t.Errorf("%d tabs", len(c.tabs))
		}
	})
}

func TestTheRelayCanLowerACostButNotRaiseIt(t *testing.T) {
	for stated, want := range map[string]int{"100": 900, "900": 500, "-5": 500, "": 500} {
		var a account
		a.credit(1000)
		response := &http.Response{Header: http.Header{pass.CostField: {stated}}, Body: httpx.Body(nil)}
		a.begin(500).follow(response)
		if _, _ = response.Body.Read(nil); a.balance() != want {
			t.Errorf("told %q, it has %d left", stated, a.balance())
		}
	}
}
