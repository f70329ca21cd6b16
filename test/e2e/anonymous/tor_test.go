//go:build tor

package anonymous_test

import (
	"cmp"
	"fmt"
	"net"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

const (
	insideVariable = "TUNIC_TEST_INSIDE"
	socksAddr      = "127.0.0.1:9050"
	controlAddr    = "127.0.0.1:9051"
)

// enterNamespace runs the calling test again with only loopback, so that Tor can
// reach nothing but itself. It reports whether this is that run.
func enterNamespace(t *testing.T) bool {
	if os.Getenv(insideVariable) != "" {
		interfaces, err := net.Interfaces()
		testenv.Must(t, err)
		for _, other := range interfaces {
			if other.Flags&net.FlagUp != 0 {
				t.Fatalf("not in a new namespace: %s is up", other.Name)
			}
		}
		rig.Output(t, nil, "ip", "link", "set", "lo", "up")
		return true
	}
	testenv.Namespaces(t)
	testenv.Need(t, "tor", "tor-gencert")
	rig.Bin(t, "tunic") // while modules can still be fetched
	inner := exec.CommandContext(t.Context(), "unshare", "--net", os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	inner.Env, inner.Stdout, inner.Stderr = append(os.Environ(), insideVariable+"=1"), os.Stdout, os.Stderr
	testenv.Must(t, inner.Run())
	return false
}

// startTor runs three authorities, two more relays and a client. Their exits lead to one port.
func startTor(t *testing.T, exitPort string) {
	root := t.TempDir()
	env := []string{"HOME=" + root}
	write := func(path, text string) string {
		testenv.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testenv.Must(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	empty, resolver := write(filepath.Join(root, "empty"), ""), write(filepath.Join(root, "resolv.conf"), "nameserver 127.0.0.1\n")
	common := "TestingTorNetwork 1\nAssumeReachable 1\nAddress 127.0.0.1\nUseDefaultFallbackDirs 0\nPathsNeededToBuildCircuits 0.25\n"
	nodes := map[string]string{"client": "SocksPort " + socksAddr + " IsolateSOCKSAuth KeepAliveIsolateSOCKSAuth\nControlPort " + controlAddr + "\n"}
	for i := range 5 {
		name, orPort, dirPort := fmt.Sprint("node", i), 5000+i, 7000+i
		nodes[name] = fmt.Sprintf("Nickname %s\nORPort %d IPv4Only\nSocksPort 0\nExitRelay 1\nExitPolicy accept *:%s\nExitPolicy reject *:*\n"+
			"ServerDNSDetectHijacking 0\nServerDNSResolvConfFile %s\n", name, orPort, exitPort, resolver)
		if i >= 3 {
			continue
		}
		nodes[name] += fmt.Sprintf("DirPort %d\nAuthoritativeDirectory 1\nV3AuthoritativeDirectory 1\nContactInfo none\n", dirPort) +
			"TestingV3AuthInitialVotingInterval 10\nTestingV3AuthInitialVoteDelay 2\nTestingV3AuthInitialDistDelay 2\n" +
			"V3AuthVotingInterval 20\nV3AuthVoteDelay 4\nV3AuthDistDelay 4\n" +
			"TestingDirAuthVoteExit *\nTestingDirAuthVoteGuard *\nTestingDirAuthVoteHSDir *\n"
		dir := filepath.Join(root, name)
		keys := filepath.Join(dir, "keys")
		testenv.Must(t, os.MkdirAll(keys, 0o700))
		rig.Output(t, env, "tor-gencert", "--create-identity-key", "--passphrase-fd", "0", "-a", fmt.Sprint("127.0.0.1:", dirPort),
			"-i", keys+"/authority_identity_key", "-s", keys+"/authority_signing_key", "-c", keys+"/authority_certificate")
		rig.Output(t, env, "tor", "--defaults-torrc", empty, "-f", empty, "--list-fingerprint", "--ORPort", "1", "--Nickname", name, "--DataDirectory", dir)
		certificate, err := os.ReadFile(keys + "/authority_certificate")
		testenv.Must(t, err)
		fingerprint, err := os.ReadFile(dir + "/fingerprint")
		testenv.Must(t, err)
		common += fmt.Sprintf("DirAuthority %s orport=%d v3ident=%s 127.0.0.1:%d %s\n", name, orPort,
			regexp.MustCompile(`fingerprint (\w+)`).FindSubmatch(certificate)[1], dirPort, strings.Fields(string(fingerprint))[1])
	}
	for name, own := range nodes {
		dir := filepath.Join(root, name)
		rig.Spawn(t, env, "tor", "--defaults-torrc", empty, "-f", write(dir+"/torrc", common+own+"DataDirectory "+dir+"\n"))
	}
	testenv.AwaitListener(t, controlAddr)
}

// torInfo asks the client's control port.
func torInfo(t *testing.T, key string) string {
	conn, err := textproto.Dial("tcp", controlAddr)
	testenv.Must(t, err)
	defer conn.Close()
	testenv.Must(t, conn.PrintfLine("AUTHENTICATE\r\nGETINFO %s\r\nQUIT", key))
	var answer strings.Builder
	_, _ = conn.R.WriteTo(&answer)
	return answer.String()
}

func TestOverTor(t *testing.T) {
	if !enterNamespace(t) {
		return
	}
	d := deploy(t)
	_, port, _ := net.SplitHostPort(d.Relay.Addr)
	startTor(t, port)
	for deadline := time.Now().Add(5 * time.Minute); !strings.Contains(torInfo(t, "status/bootstrap-phase"), "PROGRESS=100"); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			t.Fatal("Tor did not start")
		}
	}
	d.serve(t, "") // Tor's usual address

	history := strings.Repeat("a long history ", 4000)
	for _, topic := range []string{"kilns", "glazes", "clay"} {
		prompt := rig.Prompt{API: mock.Chat, Stream: true}.Say("Tell ada@example.org about " + topic + ". " + history)
		for _, next := range []string{"Go on.", "And then?"} {
			answer := d.Ask(t, prompt)
			if !answer.OK() {
				t.Fatal(answer.Status, answer.Error)
			}
			prompt = prompt.Say(answer.Text()).Say(next)
		}
	}
	rig.WantNone(t, "the provider", d.provider.Everything(), "ada@example.org")
	d.wantOutput(t, "trace --once", "reused from the turn before", "came back")

	// Each connection is on a circuit of three hops that carries no other login.
	loginOf := map[string]string{}
	for _, match := range regexp.MustCompile(`(\d+) BUILT (\S+) .*SOCKS_USERNAME="(\w+)"`).FindAllStringSubmatch(torInfo(t, "circuit-status"), -1) {
		t.Logf("circuit %s has the login %s", match[1], match[3])
		if loginOf[match[1]] = match[3]; strings.Count(match[2], "$") != 3 {
			t.Errorf("its path is %s", match[2])
		}
	}
	logins, open := map[string]bool{}, map[string]bool{}
	for _, login := range loginOf {
		logins[login] = true
	}
	for _, match := range regexp.MustCompile(`\d+ SUCCEEDED (\d+) `+d.Relay.Addr).FindAllStringSubmatch(torInfo(t, "stream-status"), -1) {
		login := cmp.Or(loginOf[match[1]], "none")
		if open[login] || login == "none" {
			t.Errorf("circuit %s is shared, or has no login", match[1])
		}
		open[login] = true
	}
	// One for the card, one for drawing, one for each conversation, and perhaps a spare.
	if len(logins) < 5 || len(logins) > 6 || len(open) < 3 {
		t.Errorf("%d logins, of which %d have a connection", len(logins), len(open))
	}
	d.wantOutput(t, "doctor", "models on offer")
}
