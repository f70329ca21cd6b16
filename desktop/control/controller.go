// Package control runs the sidecar for `tunic serve` and the tray app alike:
// it turns settings into a listening door, and keeps the two in step.
//
// Methods that take a context may wait for the keychain or the network, so
// call them off the UI thread. advice.For gives an error's remedy.
package control

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/desktop/demo"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/tally"
	"tunic/desktop/trace"
	"tunic/desktop/wake"
)

// closeGrace is how long Close lets running requests finish.
const closeGrace = 2 * time.Second

var errStopping = fault.New(fault.Sidecar, http.StatusServiceUnavailable, "shutting_down", "the sidecar is shutting down")

// Options adjust a Controller.
type Options struct {
	// Store holds settings and secrets. With none, settings live in memory,
	// only the demo can be used, and no file or keychain is touched.
	Store *profile.Store

	Demo        bool // begin in the demo, whatever profile is active
	DemoOptions demo.Options

	// These three, if set, win over the settings, and are not saved.
	Listen        string
	Input, Output guard.Action

	Program  string           // named by `tunic status`, such as "tunic serve"
	Identity *detect.Identity // if nil, it is learnt from this computer
	// OneTool makes a sidecar for a single run of a tool. It has a key of its
	// own, and no other tool is sent to it, since it may end at any moment.
	OneTool bool
}

// Controller is one sidecar. It is safe for concurrent use.
type Controller struct {
	options    Options
	traces     *trace.Store
	log        *tally.Log // nil without a Store
	controlKey string
	door       *sidecar.Door
	server     *http.Server
	socket     *http.Server
	changes    wake.Group

	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	// applying is held for a whole change, keychain calls included, and covers these.
	applying sync.Mutex
	started  bool
	next     setup // the draft of now
	listener net.Listener
	asked    string // the address that listener was opened for
	locked   error  // the keychain refused during this change: do not prompt twice

	// mu is never held for long.
	mu        sync.Mutex
	now       setup
	paused    bool
	lastFault *fault.Error
}

// New returns a Controller that has not started. It does not block.
func New(options Options) *Controller {
	c := &Controller{options: options, traces: trace.NewStore(profile.DefaultTraces), controlKey: rand.Text()}
	c.life, c.end = context.WithCancelCause(context.Background())
	if options.Store != nil {
		c.log = tally.Open(options.Store.LogDir())
	}
	c.door = sidecar.NewDoor(sidecar.Config{Traces: c.traces, ControlKey: c.controlKey, Began: c.changes.Notify, Ended: c.ended})
	c.server = httpx.NewServer(c.door, slog.New(slog.DiscardHandler))
	c.server.BaseContext = func(net.Listener) context.Context { return c.life }
	c.socket = &http.Server{Handler: c.socketHandler(), ReadHeaderTimeout: socketPatience}
	c.next = setup{settings: profile.Defaults(), policy: guard.SidecarPolicy(), inDemo: options.Demo, routeErr: errStarting}
	c.now = c.next
	return c
}

// Start reads the settings, unlocks the secrets and opens the port. If it
// returns an error, such as profile.ErrNoProfile, the Controller still runs,
// shows the error in its State, and recovers once the cause is gone.
func (c *Controller) Start(ctx context.Context) error { return c.Reload(ctx) }

// Close stops the sidecar.
func (c *Controller) Close() {
	c.socket.Close()
	grace, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = c.server.Shutdown(grace)
	// Requests still running now end in an error of their API's shape.
	c.end(errStopping)
	grace, cancel = context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = c.server.Shutdown(grace)
	c.server.Close()
	c.door.AwaitFeeds()

	c.applying.Lock()
	c.next.dropRoute(errStarting)
	c.applying.Unlock()
	c.workers.Wait()
	if c.log != nil {
		c.log.Close()
	}
}

// Watch reports changes of State, Settings or Today, as wake.Group.Watch does.
// Every request makes two, so pause between looks.
func (c *Controller) Watch() (changed <-chan struct{}, stop func()) { return c.changes.Watch() }

// Traces returns the requests' traces.
func (c *Controller) Traces() *trace.Store { return c.traces }

// Settings returns a copy of the settings in force.
func (c *Controller) Settings() profile.Settings { return c.current().settings.Clone() }

// Today returns the totals since midnight, of every sidecar of this user.
func (c *Controller) Today() (tally.Totals, error) {
	if c.log == nil {
		return tally.Totals{}, nil
	}
	return c.log.Today()
}

// Pause makes the sidecar refuse new requests, or take them again.
func (c *Controller) Pause(paused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paused = paused
	c.setDoor()
}

func (c *Controller) current() setup {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *Controller) ended(s trace.Summary) {
	if c.log != nil {
		c.log.Add(s)
	}
	switch {
	case s.State == trace.Done:
		c.setLastFault(nil)
	case s.State == trace.Failed && s.Fault != nil && brokenWay(s.Fault.Status):
		c.setLastFault(s.Fault)
	}
	c.changes.Notify()
}

// brokenWay tells a failure that the next request will meet too from the
// refusal of one request.
func brokenWay(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusUnauthorized
}

func (c *Controller) setLastFault(f *fault.Error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastFault = f
}
