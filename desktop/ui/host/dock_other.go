//go:build !darwin || !cgo

package host

// LeaveDock does nothing: only macOS has a Dock.
func LeaveDock() {}
