package servers

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// pausedProvider holds each stream after its first piece, until release is closed.
func (d desk) pausedProvider() (url string, release chan struct{}) {
	release = make(chan struct{})
	return d.provider(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		if strings.Contains(string(body), `"stream":true`) {
			w = testenv.Paused(w, release)
		}
		mock.New(mock.Options{}).ServeHTTP(w, r)
	})), release
}

// keepAsking fails the test if any request fails before stop is called.
func keepAsking(t *testing.T, user http.RoundTripper) (answered *atomic.Int64, stop func()) {
	answered = new(atomic.Int64)
	var stopped atomic.Bool
	var asking sync.WaitGroup
	asking.Go(func() {
		for ; !stopped.Load(); time.Sleep(5 * time.Millisecond) {
			if answer := ask(user, rig.Topic); !strings.Contains(answer, rig.Topic) {
				t.Error(answer)
			}
			answered.Add(1)
		}
	})
	stop = func() {
		stopped.Store(true)
		asking.Wait()
	}
	t.Cleanup(stop)
	return answered, stop
}

func awaitMore(t *testing.T, answered *atomic.Int64) {
	before := answered.Load()
	testenv.Eventually(t, "requests are answered", func() bool { return answered.Load() > before+20 })
}

func wantWhole(t *testing.T, stream *http.Response) {
	answer, err := io.ReadAll(stream.Body)
	testenv.Must(t, err)
	wantWithin(t, string(answer), "data: [DONE]")
}

// handOver returns the successor's process id. It ends with the test.
func handOver(t *testing.T, server *rig.Process) int {
	server.Signal(t, syscall.SIGUSR2)
	logged := regexp.MustCompile(`handed over to a new process" pid=(\d+)`)
	testenv.Eventually(t, "a successor runs", func() bool { return logged.MatchString(server.Log.String()) })
	pid, _ := strconv.Atoi(logged.FindStringSubmatch(server.Log.String())[1])
	t.Cleanup(func() { _ = syscall.Kill(pid, syscall.SIGKILL) })
	return pid
}

func hasEnded(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || strings.Contains(string(stat), ") Z ")
}

func TestAHandoverRefusesNothingAndCutsNothing(t *testing.T) {
	for name, exitFlags := range map[string][]string{"listening exit": {"--listen", testenv.FreeAddr(t)}, "dialling exit": {"--behind-nat"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, addr := newDesk(t), testenv.FreeAddr(t)
			provider, release := d.pausedProvider()
			d.do("exit", "init", append(exitFlags, "--provider", provider)...)
			d.do("relay", "init", "--listen", addr, "--url", "https://"+addr, "--exit", d.do("exit", "invite", "first"))
			if len(exitFlags) == 1 {
				d.do("exit", "dial", d.do("relay", "dial"))
			}
			user := d.user(d.do("relay", "invite", "ada", "--rpm", "0"), nil)
			d.run("exit", "exit", "")
			relay := d.run("relay", "relay", addr)
			testenv.Eventually(t, "a request passes", func() bool { return strings.Contains(ask(user, rig.Topic), rig.Topic) })
			stream, err := send(user, toExit, rig.Prompt{Stream: true, Turns: []string{rig.Topic}})
			testenv.Must(t, err)
			answered, stop := keepAsking(t, user)

			d.edit("relay", "relay", "version: 1", "version: 9")
			relay.Signal(t, syscall.SIGUSR2)
			testenv.Eventually(t, "a bad file stops the handover", func() bool { return strings.Contains(relay.Log.String(), "cannot hand over") })
			d.edit("relay", "relay", "version: 9", "version: 1")

			handOver(t, relay)
			awaitMore(t, answered)
			close(release)
			wantWhole(t, stream)
			testenv.Eventually(t, "the old process ends", func() bool { return hasEnded(relay.Pid()) })
			awaitMore(t, answered)
			stop()
		})
	}
}

// This plays systemd's part as sd_notify(3) and sd_listen_fds(3) describe it.
func TestARestartUnderSystemdRefusesNoConnection(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	provider, release := d.pausedProvider()
	_, addr, processes := d.pair("https", provider)
	processes[1].Kill()
	user := d.user(d.do("relay", "invite", "ada", "--rpm", "0"), nil)
	socket := filepath.Join(d.dir, "notify")
	systemd, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: socket})
	testenv.Must(t, err)
	defer systemd.Close()
	env := []string{"NOTIFY_SOCKET=" + socket}
	first := rig.Spawn(t, env, d.command("relay", "run", "relay")...)
	stored := awaitReady(t, systemd, first.Pid())
	defer stored.Close()

	stream, err := send(user, toExit, rig.Prompt{Stream: true, Turns: []string{rig.Topic}})
	testenv.Must(t, err)
	answered, stop := keepAsking(t, user)
	first.Signal(t, syscall.SIGTERM)
	testenv.Eventually(t, "it begins to stop", func() bool { return strings.Contains(first.Log.String(), "stopping") })
	awaitMore(t, answered) // though a stream still runs
	close(release)
	wantWhole(t, stream)
	testenv.Eventually(t, "it ends", func() bool { return hasEnded(first.Pid()) })
	between, err := net.Dial("tcp", addr)
	testenv.Must(t, err)
	between.Close()

	second, err := os.StartProcess("/bin/sh", append([]string{"sh", "-c", `LISTEN_PID=$$ LISTEN_FDS=1 exec "$@"`, "sh"}, d.command("relay", "run", "relay")...),
		&os.ProcAttr{Env: env, Files: []*os.File{nil, nil, os.Stderr, stored}})
	testenv.Must(t, err)
	defer func() {
		_ = second.Kill()
		_, _ = second.Wait()
	}()
	awaitReady(t, systemd, second.Pid).Close()
	awaitMore(t, answered)
	stop()
}

// awaitReady returns the listener that a server has left with systemd.
func awaitReady(t *testing.T, systemd *net.UnixConn, pid int) (stored *os.File) {
	testenv.Must(t, systemd.SetReadDeadline(time.Now().Add(testenv.Patience)))
	for text, control := make([]byte, 256), make([]byte, 64); ; {
		n, controlN, _, _, err := systemd.ReadMsgUnix(text, control)
		testenv.Must(t, err)
		switch string(text[:n]) {
		case "FDSTORE=1\nFDNAME=listener":
			messages, err := unix.ParseSocketControlMessage(control[:controlN])
			testenv.Must(t, err)
			fds, err := unix.ParseUnixRights(&messages[0])
			testenv.Must(t, err)
			stored = os.NewFile(uintptr(fds[0]), "listener")
		case fmt.Sprintf("MAINPID=%d\nREADY=1", pid):
			return stored
		}
	}
}
