package anonymous_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/proxy"

	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// circuit is the truth about a connection, which the servers are not told.
type circuit struct {
	tenant int
	login  string
}

// identifiers is all that could be recognised of a request, bar its time.
func identifiers(seen rig.Seen) (found []string) {
	for name, values := range seen.Header {
		found = append(found, name+": "+strings.Join(values, ","))
	}
	body := seen.Body
	switch seen.Path {
	case pass.DrawPath:
		body = body[len(body)%32:]
	case pass.TabPath:
		for p := range slices.Chunk(body, pass.Size) {
			found = append(found, identifiers(rig.Seen{Body: p[2:]})...)
		}
		return found
	}
	for block := range slices.Chunk(body[:len(body)/32*32], 32) {
		found = append(found, fmt.Sprintf("%x", block))
	}
	return found
}

// links pools what relay and exit saw. It returns what shows on two circuits,
// unless every tenant has shown it.
func links(t *testing.T, crowd *rig.Crowd, members []*rig.Member, circuitOfPrompt map[string]circuit) (found []string) {
	circuits := map[string]circuit{}
	for i, m := range members {
		for _, stream := range m.Socks.Streams() {
			circuits[stream.From] = circuit{i, stream.Login}
		}
	}
	shownBy := map[string]map[circuit]bool{}
	note := func(c circuit, ids ...string) {
		for _, id := range ids {
			if shownBy[id] == nil {
				shownBy[id] = map[circuit]bool{}
			}
			shownBy[id][c] = true
		}
	}
	for _, seen := range crowd.AtRelay("") {
		c, proxied := circuits[seen.From]
		if !proxied || seen.Resumed {
			t.Fatalf("a request for %s went round the proxy, or resumed a TLS session", seen.Path)
		}
		note(c, append(identifiers(seen), seen.From)...)
		if seen.Path == pass.DrawPath { // one circuit for both would be a link too
			note(circuit{c.tenant, "the tenant's name"}, seen.Header.Get("Authorization"))
		} else if seen.Path != pass.CardPath {
			note(c, seen.Header.Get("Authorization"))
		}
	}
	for _, seen := range crowd.AtExit() {
		word, _, _ := strings.Cut(string(seen.Body), " ")
		note(circuitOfPrompt[word], identifiers(rig.Seen{Header: seen.Header})...)
	}
	for id, shown := range shownBy {
		tenants := map[int]bool{}
		for c := range shown {
			tenants[c.tenant] = true
		}
		if len(shown) > 1 && len(tenants) < len(members) {
			found = append(found, id)
		}
	}
	return found
}

func TestRelayAndExitTogetherCannotNameATenant(t *testing.T) {
	crowd := rig.NewCrowd(t)
	members := make([]*rig.Member, 20)
	for i := range members {
		members[i] = crowd.Join()
	}
	each := func(do func(int, *rig.Member) error) {
		var group sync.WaitGroup
		for i, m := range members {
			group.Go(func() {
				if err := do(i, m); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
	}
	each(func(_ int, m *rig.Member) error { return m.Draw(t.Context()) })
	history, circuitOfPrompt := strings.Repeat("a long history ", 2400), map[string]circuit{}
	for _, conversation := range []string{"one", "two"} {
		for i := range members {
			circuitOfPrompt[fmt.Sprintf("%s-%02d", conversation, i)] = circuit{i, conversation}
		}
	}
	for _, turn := range []string{"", "and more"} {
		for _, conversation := range []string{"one", "two"} {
			each(func(i int, m *rig.Member) error {
				_, err := rig.Say(t.Context(), m, conversation, fmt.Sprintf("%s-%02d %s%s", conversation, i, history, turn))
				return err
			})
		}
	}
	spliced := slices.DeleteFunc(crowd.AtRelay(wire.RequestPath), func(s rig.Seen) bool { return len(s.Body) > len(history)/2 })
	if len(crowd.AtExit()) != 80 || len(spliced) != 40 || members[0].Status().Crowd != 20 {
		t.Errorf("%d ran, %d were spliced, and the crowd is %d", len(crowd.AtExit()), len(spliced), members[0].Status().Crowd)
	}
	if found := links(t, crowd, members, circuitOfPrompt); len(found) > 0 {
		t.Errorf("these link circuits: %q", found)
	}
	credentials := map[string]string{} // by login
	for _, m := range members {
		for _, stream := range m.Socks.Streams() {
			for _, seen := range crowd.AtRelay("") {
				if shown := seen.Header.Get("Authorization"); seen.From == stream.From && shown != "" {
					if old := credentials[stream.Login]; old != "" && old != shown {
						t.Fatal("one circuit carried two credentials")
					}
					credentials[stream.Login] = shown
				}
			}
		}
	}
	if len(credentials) != 20*3 {
		t.Errorf("%d circuits, and not one for each draw and conversation", len(credentials))
	}

	// The control: a bearer token must be found, even through the proxy.
	transport, err := wire.NewTransport(crowd.Link)
	testenv.Must(t, err)
	dialer, err := proxy.SOCKS5("tcp", members[0].Socks.Addr, &proxy.Auth{User: "u", Password: "p"}, nil)
	testenv.Must(t, err)
	transport.Proxy, transport.DialContext = nil, func(_ context.Context, network, address string) (net.Conn, error) {
		return dialer.Dial(network, address)
	}
	token := members[0].Config.Invite.Token.Reveal()
	named, err := tunnel.New(tunnel.Config{RelayURL: crowd.Link.URL, Token: token, ExitKey: members[0].Config.ExitKey, Transport: transport})
	testenv.Must(t, err)
	_, err = rig.Say(t.Context(), named, "", "one-00 hello")
	testenv.Must(t, err)
	if !slices.Contains(links(t, crowd, members, circuitOfPrompt), "Bearer "+token) {
		t.Error("the search missed a bearer token")
	}
}
