//go:build !windows

package host

// Alert does nothing: standard error reaches the terminal or the system's log.
func Alert(string) {}
