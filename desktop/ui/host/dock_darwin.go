package host

/*
#cgo CFLAGS: -x objective-c
#cgo LDFLAGS: -framework AppKit
#import <AppKit/AppKit.h>
#include <objc/runtime.h>
#include <unistd.h>

static void leaveDock(void) { [NSApp setActivationPolicy:NSApplicationActivationPolicyAccessory]; }

static int reopenPipe;

static void reopened(id self, SEL command, id event, id reply) { (void)write(reopenPipe, "r", 1); }

static void watchReopen(int descriptor) {
	SEL handler = sel_registerName("tunicReopened:reply:");
	reopenPipe = descriptor;
	class_addMethod([NSApp class], handler, (IMP)reopened, "v@:@@");
	[[NSAppleEventManager sharedAppleEventManager] setEventHandler:NSApp andSelector:handler
		forEventClass:kCoreEventClass andEventID:kAEReopenApplication];
}
*/
import "C"

import (
	"os"
	"runtime"
)

// LeaveDock takes the app out of the Dock. LSUIElement is not enough, because
// GLFW sets the policy back at launch. Call it on the UI thread once started.
func LeaveDock() { C.leaveDock() }

// OnReopen calls show when the running app is opened again, for which macOS
// starts no second process. Call it on the UI thread once started.
func OnReopen(show func()) {
	events, sender, err := os.Pipe()
	if err != nil {
		return // the menu bar still opens the window
	}
	C.watchReopen(C.int(sender.Fd()))
	go func() {
		defer runtime.KeepAlive(sender)
		for event := make([]byte, 1); ; show() {
			if _, err := events.Read(event); err != nil {
				return
			}
		}
	}()
}
