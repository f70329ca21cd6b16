// Package uitest drives screens under Fyne's test driver, the way a user does:
// by the words on the screen.
package uitest

import (
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"tunic/desktop/ui/kit"
)

const patience = 60 * time.Second

// Desk is a test app. The test's goroutine is its UI goroutine.
type Desk struct {
	App    fyne.App
	Window fyne.Window // the one that the other methods look at

	t     testing.TB
	queue chan func()
	ended chan struct{}
}

// New starts a test app in the light theme.
func New(t testing.TB) *Desk {
	d := &Desk{App: test.NewApp(), t: t, queue: make(chan func(), 1024), ended: make(chan struct{})}
	d.SetTheme(theme.VariantLight)
	t.Cleanup(func() { close(d.ended) })
	return d
}

// SetTheme switches between light and dark.
func (d *Desk) SetTheme(variant fyne.ThemeVariant) {
	d.App.Settings().SetTheme(fixedTheme{variant: variant})
}

// fixedTheme ignores the system's choice of light or dark.
type fixedTheme struct {
	kit.Theme
	variant fyne.ThemeVariant
}

func (t fixedTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return t.Theme.Color(name, t.variant)
}

// Show opens a window around content.
func (d *Desk) Show(content fyne.CanvasObject, width, height float32) {
	d.Window = d.App.NewWindow("")
	d.Window.SetPadded(false)
	d.Window.SetContent(content)
	d.Window.Resize(fyne.NewSize(width, height))
}

// Do is a kit.Loop. What it is given runs during Await.
func (d *Desk) Do(f func()) {
	select {
	case d.queue <- f:
	case <-d.ended:
	}
}

// Await runs the UI until done reports true.
func (d *Desk) Await(what string, done func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !done(); {
		select {
		case f := <-d.queue:
			f()
		case <-time.After(10 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("waited in vain for %s; the screen says:\n%s", what, d.Words())
		}
	}
}

// See waits until each phrase is on the screen.
func (d *Desk) See(phrases ...string) {
	d.t.Helper()
	for _, phrase := range phrases {
		d.Await("the words "+phrase, func() bool { return d.Shows(phrase) })
	}
}

// Shows reports whether a phrase is on the screen, wrapped or not.
func (d *Desk) Shows(phrase string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	return strings.Contains(squeeze(d.Words()), squeeze(phrase))
}

// Words returns all the text that is drawn.
func (d *Desk) Words() string {
	var words []string
	for _, text := range All[*canvas.Text](d) {
		words = append(words, text.Text)
	}
	return strings.Join(words, "\n")
}

// Press waits for an enabled button with the label, and taps the first.
func (d *Desk) Press(label string) {
	d.t.Helper()
	d.Await("the button "+label, func() bool { return len(d.Buttons(label)) > 0 })
	test.Tap(d.Buttons(label)[0])
}

// Buttons returns the enabled buttons that have a label, or that go on from
// one that ends in "(".
func (d *Desk) Buttons(label string) (found []*kit.Button) {
	for _, button := range All[*kit.Button](d) {
		matches := button.Label == label || strings.HasSuffix(label, "(") && strings.HasPrefix(button.Label, label)
		if matches && !button.Disabled() {
			found = append(found, button)
		}
	}
	return found
}

// Tap clicks on the first line of text that is exactly this.
func (d *Desk) Tap(line string) {
	d.t.Helper()
	for _, text := range All[*canvas.Text](d) {
		if text.Text == line {
			test.TapCanvas(d.Window.Canvas(), d.App.Driver().AbsolutePositionForObject(text).AddXY(2, 2))
			return
		}
	}
	d.t.Fatalf("there is no line %q; the screen says:\n%s", line, d.Words())
}

// Key presses a key.
func (d *Desk) Key(name fyne.KeyName) {
	if focused := d.Window.Canvas().Focused(); focused != nil {
		focused.TypedKey(&fyne.KeyEvent{Name: name})
	} else {
		d.Window.Canvas().OnTypedKey()(&fyne.KeyEvent{Name: name})
	}
}

// Type types text.
func (d *Desk) Type(text string) { test.Type(d.Window.Canvas().Focused(), text) }

// Shortcut presses a key with Ctrl, which goes where the real driver sends it.
func (d *Desk) Shortcut(name fyne.KeyName) {
	target, ok := d.Window.Canvas().Focused().(fyne.Shortcutable)
	if !ok {
		target = d.Window.Canvas().(fyne.Shortcutable)
	}
	target.TypedShortcut(&desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault})
}

// Field returns the text field whose placeholder starts with a phrase.
func (d *Desk) Field(placeholder string) *kit.Entry {
	d.t.Helper()
	for _, entry := range All[*kit.Entry](d) {
		if strings.HasPrefix(entry.PlaceHolder, placeholder) {
			return entry
		}
	}
	d.t.Fatalf("there is no field %q; the screen says:\n%s", placeholder, d.Words())
	return nil
}

// All returns the visible objects of one type, those of a dialog first.
func All[T fyne.CanvasObject](d *Desk) (found []T) {
	var visit func(fyne.CanvasObject)
	visit = func(o fyne.CanvasObject) {
		if o == nil || !o.Visible() {
			return
		}
		if match, ok := o.(T); ok {
			found = append(found, match)
		}
		var children []fyne.CanvasObject
		switch o := o.(type) {
		case *fyne.Container:
			children = o.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(o).Objects()
		}
		for _, child := range children {
			visit(child)
		}
	}
	if d.Window != nil {
		visit(d.Window.Canvas().Overlays().Top())
		visit(d.Window.Content())
	}
	return found
}

// Shoot saves the screen in both themes, if TUNIC_SHOTS names a folder.
func (d *Desk) Shoot(name string) {
	d.t.Helper()
	dir := os.Getenv("TUNIC_SHOTS")
	if dir == "" {
		return
	}
	for _, look := range []struct {
		name    string
		variant fyne.ThemeVariant
	}{{"dark", theme.VariantDark}, {"light", theme.VariantLight}} {
		d.SetTheme(look.variant)
		file, err := os.Create(filepath.Join(dir, name+"-"+look.name+".png"))
		if err != nil {
			d.t.Fatal(err)
		}
		if err := png.Encode(file, d.Window.Canvas().Capture()); err != nil {
			d.t.Fatal(err)
		}
		file.Close()
	}
}
