package ipc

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
	"time"

	"tunic/desktop/doctor"
	"tunic/desktop/identity"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/trace"
)

// infoTimeout is how long a sidecar has to say who it is. One that is
// suspended, as by Ctrl-Z, never does.
const infoTimeout = 3 * time.Second

// Client is a sidecar in another process of this user. Its methods renew its Info.
type Client struct {
	Info
	socket string
}

// Running returns the user's sidecars. Those that any tool may use come first,
// real ones before demos, and newer before older.
func Running(ctx context.Context, store *profile.Store) []*Client {
	entries, _ := os.ReadDir(socketDir(store))
	var running []*Client
	for _, entry := range entries {
		remote := &Client{socket: filepath.Join(socketDir(store), entry.Name())}
		brief, cancel := context.WithTimeout(ctx, infoTimeout)
		err := remote.act(brief, http.MethodGet, "info", nil)
		cancel()
		if err == nil {
			running = append(running, remote)
		} else if info, _ := entry.Info(); errors.Is(err, errRefused) && info != nil && time.Since(info.ModTime()) > time.Minute {
			os.Remove(remote.socket) // left by a crash; a younger one may be about to listen
		}
	}
	slices.SortFunc(running, func(a, b *Client) int { return cmp.Or(a.rank()-b.rank(), b.Started.Compare(a.Started)) })
	return running
}

func (c *Client) rank() int {
	switch {
	case c.State.Address == "":
		return 3
	case c.OneTool:
		return 2
	case c.State.Mode == trace.Demo:
		return 1
	}
	return 0
}

// Reload is control.Controller.Reload. The problem that remains, if any, is in c.State.
func (c *Client) Reload(ctx context.Context) error { return c.act(ctx, http.MethodPost, "reload", nil) }

// Pause is control.Controller.Pause.
func (c *Client) Pause(ctx context.Context, paused bool) error {
	if paused {
		return c.act(ctx, http.MethodPost, "pause", nil)
	}
	return c.act(ctx, http.MethodPost, "resume", nil)
}

// Learn is control.Controller.Learn.
func (c *Client) Learn(ctx context.Context, project identity.Projects) error {
	body, err := json.Marshal(project)
	if err != nil {
		return err
	}
	return c.act(ctx, http.MethodPost, "learn", body)
}

// Check is control.Controller.Check.
func (c *Client) Check(ctx context.Context) (checks []doctor.Check, err error) {
	answer, err := c.call(ctx, http.MethodPost, "check", nil)
	if err == nil {
		err = json.Unmarshal(answer, &checks)
	}
	return checks, err
}

// OpenRun is sidecar.Runs.Open.
func (c *Client) OpenRun(ctx context.Context) (name string, err error) {
	answer, err := c.call(ctx, http.MethodPost, "runs", nil)
	return string(answer), err
}

// CloseRun is sidecar.Runs.Close.
func (c *Client) CloseRun(ctx context.Context, name string) (count sidecar.RunCount, err error) {
	ctx, cancel := context.WithTimeout(ctx, infoTimeout)
	defer cancel()
	answer, err := c.call(ctx, http.MethodDelete, "runs/"+name, nil)
	if err == nil {
		err = json.Unmarshal(answer, &count)
	}
	return count, err
}

// Export is trace.Trace.Export.
func (c *Client) Export(ctx context.Context, id trace.ID) ([]byte, error) {
	return c.call(ctx, http.MethodGet, fmt.Sprintf("export/%d", id), nil)
}

func (c *Client) act(ctx context.Context, method, action string, body []byte) error {
	answer, err := c.call(ctx, method, action, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, &c.Info)
}

func (c *Client) call(ctx context.Context, method, action string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://sidecar/v1/"+action, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true, DialContext: c.dial}).RoundTrip(request)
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

func (c *Client) dial(ctx context.Context, _, _ string) (conn net.Conn, err error) {
	err = byShortPath(c.socket, func(short string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", short)
		return err
	})
	return conn, err
}
