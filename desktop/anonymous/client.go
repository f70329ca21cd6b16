// Package anonymous is the user's end of anonymous mode. It draws blind passes
// under the tenant's name on a timer, and spends them with no name: each
// conversation on a tab and a Tor circuit of its own. Only draw.go touches the
// tenant's token, and nothing connects but through the proxy.
package anonymous

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/wire"
	"tunic/desktop/tunnel"
	"tunic/desktop/wallet"
)

// Codes of the faults of this mode. All have status 400, since tools retry
// anything else for minutes without showing its message.
const (
	CodeNoProxy     = "no_proxy"
	CodeCardChanged = "card_changed"
	CodeCardEnded   = "card_ended"
	CodeBadProof    = "bad_proof"
	CodeNoPasses    = "no_passes"
	CodeRefused     = "passes_refused"
	CodeWallet      = "wallet_failed"
)

// GetTor says how to get the proxy that this mode needs.
const GetTor = "Install and start Tor: `apt install tor`, `brew install tor && brew services start tor`, or the Expert Bundle from torproject.org. " +
	"It listens on 127.0.0.1:9050; Tor Browser's is 127.0.0.1:9150."

// WaitForPasses is the remedy for an empty wallet.
const WaitForPasses = "Leave Tunic running: it draws passes once a day, and new ones rest for one to six hours."

const (
	// tabIdle is under the relay's, so that a tab is never used as it ends.
	tabIdle = pass.TabIdle - 5*time.Minute
	// sharedTabLife bounds what requests with no conversation have in common.
	sharedTabLife = 10 * time.Minute
	maxTabs       = 128
)

func refusal(code, format string, args ...any) *fault.Error {
	return fault.New(fault.Sidecar, http.StatusBadRequest, code, fmt.Sprintf(format, args...))
}

func relayRefusal(code, format string, args ...any) *fault.Error {
	return fault.New(fault.Relay, http.StatusBadRequest, code, fmt.Sprintf(format, args...))
}

func walletFault(err error) *fault.Error {
	return refusal(CodeWallet, "the wallet cannot be used: %v", err)
}

// wallClock leaves out the monotonic reading, which stands still while a laptop sleeps.
func wallClock() time.Time { return time.Now().UTC().Round(0) }

func between(least, most time.Duration) time.Duration { return least + rand.N(most-least) }

// Config is what a Client needs.
type Config struct {
	Invite  invite.Link
	Card    pass.Fingerprint
	ExitKey keyset.ExitKey
	Socks   string // the proxy's host and port
	NoRest  bool   // passes are spent as soon as they are drawn
	Wallet  *wallet.Wallet
}

// Client is an http.RoundTripper like a tunnel.Tunnel. It is safe for concurrent use.
type Client struct {
	config   Config
	card     atomic.Pointer[pass.Card]
	onChange atomic.Pointer[func()]
	status   atomic.Pointer[Status]
	drawErr  atomic.Pointer[fault.Error] // why the last draw failed
	blocked  atomic.Pointer[fault.Error] // what the next request will meet too

	refreshing sync.Mutex

	mu      sync.Mutex
	tabs    map[string]*tab // by conversation; "" is the shared one
	spare   *tab
	spareAt time.Time // when to open the next spare, if one is wanted
}

// New returns a Client. It makes no connection, and gets no passes until Run.
func New(config Config) *Client {
	c := &Client{config: config, tabs: map[string]*tab{}}
	c.refresh()
	return c
}

// RoundTrip sends r on the tab of its conversation.
func (c *Client) RoundTrip(r *http.Request) (response *http.Response, err error) {
	defer func() { c.noteOutcome(err) }()
	tokens := shape.Padded(int(max(r.ContentLength, 0))) / wire.BytesPerToken
	t, err := c.openTab(r.Context(), dialect.CallOf(r.Context()).Conversation, tokens)
	if err != nil {
		if r.Body != nil {
			r.Body.Close()
		}
		return nil, err
	}
	response, err = t.tunnel.RoundTrip(r)
	return response, t.explain(err)
}

// noteOutcome keeps a missing proxy or a changed card in Status until something gets through.
func (c *Client) noteOutcome(err error) {
	f, _ := errors.AsType[*fault.Error](err)
	lasting := f != nil && (f.Code == CodeNoProxy || f.Code == CodeCardChanged)
	if (err == nil || lasting) && c.blocked.Swap(f) != f {
		c.refresh()
	}
}

// Probe is tunnel.Tunnel.Probe on the shared tab. It may cost a pass.
func (c *Client) Probe(ctx context.Context) (tunnel.Key, error) {
	t, err := c.openTab(ctx, "", 0)
	if err != nil {
		return tunnel.Key{}, err
	}
	key, err := t.tunnel.Probe(ctx)
	return key, t.explain(err)
}

// openTab returns the conversation's tab. A new one is paid up for a request of so many tokens.
func (c *Client) openTab(ctx context.Context, conversation string, tokens int) (*tab, error) {
	if c.knownCard() == nil {
		if err := c.awaitPasses(ctx, 1); err != nil {
			return nil, err
		}
	}
	t, err := c.tabOf(conversation)
	if err != nil {
		return nil, err
	}
	return t, t.open(ctx, tokens)
}

func (c *Client) tabOf(conversation string) (t *tab, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retireTabs()
	if t = c.tabs[conversation]; t == nil {
		if t, c.spare = c.spare, nil; t == nil {
			if t, err = c.newTab(); err != nil {
				return nil, err
			}
		}
		c.makeRoom()
		c.tabs[conversation], t.begun = t, wallClock()
		if c.spareAt.IsZero() {
			// At once, the spare's opening would tie its conversation to this one.
			c.spareAt = wallClock().Add(between(30*time.Second, 5*time.Minute))
		}
	}
	t.wanted = wallClock()
	return t, nil
}

// retireTabs forgets the tabs that have ended. Requests on them run on.
func (c *Client) retireTabs() {
	for conversation, t := range c.tabs {
		if t.ended() || conversation == "" && time.Since(t.begun) > sharedTabLife {
			t.way.CloseIdleConnections()
			delete(c.tabs, conversation)
		}
	}
	if c.spare != nil && c.spare.ended() {
		c.spare.way.CloseIdleConnections()
		c.spare = nil
	}
}

func (c *Client) makeRoom() {
	if len(c.tabs) < maxTabs {
		return
	}
	var oldest string
	for conversation, t := range c.tabs {
		if c.tabs[oldest] == nil || t.wanted.Before(c.tabs[oldest].wanted) {
			oldest = conversation
		}
	}
	c.tabs[oldest].way.CloseIdleConnections()
	delete(c.tabs, oldest)
}

// tendTabs retires tabs, and opens a spare if one is due. The spare saves the
// next conversation the wait for a circuit. One that goes unused is not replaced.
func (c *Client) tendTabs(ctx context.Context) {
	c.mu.Lock()
	c.retireTabs()
	due := !c.spareAt.IsZero() && time.Since(c.spareAt) > 0
	if due {
		c.spareAt = time.Time{}
	}
	due = due && c.spare == nil
	c.mu.Unlock()
	if !due {
		return
	}
	spare, err := c.newTab()
	if err != nil {
		return
	}
	if spare.open(ctx, 0) != nil {
		spare.way.CloseIdleConnections()
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.spare = spare
}

// CloseIdleConnections lets go of the connections that no request is using.
func (c *Client) CloseIdleConnections() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.tabs {
		t.way.CloseIdleConnections()
	}
	if c.spare != nil {
		c.spare.way.CloseIdleConnections()
	}
}

// Run draws passes and tends the tabs until ctx ends. It calls onChange, which
// must not block, whenever Status has changed.
func (c *Client) Run(ctx context.Context, onChange func()) {
	c.onChange.Store(&onChange)
	defer c.CloseIdleConnections()
	var tending sync.WaitGroup
	defer tending.Wait()
	tending.Go(func() {
		for pause(ctx, between(5*time.Second, 25*time.Second)) {
			c.tendTabs(ctx)
			c.refresh()
		}
	})
	c.drawOnTimer(ctx)
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
