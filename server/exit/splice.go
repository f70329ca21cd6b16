package exit

import (
	"context"
	"fmt"
	"net/http"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/memory"
	"tunic/core/oblivious/estimate"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

// DefaultSpliceMemory bounds the kept bodies of all relays together.
const DefaultSpliceMemory = 256 << 20

var errBaseMissing = fault.New(fault.Exit, http.StatusConflict, splice.CodeBaseMissing,
	"the exit no longer has the body that this request builds on, and did not run it")

// applyTerms rebuilds a spliced request, holds it to what the relay charged, and
// keeps its body if the relay allows that. The replay mark must be claimed
// first: a copy of a request that ran would else be told that its base is
// missing, and the sidecar would send it again.
func (e *Exit) applyTerms(ctx context.Context, relay string, terms wire.Terms, in *inner) (receipt wire.Receipt, refusal *fault.Error) {
	var spare []byte // the base's memory, for the next body
	if in.isPatch {
		if terms.Tokens == 0 {
			return receipt, errBaseMissing // its size would decide its cost
		}
		if spare = e.takeBase(ctx, relay, in.base.Handle); len(spare) > 0 {
			receipt.Freed = shape.Padded(len(spare) - splice.Overhead)
		}
		// A few bytes on the wire stand for the whole body, which is paid for here.
		if refusal := memory.From(ctx).Cover(int64(len(spare) + len(in.content))); refusal != nil {
			return receipt, refusal
		}
		base, err := in.base.Open(spare)
		if err == nil {
			in.content, err = splice.Rebuild(base, in.content)
		}
		clear(base)
		if err != nil {
			receipt.BaseMissing = true
			return receipt, errBaseMissing
		}
		if len(in.content) > httpx.MaxForwarded {
			return receipt, unreadable(httpx.ErrTooLarge)
		}
	}
	if refusal := checkCost(in, terms.Tokens); refusal != nil {
		return receipt, refusal
	}
	if in.wantsKeep && terms.Keep == shape.Padded(len(in.content)) {
		if size := terms.Keep + splice.Overhead; cap(spare) != size {
			spare = make([]byte, size)
		}
		if e.keepBody(ctx, relay, in.keepAs.Handle, in.keepAs.Seal(spare[:0], in.content)) {
			receipt.Kept = terms.Keep
		}
	}
	return receipt, nil
}

// checkCost refuses a request that is worth more than the relay charged for it.
func checkCost(in *inner, charged int) *fault.Error {
	if charged == 0 || len(in.content) <= charged*wire.BytesPerToken || estimate.Tokens(in.content) <= charged {
		return nil
	}
	return fault.New(fault.Exit, http.StatusBadRequest, "understated", fmt.Sprintf(
		"the request is larger than the %d tokens that were stated to the relay", charged))
}

func (e *Exit) takeBase(ctx context.Context, relay string, handle splice.Handle) []byte {
	sealed, err := e.config.Kept.Take(ctx, relay, handle)
	e.noteKept(err)
	return sealed
}

func (e *Exit) keepBody(ctx context.Context, relay string, handle splice.Handle, sealed []byte) bool {
	share := e.config.SpliceMemory / max(len(e.config.Relays.All()), 1)
	kept, err := e.config.Kept.Put(ctx, relay, handle, sealed, share)
	e.noteKept(err)
	return kept
}

// noteKept logs the first of a run of failures, which cost only speed.
func (e *Exit) noteKept(err error) {
	if failedBefore := e.keptDown.Swap(err != nil); err != nil && !failedBefore {
		e.config.Logger.Warn("the store of kept bodies failed; requests are sent whole", "error", err)
	}
}
