//go:build clients && linux

package clients

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"tunic/test/rig"
	"tunic/test/testenv"
)

// vendors matches the hosts of the companies behind the models and the tools.
var vendors = regexp.MustCompile(`(?i)anthropic|claude|openai|chatgpt|oaistatic|google|gstatic|gemini|qwen|aliyun|alibaba|opencode|models\.dev|statsig|sentry|datadog`)

// network records what the made-up computer tries to reach: each name that it
// looks up, and each address that it calls on the web's ports with no name.
type network struct {
	mu    sync.Mutex
	tried []string
}

func watchNetwork(t *testing.T) *network {
	t.Helper()
	n, dir := &network{}, t.TempDir()
	for name, text := range map[string]string{"resolv.conf": "nameserver 127.0.0.1\n", "nsswitch.conf": "passwd: files\nhosts: files dns\n", "hosts": "127.0.0.1 localhost " + host + "\n"} {
		write(t, filepath.Join(dir, name), text)
		testenv.Must(t, syscall.Mount(filepath.Join(dir, name), "/etc/"+name, "", syscall.MS_BIND, ""))
	}
	// Every address becomes this namespace's own, so that a call to one ends here.
	rig.Output(t, os.Environ(), "ip", "route", "add", "local", "default", "dev", "lo")
	resolver, err := net.ListenPacket("udp4", "127.0.0.1:53")
	testenv.Must(t, err)
	t.Cleanup(func() { resolver.Close() })
	go n.resolve(resolver)
	for _, port := range []string{":80", ":443"} {
		listener, err := net.Listen("tcp4", port)
		testenv.Must(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				n.note(conn.LocalAddr().String())
				conn.Close()
			}
		}()
	}
	return n
}

// resolve answers that no name exists.
func (n *network) resolve(conn net.PacketConn) {
	packet := make([]byte, 1500)
	for size, from, err := conn.ReadFrom(packet); err == nil; size, from, err = conn.ReadFrom(packet) {
		var m dnsmessage.Message
		if m.Unpack(packet[:size]) != nil {
			continue
		}
		for _, question := range m.Questions {
			n.note(strings.TrimSuffix(question.Name.String(), "."))
		}
		m.Response, m.RecursionAvailable, m.RCode, m.Additionals = true, true, dnsmessage.RCodeNameError, nil
		if answer, err := m.Pack(); err == nil {
			_, _ = conn.WriteTo(answer, from)
		}
	}
}

func (n *network) note(target string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Contains(n.tried, target) {
		n.tried = append(n.tried, target)
	}
}

// take returns what was tried since the last call, and of that what was a vendor's.
func (n *network) take() (tried, vendorHosts []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	tried, n.tried = n.tried, nil
	for _, target := range tried {
		// A bare address could be anyone's.
		if _, _, err := net.SplitHostPort(target); err == nil || vendors.MatchString(target) {
			vendorHosts = append(vendorHosts, target)
		}
	}
	return tried, vendorHosts
}
