// Package fault is the one error that crosses Tunic's parts: it names the hop
// that failed and the cause, in words that are safe to show and to log.
package fault

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"
)

// Hop is a place on the path of a request.
type Hop string

// The hops.
const (
	Sidecar  Hop = "sidecar"
	Relay    Hop = "relay"
	Exit     Hop = "exit"
	Provider Hop = "provider"
	Gateway  Hop = "gateway"
)

// StatusClientGone marks, in records only, a request whose client left first.
const StatusClientGone = 499

// Error is a refusal or a failure. Its Message never holds a prompt, an answer
// or a token.
type Error struct {
	Hop        Hop
	Status     int    // the HTTP status that the tool gets
	Code       string // stable, in snake_case, for programs and audit lines
	Message    string // the cause, for people
	RetryAfter time.Duration
}

// New returns an Error with no RetryAfter.
func New(hop Hop, status int, code, message string) *Error {
	return &Error{Hop: hop, Status: status, Code: code, Message: message}
}

func (e *Error) Error() string { return "tunic " + string(e.Hop) + ": " + e.Message }

// RetrySeconds is RetryAfter as the header wants it: whole seconds, rounded
// up, and at least one on a 429. Zero means no header.
func (e *Error) RetrySeconds() int {
	seconds := int((e.RetryAfter + time.Second - 1) / time.Second)
	if e.Status == http.StatusTooManyRequests {
		return max(seconds, 1)
	}
	return seconds
}

// From returns the Error inside err, or else describes err as a failure to
// talk to hop. The text of a foreign error is left out, because it can quote
// what a peer sent or name an operator's internal address.
func From(err error, hop Hop) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return New(hop, StatusClientGone, "cancelled", "the request was cancelled")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return New(hop, http.StatusBadGateway, "unreachable", "cannot connect to the "+string(hop))
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return New(hop, http.StatusGatewayTimeout, "timeout", "the "+string(hop)+" did not answer in time")
	}
	return New(hop, http.StatusBadGateway, "connection_broken", "the connection to the "+string(hop)+" broke")
}
