package keychain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// On Linux each call runs in a child process. go-keyring shares its D-Bus
// connection with the tray, so that each reads the other's signals, and only
// ending a process ends a wait for an unlock prompt.

// childName is the argv[0] that turns this program into such a child.
const childName = "tunic-keychain"

// servesChild keeps a program that forgot ServeChild from starting itself over and over.
var servesChild bool

// ServeChild must come first in the main or TestMain of a program that uses the
// keychain. In a child it makes the call and exits; otherwise it returns.
func ServeChild() {
	if len(os.Args) != 1 || os.Args[0] != childName {
		servesChild = true
		return
	}
	// A parent that was killed cannot end this process.
	time.AfterFunc(2*Timeout, func() { os.Exit(1) })
	var r request
	if json.NewDecoder(os.Stdin).Decode(&r) != nil {
		os.Exit(1)
	}
	answer := reply{Result: unavailable, Detail: "no session bus"}
	// Left alone, go-keyring would launch a bus that outlives this process.
	if _, err := dbus.SessionBusPrivateNoAutoStartup(); err == nil {
		answer = perform(r)
	}
	if json.NewEncoder(os.Stdout).Encode(answer) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func call(ctx context.Context, r request) (answer reply, err error) {
	if !servesChild {
		return answer, errors.New("main has not called keychain.ServeChild")
	}
	input, err := json.Marshal(r)
	if err != nil {
		return answer, err
	}
	// This name holds even after an upgrade has replaced the program's file.
	child := exec.CommandContext(ctx, "/proc/self/exe")
	child.Args, child.Stdin = []string{childName}, bytes.NewReader(input)
	output, err := child.Output()
	if err != nil {
		return answer, err
	}
	return answer, json.Unmarshal(output, &answer)
}

// missing reports whether err says that no Secret Service is on the bus.
func missing(err error) bool {
	failure, _ := errors.AsType[dbus.Error](err)
	return failure.Name == "org.freedesktop.DBus.Error.ServiceUnknown" ||
		strings.HasPrefix(failure.Name, "org.freedesktop.DBus.Error.Spawn.")
}
