//go:build windows || darwin

package host

// TrayPossible reports whether a tray icon can be offered at all.
func TrayPossible() bool { return true }

// TrayShown reports whether tray icons are shown now.
func TrayShown() bool { return true }
