// Package control runs the sidecar for `tunic serve` and the tray app alike:
// it turns settings into a listening server, and keeps the two in step.
//
// Methods that take a context may wait for the keychain or the network, so
// call them off the UI thread. fault.Remedy gives an error's remedy.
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
	"tunic/core/privacy"
	"tunic/desktop/ask"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
	"tunic/desktop/tally"
	"tunic/desktop/trace"
)

// closeGrace is how long Close lets running requests finish.
const closeGrace = 2 * time.Second

var errStopping = fault.New(fault.Sidecar, http.StatusServiceUnavailable, "shutting_down", "the sidecar is shutting down")

// Options adjust a Controller.
type Options struct {
	// Store holds settings and secrets. With none, settings live in memory,
	// only the demo can be used, and no file or keychain is touched.
	Store *profile.Store

	// OpenDemo starts the demo's servers. Without it there is no demo.
	OpenDemo func() (route *sidecar.Route, stop func(), err error)
	Demo     bool // begin in the demo, whatever profile is active; needs OpenDemo

	// These, if set, win over the settings, and are not saved.
	Listen         string
	Profile        string // also wins over the environment
	Input, Output  privacy.Action
	Strict         bool
	SecretsInCalls privacy.SecretsInCalls

	// AskApp reaches the user while no window of this process shows Questions.
	AskApp ask.Func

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
	handler    *sidecar.Handler
	server     *http.Server
	changes    trace.Notifier
	questions  ask.Queue
	files      *guard.FileMemory

	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	// applying is held for a whole change, keychain calls included, and covers these.
	applying   sync.Mutex
	started    bool
	next       setup // the draft of now
	listener   net.Listener
	containers net.Listener
	asked      string // the address that listener was opened for
	locked     error  // the keychain refused during this change: do not prompt twice

	// mu is never held for long.
	mu        sync.Mutex
	now       setup
	paused    bool
	lastFault *fault.Error
	warning   error
}

// New returns a Controller that has not started. It does not block.
func New(options Options) *Controller {
	c := &Controller{files: guard.NewFileMemory(), options: options, traces: trace.NewStore(profile.DefaultTraces), controlKey: rand.Text()}
	c.life, c.end = context.WithCancelCause(context.Background())
	if options.Store != nil {
		c.log, c.paused = tally.Open(options.Store.LogDir()), options.Store.Paused()
	}
	c.handler = sidecar.New(sidecar.Config{Traces: c.traces, ControlKey: c.controlKey, Began: c.changes.Notify, Ended: c.ended, Ask: c.Ask, Reload: c.reread})
	c.server = httpx.NewServer(c.handler, slog.New(slog.DiscardHandler))
	c.server.BaseContext = func(net.Listener) context.Context { return c.life }
	c.next = setup{settings: profile.Defaults(), policy: privacy.SidecarPolicy(), inDemo: options.Demo, routeErr: errStarting}
	c.now = c.next
	return c
}

// Start reads the settings, unlocks the secrets and opens the port. If it
// returns an error, such as profile.ErrNoProfile, the Controller still runs,
// shows the error in its State, and recovers once the cause is gone.
func (c *Controller) Start(ctx context.Context) error { return c.Reload(ctx) }

// Close stops the sidecar.
func (c *Controller) Close() {
	grace, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = c.server.Shutdown(grace)
	// Requests still running now end in an error of their API's shape.
	c.end(errStopping)
	grace, cancel = context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	_ = c.server.Shutdown(grace)
	c.server.Close()
	c.handler.AwaitFeeds()

	c.applying.Lock()
	c.next.dropRoute(errStarting)
	c.applying.Unlock()
	c.workers.Wait()
	if c.log != nil {
		c.log.Close()
	}
}

// Watch reports changes of State, Settings or Today, as trace.Notifier.Watch does.
// Every request makes two, so pause between looks.
func (c *Controller) Watch() (changed <-chan struct{}, stop func()) { return c.changes.Watch() }

// Traces returns the requests' traces.
func (c *Controller) Traces() *trace.Store { return c.traces }

// Floor returns what this computer's administrator requires. It must not be changed.
func (c *Controller) Floor() profile.Floor { return c.current().floor }

// Settings returns a copy of the user's settings, which the Floor may raise.
func (c *Controller) Settings() profile.Settings { return c.current().settings.Clone() }

// Policy returns the policy in force. It must not be changed.
func (c *Controller) Policy() privacy.Policy { return c.current().policy }

// Runs returns the counters of `tunic run`.
func (c *Controller) Runs() *sidecar.Runs { return c.handler.Runs() }

// Questions returns the queue that the tray app shows.
func (c *Controller) Questions() *ask.Queue { return &c.questions }

// Ask puts a question to the user, in this process or in the tray app. It is an ask.Func.
func (c *Controller) Ask(ctx context.Context, question ask.Question) int {
	if !c.questions.Attended() && c.options.AskApp != nil {
		return c.options.AskApp(ctx, question)
	}
	return c.questions.Ask(ctx, question)
}

// askForFile makes no offer that the administrator's floor rules out.
func (c *Controller) askForFile(ctx context.Context, file guard.FileQuestion) bool {
	return c.current().floor.AllowsAttachments(privacy.PassFiles) && ask.Func(c.Ask).ForFile(ctx, file)
}

// Store returns Options.Store.
func (c *Controller) Store() *profile.Store { return c.options.Store }

// OneTool returns Options.OneTool.
func (c *Controller) OneTool() bool { return c.options.OneTool }

// Profile returns the profile in use.
func (c *Controller) Profile() profile.Profile { return c.current().profile }

// ControlKey returns the key of the trace feed, which tools do not have.
func (c *Controller) ControlKey() string { return c.controlKey }

// Warn shows err as the State's Notice, when there is no other.
func (c *Controller) Warn(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.warning = err
	c.changes.Notify()
}

// Today returns the totals since midnight, of every sidecar of this user.
func (c *Controller) Today() (tally.Totals, error) {
	if c.log == nil {
		return tally.Totals{}, nil
	}
	return c.log.Today()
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
	case s.State == trace.Failed && s.Fault != nil && routeFailure(s.Fault.Status):
		c.setLastFault(s.Fault)
	}
	c.changes.Notify()
}

// routeFailure tells a failure that the next request will meet too from the
// refusal of one request.
func routeFailure(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusUnauthorized
}

func (c *Controller) setLastFault(f *fault.Error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastFault = f
}
