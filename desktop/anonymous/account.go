package anonymous

import (
	"io"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"

	"tunic/core/oblivious/pass"
	"tunic/core/oblivious/wire"
)

// lateBy allows for the relay's clock running on while a message crosses Tor.
const lateBy = 20 * time.Second

// account is the sidecar's own sums for a tab, which never show more than the
// relay's. It does not ask the relay, which could then empty the wallet and see
// whose conversations stop.
type account struct {
	mu      sync.Mutex
	settled int
	running map[*charge]struct{}
	begun   int
	used    time.Time
}

// charge is one request, and then the body of its response.
type charge struct {
	account *account
	began   time.Time
	prompt  int
	size    int64 // of the response; negative unless known
	body    io.ReadCloser
}

func (a *account) credit(tokens int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.settled, a.used = a.settled+tokens, wallClock()
}

func (a *account) balance() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	balance := a.settled
	for c := range a.running {
		balance -= c.prompt + pass.Reserved(c.answer())
	}
	return balance
}

func (a *account) requests() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.begun
}

// idleFor counts from the last moment at which the relay surely heard of the tab.
func (a *account) idleFor() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return time.Since(a.used)
}

func (a *account) begin(tokens int) *charge {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.running == nil {
		a.running = map[*charge]struct{}{}
	}
	c := &charge{account: a, began: wallClock(), prompt: tokens, size: -1}
	a.running[c] = struct{}{}
	a.begun++
	return c
}

// answer is the most that the answer can have cost so far.
func (c *charge) answer() int {
	if c.size >= 0 {
		return wire.MessageTokens(c.size)
	}
	return wire.StreamTokens(math.MaxInt32, time.Since(c.began)+lateBy)
}

// follow takes the place of the response's body, to learn when it ends.
func (c *charge) follow(response *http.Response) {
	c.account.mu.Lock()
	defer c.account.mu.Unlock()
	// A lower cost is safe to believe: a lie only gets a later request refused.
	if cost, err := strconv.ParseUint(response.Header.Get(pass.CostField), 10, 31); err == nil {
		c.prompt, c.account.used = min(c.prompt, int(cost)), c.began
	}
	c.size, c.body, response.Body = response.ContentLength, response.Body, c
}

func (c *charge) Read(p []byte) (int, error) {
	n, err := c.body.Read(p)
	if err != nil {
		c.end(err == io.EOF)
	}
	return n, err
}

func (c *charge) Close() error {
	c.end(false)
	return c.body.Close()
}

// end counts the reserve as spent unless the relay is known to have freed it.
func (c *charge) end(whole bool) {
	a := c.account
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, ok := a.running[c]; !ok {
		return
	}
	delete(a.running, c)
	if whole {
		a.settled -= c.prompt + c.answer()
	} else {
		a.settled -= c.prompt + pass.Reserved(c.answer())
	}
}
