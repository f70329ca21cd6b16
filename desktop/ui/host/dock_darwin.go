package host

/*
#cgo CFLAGS: -x objective-c
#cgo LDFLAGS: -framework AppKit
#import <AppKit/AppKit.h>

static void leaveDock(void) { [NSApp setActivationPolicy:NSApplicationActivationPolicyAccessory]; }
*/
import "C"

// LeaveDock takes the app out of the Dock. LSUIElement is not enough, because
// GLFW sets the policy back at launch. Call it on the UI thread once started.
func LeaveDock() { C.leaveDock() }
