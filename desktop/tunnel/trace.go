package tunnel

import (
	"context"
	"net/http"
	"time"
)

// sampleLen is how much ciphertext a Trace is shown.
const sampleLen = 64

// Trace is told how one request travels. Its functions are optional, and run
// inside RoundTrip or inside a Read or Close of the response's body.
type Trace struct {
	// Sealed runs just before the request leaves, and again if it is sealed
	// anew after a stale key.
	Sealed func(Sealed)
	// Cell runs for each chunk of the response, once it has been read through.
	Cell func(Cell)
}

// Key describes the exit's current key.
type Key struct {
	Suite   string // such as "X-Wing, HKDF-SHA256, AES-256-GCM"
	ID      byte
	Issued  time.Time
	Expires time.Time // when the exit drops it
}

// Sealed describes a request as it leaves.
type Sealed struct {
	Key         Key
	RealBytes   int // head and body, or head and patch
	ReusedBytes int // what splicing saved
	PaddedBytes int
	WireBytes   int
	Ciphertext  []byte      // the first bytes on the wire
	Outer       http.Header // what the relay sees, with the token left out
	KeyTime     time.Duration
	SealTime    time.Duration
}

// Cell is one sealed chunk of a response.
type Cell struct {
	At   time.Time
	Size int // of its plaintext
	Real int // how much of that was not head or filler
}

type traceKey struct{}

// WithTrace returns a context whose requests report to trace.
func WithTrace(ctx context.Context, trace *Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, trace)
}

func traceOf(ctx context.Context) Trace {
	if trace, _ := ctx.Value(traceKey{}).(*Trace); trace != nil {
		return *trace
	}
	return Trace{}
}
