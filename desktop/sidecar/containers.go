package sidecar

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// containerHosts are the names under which Docker Desktop and Podman lead a
// container to this computer's loopback.
var containerHosts = []string{"host.docker.internal", "host.containers.internal"}

// ListenForContainers opens a Unix socket for containers that cannot reach this
// computer's loopback. Its folder is meant to be mounted into them. They may
// run as any user, so folder and socket are open to all; on this computer the
// folder around them keeps other users out, and every caller needs the key.
func ListenForContainers(path string) (net.Listener, error) {
	if conn, err := net.Dial("unix", path); err == nil {
		conn.Close()
		return nil, errors.New("another sidecar has the socket for containers")
	}
	dir := filepath.Dir(path)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(filepath.Dir(dir), 0o700), os.Chmod(dir, 0o755)); err != nil {
		return nil, err
	}
	os.Remove(path) // left by a crash
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("opening the socket for containers: %w", err)
	}
	if err := os.Chmod(path, 0o666); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}
