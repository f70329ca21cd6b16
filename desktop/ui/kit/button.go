package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// look is a button's colours.
type look struct{ text, fill, hover, border Color }

var (
	plainLook    = look{Ink, Surface, Well, Edge}
	primaryLook  = look{Surface, Ink, Accent, ""}
	quietLook    = look{Muted, "", theme.ColorNameHover, ""}
	cardLook     = look{Ink, Surface, Well, Rule}
	disabledLook = look{theme.ColorNameDisabled, Well, Well, ""}
)

// Button is anything that can be pressed, by pointer, Space or Enter.
type Button struct {
	widget.BaseWidget
	Label    string
	OnTapped func()

	escape                     func() // in a dialog
	glyph                      Glyph
	look                       look
	frame                      *Box
	custom                     bool // frame's children are the caller's
	hovered, focused, disabled bool
	notByEnter                 bool
}

// NewButton returns an ordinary button.
func NewButton(label string, tapped func()) *Button {
	b := &Button{Label: label, OnTapped: tapped, look: plainLook, frame: Row(6).Pad(12, 6).On("", radius)}
	b.ExtendBaseWidget(b)
	return b
}

// NewCardButton returns a whole card that can be pressed. The label is not shown.
func NewCardButton(label string, content *Box, tapped func()) *Button {
	b := NewButton(label, tapped)
	b.look, b.frame, b.custom = cardLook, content.Card(), true
	return b
}

// Primary marks the button as the page's main action.
func (b *Button) Primary() *Button { b.look = primaryLook; return b }

// Quiet takes the button's frame away until it is pointed at.
func (b *Button) Quiet() *Button { b.look = quietLook; b.frame.Pad(8, 6); return b }

// Compact fits the button into a line of text.
func (b *Button) Compact() *Button { b.frame.Pad(8, 2); return b }

// NotByEnter keeps Enter, which people press from habit, from pressing the button.
func (b *Button) NotByEnter() *Button { b.notByEnter = true; return b }

// OnEscape sets what Escape does while the button has the focus.
func (b *Button) OnEscape(do func()) *Button { b.escape = do; return b }

// With puts a glyph before the label.
func (b *Button) With(glyph Glyph) *Button { b.glyph = glyph; return b }

// Set changes the label and the glyph.
func (b *Button) Set(label string, glyph Glyph) {
	if b.Label != label || b.glyph != glyph {
		b.Label, b.glyph = label, glyph
		b.Refresh()
	}
}

// Enable implements fyne.Disableable.
func (b *Button) Enable() { b.change(&b.disabled, false) }

// Disable implements fyne.Disableable.
func (b *Button) Disable() { b.change(&b.disabled, true) }

// SetEnabled enables or disables the button.
func (b *Button) SetEnabled(enabled bool) { b.change(&b.disabled, !enabled) }

// Disabled implements fyne.Disableable.
func (b *Button) Disabled() bool { return b.disabled }

func (b *Button) change(flag *bool, to bool) {
	if *flag != to {
		*flag = to
		b.Refresh()
	}
}

// Tapped implements fyne.Tappable.
func (b *Button) Tapped(*fyne.PointEvent) {
	if !b.disabled && b.OnTapped != nil {
		b.OnTapped()
	}
}

// TypedKey implements fyne.Focusable.
func (b *Button) TypedKey(event *fyne.KeyEvent) {
	switch event.Name {
	case fyne.KeySpace:
		b.Tapped(nil)
	case fyne.KeyReturn, fyne.KeyEnter:
		if !b.notByEnter {
			b.Tapped(nil)
		}
	case fyne.KeyEscape:
		if b.escape != nil {
			b.escape()
		}
	}
}

// TypedRune implements fyne.Focusable.
func (*Button) TypedRune(rune) {}

// FocusGained implements fyne.Focusable.
func (b *Button) FocusGained() { b.change(&b.focused, true); Reveal(b) }

// FocusLost implements fyne.Focusable.
func (b *Button) FocusLost() { b.change(&b.focused, false) }

// MouseIn implements desktop.Hoverable.
func (b *Button) MouseIn(*desktop.MouseEvent) { b.change(&b.hovered, true) }

// MouseOut implements desktop.Hoverable.
func (b *Button) MouseOut() { b.change(&b.hovered, false) }

// MouseMoved implements desktop.Hoverable.
func (*Button) MouseMoved(*desktop.MouseEvent) {}

func (b *Button) heightFor(width float32) float32 {
	b.MinSize() // the renderer fills the frame
	return b.frame.heightFor(width)
}

// CreateRenderer implements fyne.Widget.
func (b *Button) CreateRenderer() fyne.WidgetRenderer {
	r := &buttonRenderer{WidgetRenderer: widget.NewSimpleRenderer(b.frame), button: b, icon: NewIcon("", ""), text: Body("")}
	r.Refresh()
	return r
}

type buttonRenderer struct {
	fyne.WidgetRenderer
	button *Button
	icon   *Icon
	text   *Text
}

func (r *buttonRenderer) Refresh() {
	b, look := r.button, r.button.look
	if b.disabled {
		look = disabledLook
	}
	b.frame.fill, b.frame.border = look.fill, look.border
	if b.hovered || b.focused && look == primaryLook {
		b.frame.fill = look.hover
	}
	if b.focused {
		b.frame.border = Accent
	}
	if !b.custom {
		r.icon.glyph, r.icon.color, r.icon.Hidden = b.glyph, look.text, b.glyph == ""
		r.text.Text, r.text.Color, r.text.Hidden = b.Label, look.text, b.Label == ""
		b.frame.children = []fyne.CanvasObject{r.icon, r.text}
	}
	b.frame.Refresh()
}
