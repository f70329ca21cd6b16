package tunnel

import (
	"slices"
	"sync"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/oblivious/estimate"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

const (
	// maxHeld bounds the bodies that a Tunnel holds for splicing.
	maxHeld = 64 << 20
	// maxBases is how many of a conversation's bodies are tried as the base. It
	// has more than one if it has forked, or makes requests on the side.
	maxBases = 3
)

// termsOf returns what the relay is told of a body, as coarsely as padding would.
func termsOf(call dialect.Call, body []byte) wire.Terms {
	if len(body) <= wire.LargeBody {
		return wire.Terms{}
	}
	size := shape.Padded(len(body))
	terms := wire.Terms{Tokens: size / wire.BytesPerToken}
	// The guard's count only says whether looking for pictures is worth a parse.
	if call.Tokens*wire.BytesPerToken < len(body)*3/4 {
		terms.Tokens = shape.Padded(estimate.Tokens(body)*wire.BytesPerToken) / wire.BytesPerToken
	}
	if call.Conversation != "" {
		terms.Keep = size
	}
	return terms
}

// base is a body that the exit has said it keeps.
type base struct {
	conversation string
	body         []byte
	secret       splice.Secret
	expires      time.Time
}

// bases holds the bodies that later requests can build on. The exit gives each
// up once, so a request takes its base out. The zero value is empty.
type bases struct {
	mu     sync.Mutex
	held   []*base // the next to expire first
	bytes  int
	expiry *time.Timer
}

// patch takes a base that saves at least a quarter of body, and returns it with
// the patch on it, or nil.
func (b *bases) patch(conversation string, body []byte) (*base, []byte) {
	for range maxBases {
		candidate := b.take(conversation)
		if candidate == nil {
			break
		}
		if patch := splice.Patch(candidate.body, body); len(patch) <= len(body)*3/4 {
			return candidate, patch
		}
		defer b.put(candidate)
	}
	return nil, nil
}

// take removes the conversation's latest base.
func (b *bases) take(conversation string) *base {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trim()
	for i, held := range slices.Backward(b.held) {
		if held.conversation == conversation {
			b.remove(i)
			return held
		}
	}
	return nil
}

func (b *bases) put(added *base) {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := len(b.held)
	for at > 0 && b.held[at-1].expires.After(added.expires) {
		at--
	}
	b.held, b.bytes = slices.Insert(b.held, at, added), b.bytes+cap(added.body)
	b.trim()
	if b.expiry == nil {
		b.expiry = time.AfterFunc(time.Until(added.expires), b.expire)
	}
}

// expire lets go of prompts on time even if no request comes.
func (b *bases) expire() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.trim(); len(b.held) > 0 {
		b.expiry.Reset(time.Until(b.held[0].expires))
	} else {
		b.expiry = nil
	}
}

func (b *bases) trim() {
	for len(b.held) > 0 && (b.bytes > maxHeld || !time.Now().Before(b.held[0].expires)) {
		b.remove(0)
	}
}

func (b *bases) remove(i int) {
	b.bytes -= cap(b.held[i].body)
	b.held = slices.Delete(b.held, i, i+1)
}

// lacksBase reports whether a sealed refusal proves that a patch did not run.
// An exit that knows no splicing does not know its route.
func lacksBase(refusal *fault.Error) bool {
	return refusal.Hop == fault.Exit && (refusal.Code == splice.CodeBaseMissing || refusal.Code == "unknown_route")
}
