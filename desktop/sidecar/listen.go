package sidecar

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
)

// ErrCannotListen reports a port that is taken or not allowed.
var ErrCannotListen = errors.New("cannot listen")

// Listen opens a loopback address, and refuses any other.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil || !invite.Loopback(host) {
		return nil, fault.WithRemedy(fmt.Errorf("%q is not a loopback address with a port", address),
			"The sidecar serves this computer only: use an address such as 127.0.0.1:8788. To serve a team, run `tunicd gateway`.")
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fault.WithRemedy(fmt.Errorf("%w on %s: %w", ErrCannotListen, address, op.Err),
			"Close the program that has the port (`tunic status` shows whether it is Tunic), or choose another port.")
	}
	return listener, err
}
