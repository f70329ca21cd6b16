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
	// maxHeldOpenings bounds those that are first turns. Most may never get a
	// second, as in a batch job, and would use up the tenant's room at the exit.
	maxHeldOpenings = 16 << 20
	// maxBases is how many of a conversation's bodies are tried as the base. It
	// has more than one if it has forked, or makes requests on the side.
	maxBases = 3
)

// thread is what tells a request's conversation. Either name may be empty.
type thread struct {
	conversation string // from the guard, which knows one by the answers that it recorded
	salt         string // follows from how it began, and the exit is told it anyway
	isOpening    bool   // the model has not answered yet
}

func (t thread) known() bool { return t.conversation != "" || t.salt != "" }

func (t thread) sameAs(other thread) bool {
	return t.conversation != "" && t.conversation == other.conversation || t.salt != "" && t.salt == other.salt
}

// termsOf returns what the relay is told of a body, as coarsely as padding would.
func termsOf(call dialect.Call, body []byte) wire.Terms {
	if len(body) <= wire.LargeBody {
		return wire.Terms{}
	}
	size := shape.Padded(len(body))
	terms := wire.Terms{Tokens: size / wire.BytesPerToken, Keep: size}
	// The guard's count only says whether looking for pictures is worth a parse.
	if call.Tokens*wire.BytesPerToken < len(body)*3/4 {
		terms.Tokens = shape.Padded(estimate.Tokens(body)*wire.BytesPerToken) / wire.BytesPerToken
	}
	return terms
}

// base is a body that the exit has said it keeps.
type base struct {
	thread
	body    []byte
	secret  splice.Secret
	expires time.Time
}

// bases holds the bodies that later requests can build on. The exit gives each
// up once, so a request takes its base out. The zero value is empty.
type bases struct {
	mu           sync.Mutex
	held         []*base // the next to expire first
	bytes        int
	openingBytes int
	expiry       *time.Timer
}

// wants reports whether a request's body is worth keeping.
func (b *bases) wants(of thread) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return of.known() && (!of.isOpening || b.openingBytes < maxHeldOpenings)
}

// patch takes a base that saves at least a quarter of body, and returns it with
// the patch on it, or nil.
func (b *bases) patch(of thread, body []byte) (*base, []byte) {
	for range maxBases {
		candidate := b.take(of)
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
func (b *bases) take(of thread) *base {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trim()
	for i, held := range slices.Backward(b.held) {
		if held.sameAs(of) {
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
	b.held = slices.Insert(b.held, at, added)
	b.count(added, cap(added.body))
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
	b.count(b.held[i], -cap(b.held[i].body))
	b.held = slices.Delete(b.held, i, i+1)
}

func (b *bases) count(of *base, bytes int) {
	b.bytes += bytes
	if of.isOpening {
		b.openingBytes += bytes
	}
}

// lacksBase reports whether a sealed refusal proves that a patch did not run.
// An exit that knows no splicing does not know its route.
func lacksBase(refusal *fault.Error) bool {
	return refusal.Hop == fault.Exit && (refusal.Code == splice.CodeBaseMissing || refusal.Code == "unknown_route")
}
