package e2e

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tunic/core/oblivious/invite"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// Real processes handle good, failing and malformed requests, while the test
// reads every byte that passes between them and every byte that they write.
func TestEachHopSeesOnlyItsShareAndNoLogHoldsContent(t *testing.T) {
	t.Parallel()
	var atRelay, atExit rig.Tape
	provider := rig.NewProvider(nil)
	d := rig.Deploy(t, rig.Plan{Provider: provider, Taps: map[string]io.Writer{"relay": &atRelay, "exit": &atExit}})
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		p = p.Say(rig.Personal)
		send := func(api mock.API, body string) *rig.Answer {
			return rig.Do(t, withFingerprints(d.Request(t.Context(), api, body)))
		}
		send(p.API, p.Body()).WantText(t, rig.Personal)
		for _, model := range []string{mock.ModelTool, mock.ModelPII, mock.ModelError, mock.ModelBroken} {
			send(p.API, p.With(model).Body())
		}
		send(p.API, p.Body()[1:])
		send(p.API, `{"previous_response_id":"`+rig.Topic+`",`+p.Body()[1:])
		send(p.API+"/"+rig.Topic, p.Body())
		rig.Client{Origin: d.Origin, Key: rig.Secret}.Ask(t, p).WantRefusal(t, http.StatusUnauthorized, "sidecar")
	})

	link, err := invite.Parse(invite.ToRelay, d.Invite)
	testenv.Must(t, err)
	token := link.Token.Reveal()
	content := append([]string{rig.Topic, "alice@corp", "contact's phone"}, rig.Planted...)
	// No hop past the sidecar has a use for these.
	local := []string{fingerprint, d.Key}
	caller := []string{rig.Tenant, token}
	for _, id := range regexp.MustCompile(`(?i)request-id: (\S+)`).FindAllStringSubmatch(atRelay.String(), -1) {
		caller = append(caller, id[1])
	}
	if len(caller) < 20 || !strings.Contains(atRelay.String(), token) || provider.Calls(rig.Topic) == 0 || len(atExit.String()) < 100<<10 {
		t.Fatal("the taps did not see the traffic")
	}
	rig.WantNone(t, "the relay", atRelay.String()+atExit.String(), append(append(local, "[EMAIL_1]", "mock-text", "/v1/"), content...)...)
	rig.WantNone(t, "the exit", atExit.String(), append(caller, "forwarded", "user-agent")...)
	rig.WantNone(t, "the provider", provider.Everything(), append(append(local, caller...), rig.Planted...)...)

	for name, server := range d.Hops() {
		server.End(t, os.Interrupt)
		rig.WantNone(t, "the output of the "+name, server.Log.String(), append(append(local, token), content...)...)
	}
	rig.WantNone(t, "the output of the exit", d.Exit.Log.String(), caller...)
	relayKnowsTenant := false
	testenv.Must(t, filepath.WalkDir(d.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		name, _ := filepath.Rel(d.Dir, path)
		rig.WantNone(t, name, string(data), append(append(local, token), content...)...)
		if strings.HasPrefix(name, "exit") {
			rig.WantNone(t, name, string(data), caller...)
		}
		relayKnowsTenant = relayKnowsTenant || strings.Contains(name, "audit") && strings.Contains(string(data), rig.Tenant)
		return err
	}))
	if !relayKnowsTenant {
		t.Error("the relay's audit log was not among the files searched")
	}
}
