package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// Entry is a text field that leaves Tab and the window's shortcuts working.
type Entry struct{ widget.Entry }

// NewEntry returns a field of one line.
func NewEntry(placeholder string) *Entry {
	e := &Entry{}
	e.PlaceHolder, e.Scroll = placeholder, fyne.ScrollHorizontalOnly
	e.ExtendBaseWidget(e)
	return e
}

// NewSecretEntry returns a field that covers what is typed.
func NewSecretEntry(placeholder string) *Entry {
	e := NewEntry(placeholder)
	e.Password = true
	return e
}

// NewTextArea returns a field of several lines.
func NewTextArea(placeholder string) *Entry {
	e := NewEntry(placeholder)
	e.MultiLine, e.Wrapping = true, fyne.TextWrapWord
	return e
}

// AcceptsTab implements fyne.Tabbable.
func (*Entry) AcceptsTab() bool { return false }

// FocusGained implements fyne.Focusable.
func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	Reveal(e)
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	e.Entry.TypedShortcut(shortcut)
	PassShortcut(e, shortcut)
}

// PassShortcut hands one of the window's own shortcuts on to it. Fyne gives
// them only to the focused widget, if that takes any shortcuts at all.
func PassShortcut(from fyne.CanvasObject, shortcut fyne.Shortcut) {
	window, ok := fyne.CurrentApp().Driver().CanvasForObject(from).(fyne.Shortcutable)
	if _, custom := shortcut.(*desktop.CustomShortcut); ok && custom {
		window.TypedShortcut(shortcut)
	}
}
