//go:build !darwin || !cgo

package host

// LeaveDock does nothing: only macOS has a Dock.
func LeaveDock() {}

// OnReopen does nothing: elsewhere a second start is a second process, which knocks.
func OnReopen(func()) {}
