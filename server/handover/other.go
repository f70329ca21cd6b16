//go:build !unix

package handover

import (
	"errors"
	"net"
	"os"
)

// Signals is empty: this system cannot pass listeners on.
var Signals []os.Signal

func inherit() []*net.TCPListener { return nil }

// Supervised reports whether systemd holds the ports open, which here it never does.
func Supervised() bool { return false }

// Ready has nobody to tell.
func Ready([]*net.TCPListener) error { return nil }

// Start fails.
func Start([]*net.TCPListener) (pid int, err error) { return 0, errors.ErrUnsupported }
