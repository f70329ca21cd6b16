package relay

import (
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/oblivious/wire"
	"tunic/server/admit"
)

func TestATenantHasOnlySoMuchKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var kept keptBodies
		ada, bo, size := admit.HashOf("ada"), admit.HashOf("bo"), MaxKept/4
		for range 100 { // one conversation, whose turns replace each other
			if !kept.reserve(ada, 5000) {
				t.Fatal("a conversation ran out of room")
			}
			kept.settle(ada, 5000, wire.Receipt{Kept: size, Freed: size})
		}
		for i := range 5 {
			if got := kept.reserve(ada, size); got != (i < 3) {
				t.Errorf("body %d: %v", i, got)
			}
		}
		kept.settle(ada, 0, wire.Receipt{Freed: size / 2}) // which she never had
		if kept.reserve(ada, size/2) || !kept.reserve(bo, size) {
			t.Error("want only the full tenant refused")
		}
		time.Sleep(wire.KeepFor + time.Second)
		if !kept.reserve(ada, MaxKept) || len(kept.byTenant) != 1 {
			t.Errorf("%d tenants are remembered", len(kept.byTenant))
		}
	})
}
