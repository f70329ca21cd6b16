// Command tunic-desktop is the tray app: the sidecar, with a window that shows
// what happened to each request.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"tunic/assets"
	"tunic/core/base/fault"
	"tunic/core/base/memory"
	"tunic/core/base/version"
	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/ipc"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/desktop/ui"
	"tunic/desktop/ui/host"
	"tunic/desktop/ui/kit"
)

const usage = `Usage: tunic-desktop [--demo] [--hidden] [--version]

Runs the Tunic sidecar with a tray icon and a window.

  --demo     run a stand-in model, an exit and a relay here too; gives no privacy
  --hidden   start in the tray, with no window
  --version  print the version
`

// panelTimeout is how long a start at login waits for the panel to come up.
const panelTimeout = 10 * time.Second

// gcPercent keeps the app small. Its heap is mostly fonts and traces, which are
// cheap to scan, and Go would by default keep as much again spare.
const gcPercent = 30

func main() {
	keychain.ServeChild()
	memory.LimitHeap()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage) }
	inDemo, hidden, showVersion := flag.Bool("demo", false, ""), flag.Bool("hidden", false, ""), flag.Bool("version", false, "")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		flag.Usage()
		os.Exit(2)
	case *showVersion:
		fmt.Println("tunic-desktop", version.Number)
		return
	}
	if err := run(*inDemo, *hidden); err != nil {
		message := strings.TrimSpace("tunic-desktop: " + err.Error() + "\n" + fault.Remedy(err))
		fmt.Fprintln(os.Stderr, message)
		host.Alert(message)
		os.Exit(1)
	}
}

func run(inDemo, hidden bool) error {
	store, err := profile.Default()
	if err != nil {
		return err
	}
	instance, err := host.Claim(store.Dir)
	if errors.Is(err, host.ErrRunning) {
		fmt.Fprintln(os.Stderr, "Tunic is already running.")
		if hidden {
			return nil
		}
		return host.Knock(store.Dir)
	} else if err != nil {
		return err
	}
	defer instance.Close()
	if err := checkDisplay(); err != nil {
		return fault.WithRemedy(err, "Run `tunic serve` for the same sidecar without a window, or `tunic demo` for the demo.")
	}

	var demoOptions demo.Options
	demoOptions.Mock.Pace = demo.Pace
	controller := control.New(control.Options{Store: store, Demo: inDemo, OpenDemo: demoOptions.Open})
	defer controller.Close()
	defer ipc.Serve(controller, "tray app")()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { _ = controller.Start(ctx) }() // the window shows what went wrong

	app.SetMetadata(fyne.AppMetadata{ID: host.AppID, Name: "Tunic", Version: version.Number, Icon: fyne.NewStaticResource("tunic.png", assets.AppIcon)})
	desktop := app.NewWithID(host.AppID)
	desktop.Settings().SetTheme(kit.Theme{})
	options := ui.Options{Fyne: desktop, Control: controller, Loop: fyne.Do, TrayShown: host.TrayShown}
	if tray, ok := desktop.(ui.Tray); ok && host.TrayPossible() {
		options.Tray = tray
	}
	tunic := ui.New(options)
	show := func() { fyne.Do(tunic.Show) }
	onTrayClick(show)
	desktop.Lifecycle().SetOnStarted(func() {
		host.LeaveDock()
		host.OnReopen(show)
		go tunic.Watch(ctx)
		go instance.Answer(ctx, show)
		go func() {
			if !hidden || !trayAppears() {
				show()
			}
		}()
	})
	desktop.Run()
	return nil
}

func trayAppears() bool {
	for deadline := time.Now().Add(panelTimeout); !host.TrayShown(); time.Sleep(250 * time.Millisecond) {
		if !host.TrayPossible() || time.Now().After(deadline) {
			return false
		}
	}
	return true
}
