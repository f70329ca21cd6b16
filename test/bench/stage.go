package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cloudflare/circl/hpke"
)

// stage starts and stops the processes of a run.
type stage struct {
	bin, dir string
	log      *os.File // what the processes complain of
	provider string   // its URL, without /v1

	mu      sync.Mutex
	running []*exec.Cmd // the provider first
}

func newStage(bin string) *stage {
	s := &stage{bin: must(filepath.Abs(bin)), dir: must(os.MkdirTemp("", "tunic-bench"))}
	s.log = must(os.Create(filepath.Join(s.dir, "log")))
	_, addr := s.peer("provider", "", 0)
	s.provider = "http://" + addr
	return s
}

func (s *stage) stopSystems() { s.stopFrom(1) }

// explain shows the end of the log if the run is failing.
func (s *stage) explain() {
	if failure := recover(); failure != nil {
		log, _ := os.ReadFile(s.log.Name())
		os.Stderr.Write(log[max(len(log)-4000, 0):])
		panic(failure)
	}
}

func (s *stage) close() {
	s.stopFrom(0)
	os.RemoveAll(s.dir)
}

func (s *stage) stopFrom(first int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cmd := range s.running[min(first, len(s.running)):] {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	s.running = s.running[:min(first, len(s.running))]
}

func freeAddr() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// start runs a program, and waits until it listens on addr, if that is set.
func (s *stage) start(addr string, env []string, program string, args ...string) process {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), env...)
	cmd.Stderr = s.log
	s.mu.Lock()
	err := cmd.Start()
	if err == nil {
		s.running = append(s.running, cmd)
	}
	s.mu.Unlock()
	check(err)
	if addr != "" {
		await(program+" "+args[0], func() error {
			conn, err := net.Dial("tcp", addr)
			if err == nil {
				conn.Close()
			}
			return err
		})
	}
	return process(cmd.Process.Pid)
}

func await(what string, try func() error) {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			panic(fmt.Errorf("%s did not come up: %w", what, err))
		}
	}
}

func (s *stage) peer(name, next string, kem hpke.KEM) (process, string) {
	addr := freeAddr()
	return s.start(addr, nil, must(os.Executable()), name, addr, next, strconv.Itoa(int(kem))), addr
}

// tunicd runs a command to its end and returns what it printed.
func (s *stage) tunicd(args ...string) string {
	var complaints strings.Builder
	cmd := exec.Command(filepath.Join(s.bin, "tunicd"), args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		panic(fmt.Errorf("tunicd %s %s: %w\n%s", args[0], args[1], err, &complaints))
	}
	return strings.TrimSpace(string(out))
}

// process is a process id.
type process int

func (p process) file(name string) string { return fmt.Sprintf("/proc/%d/%s", p, name) }

func (p process) cpu() (total time.Duration) {
	const tick = 10 * time.Millisecond // USER_HZ is 100 on every Linux
	stat := string(must(os.ReadFile(p.file("stat"))))
	for _, ticks := range strings.Fields(stat[strings.LastIndexByte(stat, ')'):])[12:14] {
		total += time.Duration(must(strconv.Atoi(ticks))) * tick
	}
	return total
}

func (p process) status(field string) (bytes int) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(p.file("status")))), field+":")
	return must(strconv.Atoi(strings.Fields(rest)[0])) << 10
}

func (p process) resident() int { return p.status("VmRSS") }
func (p process) peak() int     { return p.status("VmHWM") }
