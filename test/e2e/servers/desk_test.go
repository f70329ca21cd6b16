package servers

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// desk is a folder in which operators type tunicd's commands.
type desk struct {
	testing.TB
	dir string
}

func newDesk(t testing.TB) desk { return desk{t, t.TempDir()} }

func (d desk) file(name string) string { return filepath.Join(d.dir, name+".yaml") }

func (d desk) command(role, verb, name string, args ...string) []string {
	return append([]string{rig.Bin(d, "tunicd"), role, verb, "--config", d.file(name)}, args...)
}

func (d desk) do(role, verb string, args ...string) string {
	d.Helper()
	return rig.Output(d, []string{}, d.command(role, verb, role, args...)...)
}

// edit saves the role's file under name, with old replaced by changed.
func (d desk) edit(role, name, old, changed string) {
	text, err := os.ReadFile(d.file(role))
	testenv.Must(d, err)
	testenv.Must(d, os.WriteFile(d.file(name), bytes.Replace(text, []byte(old), []byte(changed), 1), 0o600))
}

func (d desk) run(role, name, addr string) *rig.Process {
	process := rig.Spawn(d, []string{}, d.command(role, "run", name)...)
	if addr != "" {
		testenv.AwaitListener(d, addr)
	}
	return process
}

func (d desk) provider(handler http.Handler) string {
	server := httptest.NewServer(handler)
	d.Cleanup(server.Close)
	return server.URL + "/v1"
}

// pair sets up an exit and a relay with only the usual flags, and starts them.
func (d desk) pair(scheme, provider string, flags ...string) (exitAddr, relayAddr string, processes [2]*rig.Process) {
	exitAddr, relayAddr = testenv.FreeAddr(d), testenv.FreeAddr(d)
	d.do("exit", "init", append(flags, "--listen", exitAddr, "--url", scheme+"://"+exitAddr, "--provider", provider)...)
	d.do("relay", "init", append(flags, "--listen", relayAddr, "--url", scheme+"://"+relayAddr, "--exit", d.do("exit", "invite", "first"))...)
	return exitAddr, relayAddr, [2]*rig.Process{d.run("exit", "exit", exitAddr), d.run("relay", "relay", relayAddr)}
}

// user returns the sealed path for an invite, after change has had its say.
func (d desk) user(text string, change func(*tunnel.Config)) http.RoundTripper {
	link, err := invite.Parse(invite.ToRelay, text)
	testenv.Must(d, err)
	transport, err := wire.NewTransport(link)
	testenv.Must(d, err)
	d.Cleanup(transport.CloseIdleConnections)
	exitKey, err := keyset.ParseExitKey(d.do("exit", "key"))
	testenv.Must(d, err)
	config := tunnel.Config{RelayURL: link.URL, Token: link.Token.Reveal(), ExitKey: exitKey, Transport: transport}
	if change != nil {
		change(&config)
	}
	sealed, err := tunnel.New(config)
	testenv.Must(d, err)
	return sealed
}

func send(via http.RoundTripper, to rig.Client, p rig.Prompt) (*http.Response, error) {
	p.API = mock.Chat
	return via.RoundTrip(to.Request(context.Background(), p.API, p.Body()))
}

var toExit = rig.Client{Origin: "https://" + wire.Authority}

// ask returns the answer, or the error's text.
func ask(via http.RoundTripper, text string) string {
	response, err := send(via, toExit, rig.Prompt{Turns: []string{text}})
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func wantWithin(t testing.TB, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Fatalf("got %s, want %s", got, want)
	}
}
