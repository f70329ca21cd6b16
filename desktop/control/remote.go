package control

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"tunic/desktop/doctor"
	"tunic/desktop/identity"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// socketPatience is how long a sidecar has to say who it is. One that is
// suspended, as by Ctrl-Z, never does.
const socketPatience = 3 * time.Second

// Remote is a sidecar in another process of this user. Its methods renew its Info.
type Remote struct {
	Info
	socket string
}

// Running returns the user's sidecars. Those that any tool may use come first,
// real ones before demos, and newer before older.
func Running(ctx context.Context, store *profile.Store) []*Remote {
	entries, _ := os.ReadDir(socketDir(store))
	var running []*Remote
	for _, entry := range entries {
		remote := &Remote{socket: filepath.Join(socketDir(store), entry.Name())}
		brief, cancel := context.WithTimeout(ctx, socketPatience)
		err := remote.act(brief, http.MethodGet, "info", nil)
		cancel()
		if err == nil {
			running = append(running, remote)
		} else if info, _ := entry.Info(); errors.Is(err, syscall.ECONNREFUSED) && info != nil && time.Since(info.ModTime()) > time.Minute {
			os.Remove(remote.socket) // left by a crash; a younger one may be about to listen
		}
	}
	slices.SortFunc(running, func(a, b *Remote) int { return cmp.Or(a.rank()-b.rank(), b.Started.Compare(a.Started)) })
	return running
}

func (r *Remote) rank() int {
	switch {
	case r.State.Address == "":
		return 3
	case r.OneTool:
		return 2
	case r.State.Mode == trace.Demo:
		return 1
	}
	return 0
}

// Reload is Controller.Reload. The problem that remains, if any, is in r.State.
func (r *Remote) Reload(ctx context.Context) error { return r.act(ctx, http.MethodPost, "reload", nil) }

// Pause is Controller.Pause.
func (r *Remote) Pause(ctx context.Context, paused bool) error {
	if paused {
		return r.act(ctx, http.MethodPost, "pause", nil)
	}
	return r.act(ctx, http.MethodPost, "resume", nil)
}

// Learn is Controller.Learn.
func (r *Remote) Learn(ctx context.Context, project identity.Projects) error {
	body, err := json.Marshal(project)
	if err != nil {
		return err
	}
	return r.act(ctx, http.MethodPost, "learn", body)
}

// Check is Controller.Check.
func (r *Remote) Check(ctx context.Context) (checks []doctor.Check, err error) {
	answer, err := r.call(ctx, http.MethodPost, "check", nil)
	if err == nil {
		err = json.Unmarshal(answer, &checks)
	}
	return checks, err
}

// Export is trace.Trace.Export.
func (r *Remote) Export(ctx context.Context, id trace.ID) ([]byte, error) {
	return r.call(ctx, http.MethodGet, fmt.Sprintf("export/%d", id), nil)
}

func (r *Remote) act(ctx context.Context, method, action string, body []byte) error {
	answer, err := r.call(ctx, method, action, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, &r.Info)
}

func (r *Remote) call(ctx context.Context, method, action string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://sidecar/v1/"+action, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true, DialContext: r.dial}).RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("talking to the sidecar: %w", err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		return nil, errors.New(strings.TrimSpace(string(answer)))
	}
	return answer, err
}

func (r *Remote) dial(ctx context.Context, _, _ string) (conn net.Conn, err error) {
	err = byShortPath(r.socket, func(short string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", short)
		return err
	})
	return conn, err
}
