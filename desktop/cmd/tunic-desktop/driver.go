//go:build !ci

package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"fyne.io/systray"
	"github.com/go-gl/glfw/v3.3/glfw"
)

// onTrayClick stands in for Fyne's SetSystemTrayWindow, which shows the window
// from the wrong thread and crashes. A Mac's menu bar opens the menu instead.
func onTrayClick(show func()) {
	if runtime.GOOS != "darwin" {
		systray.SetOnTapped(show)
	}
}

// checkDisplay opens a window that is never shown, because Fyne panics or
// exits where it cannot. Every Mac can.
func checkDisplay() (err error) {
	if runtime.GOOS == "darwin" {
		return nil
	}
	log.SetOutput(io.Discard) // GLFW logs the failure, and then panics at the next call
	defer log.SetOutput(os.Stderr)
	defer func() {
		if recover() != nil {
			err = errors.New("there is no display to open a window on")
		}
	}()
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("there is no display to open a window on: %w", err)
	}
	// GLFW stays up for Fyne. Terminate would unload XInput, whose thread may still be running.
	glfw.WindowHint(glfw.Visible, glfw.False)
	defer glfw.DefaultWindowHints()
	window, err := glfw.CreateWindow(1, 1, "", nil, nil)
	if window == nil {
		return errors.Join(errors.New("this display has no OpenGL, which the window needs"), err)
	}
	window.Destroy()
	return nil
}
