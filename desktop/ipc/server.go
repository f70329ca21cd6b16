// Package ipc lets a user's commands find and steer that user's running sidecars.
//
// Each sidecar has a Unix socket in a folder that only its user can enter.
// Commands learn its address and keys there, so no key is ever in a file, and
// none is offered to whatever program happens to hold a port.
package ipc

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"tunic/desktop/control"
	"tunic/desktop/identity"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// Info is what a running sidecar tells its user's other processes.
type Info struct {
	Program       string
	PID           int
	Started       time.Time
	OneTool       bool
	Attended      bool // it can put a question to the user
	State         control.State
	Calls         []string `json:",omitempty"` // the latest that wanted a secret or were stopped
	ProfileDigest string   `json:",omitempty"`
	ControlKey    string   `json:",omitempty"`
}

// maxCalls is how many calls `tunic status` lists for a sidecar.
const maxCalls = 10

func socketDir(store *profile.Store) string { return filepath.Join(store.Dir, "run") }

// Serve makes c known to the user's other processes, until stop is called.
// program names it there, as "tunic serve" does. The sidecar works without its
// socket, so a failure becomes its Notice.
func Serve(c *control.Controller, program string) (stop func()) {
	if c.Store() == nil {
		return func() {}
	}
	listener, path, err := listenPrivately(socketDir(c.Store()))
	if err != nil {
		c.Warn(fmt.Errorf("`tunic trace`, `status` and `run` cannot find this sidecar: %w", err))
		return func() {}
	}
	server := &http.Server{Handler: handler(c, program), ReadHeaderTimeout: infoTimeout}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) })
	return func() {
		server.Close()
		serving.Wait()
		os.Remove(path)
	}
}

func listenPrivately(dir string) (listener net.Listener, path string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, "", err
	}
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, "", err
	}
	path = filepath.Join(dir, strings.ToLower(rand.Text()[:8])+".sock")
	err = byShortPath(path, func(short string) (err error) {
		listener, err = net.Listen("unix", short)
		return err
	})
	return listener, path, err
}

// maxSocketPath is the room in macOS's sockaddr_un, the least of any system.
const maxSocketPath = 103

// byShortPath calls use with a name for path that fits a socket's address.
func byShortPath(path string, use func(string) error) error {
	if len(path) <= maxSocketPath {
		return use(path)
	}
	temp, err := os.MkdirTemp("", "tunic")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	if err := os.Symlink(filepath.Dir(path), filepath.Join(temp, "d")); err != nil {
		return err
	}
	return use(filepath.Join(temp, "d", filepath.Base(path)))
}

func handler(c *control.Controller, program string) http.Handler {
	started := time.Now()
	mux := http.NewServeMux()
	// Every action answers with the Info that follows from it.
	handle := func(pattern string, act func(*http.Request) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := act(r); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			_ = json.NewEncoder(w).Encode(Info{
				Program: program, PID: os.Getpid(), Started: started, Attended: c.Questions().Attended(), Calls: c.Traces().LatestCalls(maxCalls),
				OneTool: c.OneTool(), State: c.State(), ProfileDigest: c.Profile().Digest(), ControlKey: c.ControlKey(),
			})
		})
	}
	handle("GET /v1/info", func(*http.Request) error { return nil })
	handle("POST /v1/pause", func(*http.Request) error { c.Pause(true); return nil })
	handle("POST /v1/resume", func(*http.Request) error { c.Pause(false); return nil })
	handle("POST /v1/reload", func(r *http.Request) error {
		_ = c.Reload(context.WithoutCancel(r.Context())) // the State shows what remains
		return nil
	})
	handle("POST /v1/learn", func(r *http.Request) error {
		var project identity.Projects
		if err := json.NewDecoder(r.Body).Decode(&project); err != nil {
			return err
		}
		return c.Learn(context.WithoutCancel(r.Context()), project)
	})
	mux.HandleFunc("POST /v1/runs", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, c.Runs().Open()) })
	mux.HandleFunc("DELETE /v1/runs/{name}", func(w http.ResponseWriter, r *http.Request) {
		count, known := c.Runs().Close(r.PathValue("name"))
		if !known {
			http.Error(w, "there is no such run", http.StatusNotFound)
			return
		}
		_ = json.NewEncoder(w).Encode(count)
	})
	mux.HandleFunc("POST /v1/ask", askHandler(c))
	mux.HandleFunc("POST /v1/check", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(c.Check(r.Context(), nil))
	})
	mux.HandleFunc("GET /v1/export/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseUint(r.PathValue("id"), 10, 64)
		t, kept := c.Traces().Get(trace.ID(id))
		if !kept {
			http.Error(w, fmt.Sprintf("there is no trace %d", id), http.StatusNotFound)
			return
		}
		exported, err := t.Export(c.Policy())
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_, _ = w.Write(exported)
	})
	return mux
}
