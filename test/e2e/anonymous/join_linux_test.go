package anonymous_test

import (
	"strings"
	"testing"

	"tunic/test/keychaintest"
	"tunic/test/rig"
	"tunic/test/testenv"
)

func TestJoinWithAKeychain(t *testing.T) {
	bus := keychaintest.StartBus(t)
	bus.Unlock(t)
	d := deploy(t)
	socks := rig.NewSocks(t, map[string]string{d.Relay.Addr: d.Relay.Addr})
	d.env = []string{"HOME=" + t.TempDir(), keychaintest.BusVariable + "=" + bus.Address}
	join := "join " + d.Invite + " --exit-key " + d.ExitKey + " --socks " + socks.Addr
	d.wantOutput(t, join, "needs a card")
	d.wantOutput(t, join+" --card "+d.passes(t), "It needs Tor", "one to six hours")
	d.wantOutput(t, "profile", "anonymous")
	d.wantOutput(t, "doctor", "no passes yet")

	d.Sidecar.Env = d.env
	d.Sidecar.Start(t)
	testenv.Eventually(t, "resting passes", func() bool { return strings.Contains(d.tunic(t, "status"), "Not working: no passes to spend, more on") })
	// The wallet outlasts its profile.
	d.wantOutput(t, join+" --no-rest --card "+d.passes(t), "stored and active")
	d.wantOutput(t, "doctor", "models on offer")
}
