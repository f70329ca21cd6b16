//go:build !windows && !darwin

package host

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"
)

const busTimeout = 2 * time.Second

// TrayPossible reports whether a tray icon can be offered at all. Without a
// session bus, the tray library panics when the app quits.
func TrayPossible() bool {
	_, err := dbus.SessionBus()
	return err == nil
}

// TrayShown reports whether some panel shows tray icons now. Stock GNOME has
// none, and the tray library does not say so.
func TrayShown() bool {
	bus, err := dbus.SessionBus()
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	defer cancel()
	var owned bool
	err = bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.NameHasOwner", 0, "org.kde.StatusNotifierWatcher").Store(&owned)
	return err == nil && owned
}
