package anonymous_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// deployment is real processes, set up as an operator and a user would.
type deployment struct {
	*rig.Deployment
	provider *rig.Provider
	config   string // the relay's
	env      []string
}

func deploy(t *testing.T, relaySettings ...string) *deployment {
	d := &deployment{provider: rig.NewProvider(nil)}
	d.Deployment = rig.Deploy(t, rig.Plan{Provider: d.provider, TLS: true, Relay: relaySettings})
	d.Sidecar.Kill()
	d.config = filepath.Join(d.Dir, "relay", "relay.yaml")
	card := d.passes(t)
	text, err := os.ReadFile(d.config)
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(d.config, []byte(strings.Replace(string(text), "allowance: 4096", "allowance: 256", 1)), 0o600))
	if again := d.passes(t); again != card {
		t.Fatalf("the card changed from %s to %s", card, again)
	}
	d.env = slices.Concat(d.Sidecar.Env, []string{"TUNIC_CARD=" + card, "TUNIC_NO_REST=1", "NO_PROXY=*"})
	return d
}

func (d *deployment) passes(t *testing.T, flags ...string) string {
	return rig.Output(t, nil, append([]string{rig.Bin(t, "tunicd"), "relay", "passes", "--config", d.config}, flags...)...)
}

func (d *deployment) serve(t *testing.T, socks string) {
	d.env = append(d.env, "TUNIC_SOCKS="+socks)
	d.Sidecar.Env = d.env
	d.Sidecar.Start(t)
}

// tunic returns what a command printed, whether it succeeded or not.
func (d *deployment) tunic(t *testing.T, command string) string {
	cmd := exec.Command(rig.Bin(t, "tunic"), strings.Fields(command)...)
	cmd.Env = d.env
	out, _ := cmd.CombinedOutput()
	return string(out)
}

func (d *deployment) wantOutput(t *testing.T, command string, wants ...string) {
	t.Helper()
	out := d.tunic(t, command)
	for _, want := range wants {
		if !strings.Contains(out, want) {
			t.Errorf("tunic %s does not say %q:\n%s", command, want, out)
		}
	}
}

func TestFromTheCommandLine(t *testing.T) {
	d := deploy(t)
	socks := rig.NewSocks(t, map[string]string{d.Relay.Addr: d.Relay.Addr})
	d.serve(t, socks.Addr)
	prompt := rig.Prompt{API: mock.Chat, Stream: true}.Say("Working directory: /srv/acme-merger\nCurrent branch: fix/kiln-412\n" +
		"OS Version: Linux 6.8.0-51-generic\nRead /srv/acme-merger/plan.md")
	if answer := d.Ask(t, prompt); !answer.OK() || !strings.Contains(answer.Text(), "/srv/acme-merger/plan.md") {
		t.Fatal(answer)
	}
	rig.WantNone(t, "the provider", d.provider.Everything(), "acme-merger", "kiln-412", "6.8.0")
	d.wantOutput(t, "status", "and Tor", "passes left, more on", "1 tenant")
	d.wantOutput(t, "trace --once", "one of today's tenants", "this holds if the proxy is Tor")
	d.wantOutput(t, "doctor", "the one that you joined with", "the relay takes the passes", "models on offer")

	d.Relay.Kill()
	d.Relay.Start(t)
	testenv.Eventually(t, "an answer from the restarted relay", func() bool { return d.Ask(t, prompt).OK() })
	d.passes(t, "--new-card")
	d.wantOutput(t, "doctor", "not the one that you joined with")
	socks.Close()
	d.wantOutput(t, "doctor", "no proxy answers", "apt install tor")
	testenv.Eventually(t, "a refusal", func() bool {
		answer := d.Ask(t, rig.Prompt{API: mock.Chat}.Say("hello"))
		return answer.Status == 400 && strings.Contains(answer.Error, "no proxy answers")
	})
	d.wantOutput(t, "status", "Not working: no proxy answers")

	d.Relay.End(t, os.Interrupt)
	audit, err := os.ReadFile(filepath.Join(d.Dir, "relay", "relay.audit.jsonl"))
	testenv.Must(t, err)
	if !strings.Contains(string(audit), `"key":"(anonymous)"`) {
		t.Errorf("no totals in %s", audit)
	}
	rig.WantNone(t, "the relay's logs", string(audit)+d.Relay.Log.String(), "tunic-tab-", "request_id", "tunic-pass-secret")
}

func TestATabOutlivesARelayWithRedis(t *testing.T) {
	d := deploy(t, "redis: "+testenv.DurableRedis(t).URL)
	d.serve(t, rig.NewSocks(t, map[string]string{d.Relay.Addr: d.Relay.Addr}).Addr)
	d.wantOutput(t, "doctor", "models on offer")
	d.Relay.Kill()
	d.Relay.Start(t)
	d.wantOutput(t, "doctor", "models on offer")
	d.wantOutput(t, "status", "255 passes left")
	if _, err := os.Stat(filepath.Join(d.Dir, "relay", "relay.passes")); err == nil {
		t.Error("the relay kept a file of passes as well")
	}
}

func TestHalfASetUpIsNotAPrivateProfile(t *testing.T) {
	d := &deployment{env: []string{"HOME=" + t.TempDir(), "TUNIC_API_KEY=made-up-local-key", "TUNIC_CARD=tunic-card1-x"}}
	d.wantOutput(t, "doctor", "need TUNIC_INVITE")
}
