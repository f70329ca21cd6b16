package servers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// machine is a network namespace, held open by a process.
type machine struct {
	*testing.T
	pid string
}

func newMachine(t *testing.T) machine {
	holder := rig.Spawn(t, os.Environ(), "unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec sleep 600")
	testenv.Eventually(t, "the namespace is up", func() bool { return holder.Log.String() == "up\n" })
	return machine{t, strconv.Itoa(holder.Pid())}
}

func (m machine) inside(args ...string) []string {
	return append([]string{"nsenter", "--target", m.pid, "--net"}, args...)
}

func (m machine) ip(command string) {
	rig.Output(m, os.Environ(), m.inside(strings.Fields("ip "+command)...)...)
}

// cable joins two machines as subnet.1 and subnet.2.
func (m machine) cable(other machine, name, subnet string) {
	m.ip("link add " + name + " type veth peer name uplink netns " + other.pid)
	m.ip("address add " + subnet + ".1/24 dev " + name)
	m.ip("link set " + name + " up")
	other.ip("address add " + subnet + ".2/24 dev uplink")
	other.ip("link set uplink up")
}

// dial connects from inside the machine, on a thread that is then thrown away.
func (m machine) dial(_ context.Context, network, addr string) (conn net.Conn, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		var namespace *os.File
		if namespace, err = os.Open("/proc/" + m.pid + "/ns/net"); err != nil {
			return
		}
		defer namespace.Close()
		if err = unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET); err == nil {
			conn, err = net.DialTimeout(network, addr, testenv.Patience)
		}
	}()
	<-done
	return conn, err
}

func (m machine) start(addr string, env []string, args ...string) {
	rig.Spawn(m, env, m.inside(args...)...)
	testenv.Eventually(m, "something listens on "+addr, func() bool {
		conn, err := m.dial(m.Context(), "tcp", addr)
		return err == nil && conn.Close() == nil
	})
}

func TestUserRelayAndExitOnThreeNetworks(t *testing.T) {
	testenv.Namespaces(t)
	testenv.Need(t, "nsenter")
	for _, behindNAT := range []bool{true, false} {
		t.Run(fmt.Sprint("behind NAT ", behindNAT), func(t *testing.T) {
			user, relay, exit := newMachine(t), newMachine(t), newMachine(t)
			relay.cable(user, "user", "10.1.0")
			relay.cable(exit, "exit", "10.2.0")
			exit.ip("route add default via 10.2.0.1")

			d, none := newDesk(t), []string{}
			flags := []string{"--listen", "0.0.0.0:8786", "--url", "https://10.2.0.2:8786"}
			if behindNAT {
				flags = []string{"--behind-nat"}
			}
			d.do("exit", "init", append(flags, "--provider", "http://127.0.0.1:8785/v1", "--metrics", "127.0.0.1:9464")...)
			d.do("relay", "init", "--listen", "0.0.0.0:8787", "--url", "https://10.1.0.1:8787", "--exit", d.do("exit", "invite", "first"))
			if behindNAT {
				d.do("exit", "dial", d.do("relay", "dial"))
			}
			env := []string{"HOME=" + d.dir, "TUNIC_API_KEY=made-up-local-key-for-tests",
				"TUNIC_INVITE=" + d.do("relay", "invite", "ada"), "TUNIC_EXIT_KEY=" + d.do("exit", "key")}
			relay.start("10.1.0.1:8787", none, d.command("relay", "run", "relay")...)
			exit.start("127.0.0.1:8785", none, rig.Bin(t, "tunicd"), "mock")
			exit.start("127.0.0.1:9464", none, d.command("exit", "run", "exit")...)
			user.start("127.0.0.1:8788", env, rig.Bin(t, "tunic"), "serve")

			tool := &http.Transport{DialContext: user.dial, DisableKeepAlives: true}
			sidecar := rig.Client{Origin: "http://127.0.0.1:8788", Key: "made-up-local-key-for-tests"}
			for stream, want := range map[bool]string{false: rig.Email, true: "data: [DONE]"} {
				response, err := send(tool, sidecar, rig.Prompt{Model: mock.ModelText, Stream: stream, Turns: []string{rig.Email}})
				testenv.Must(t, err)
				answer, err := io.ReadAll(response.Body)
				testenv.Must(t, err)
				wantWithin(t, string(answer), want)
			}

			if _, err := user.dial(t.Context(), "tcp", "10.2.0.2:8786"); !errors.Is(err, syscall.ENETUNREACH) {
				t.Errorf("from the user to the exit: %v", err)
			}
			if _, err := relay.dial(t.Context(), "tcp", "10.2.0.2:8786"); errors.Is(err, syscall.ECONNREFUSED) != behindNAT {
				t.Errorf("from the relay to the exit: %v", err)
			}
			if plain, err := (&http.Client{Transport: tool}).Get("http://10.1.0.1:8787/healthz"); err == nil && plain.StatusCode == http.StatusOK {
				t.Error("the relay serves plain HTTP")
			}
		})
	}
}
