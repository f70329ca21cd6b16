package host

import "golang.org/x/sys/windows"

// Alert shows why the app cannot start, since it has no console to say so on.
func Alert(message string) {
	if text, err := windows.UTF16PtrFromString(message); err == nil {
		title, _ := windows.UTF16PtrFromString("Tunic")
		_, _ = windows.MessageBox(0, text, title, windows.MB_ICONERROR)
	}
}
