package kit

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Text is a label. It is one line at its natural width, unless Wrap or Cut.
type Text struct {
	widget.BaseWidget
	Text  string
	Color Color

	size      float32
	style     fyne.TextStyle
	wrap, cut bool
}

// Body returns ordinary text.
func Body(text string) *Text {
	t := &Text{Text: text, Color: Ink, size: BodySize}
	t.ExtendBaseWidget(t)
	return t
}

// Small returns secondary text.
func Small(text string) *Text { return Body(text).sized(SmallSize).In(Muted) }

// Note returns a paragraph of explanation.
func Note(text string) *Text { return Body(text).In(Muted).Wrap() }

// Code returns monospaced text.
func Code(text string) *Text {
	t := Body(text).sized(SmallSize)
	t.style.Monospace = true
	return t
}

// Heading returns the name of a section.
func Heading(text string) *Text { return Body(text).sized(HeadingSize).Bold() }

// Title returns the name of a page.
func Title(text string) *Text { return Body(text).sized(TitleSize).Bold() }

func (t *Text) sized(size float32) *Text { t.size = size; return t }

// In sets the colour.
func (t *Text) In(color Color) *Text { t.Color = color; return t }

// Bold sets the weight.
func (t *Text) Bold() *Text { t.style.Bold = true; return t }

// Wrap lets the text take as many lines as its width calls for.
func (t *Text) Wrap() *Text { t.wrap = true; return t }

// Cut lets the text end in an ellipsis where it has no room.
func (t *Text) Cut() *Text { t.cut = true; return t }

// Set changes the text and its colour.
func (t *Text) Set(text string, color Color) {
	if t.Text != text || t.Color != color {
		t.Text, t.Color = text, color
		t.Refresh()
	}
}

// SetText changes the text.
func (t *Text) SetText(text string) { t.Set(text, t.Color) }

func (t *Text) face() *Face { return FaceOf(t.size, t.style) }

func (t *Text) lines(width float32) []string {
	switch {
	case t.cut:
		return []string{t.face().Cut(t.Text, width)}
	case !t.wrap || width <= 0:
		return []string{t.Text}
	}
	var lines []string
	for rest := t.Text; rest != ""; {
		n := t.face().Break(rest, width)
		lines, rest = append(lines, rest[:n]), rest[n:]
	}
	return lines
}

func (t *Text) heightFor(width float32) float32 {
	if !t.wrap {
		return t.face().LineHeight()
	}
	return float32(len(t.lines(width))) * t.face().LineHeight()
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	minSize := func() fyne.Size {
		if t.wrap || t.cut {
			return fyne.NewSize(2*t.size, t.heightFor(t.Size().Width))
		}
		return fyne.NewSize(float32(math.Ceil(float64(t.face().Width(t.Text)))), t.face().LineHeight())
	}
	return NewDrawing(t, minSize, func(d *Drawing, size fyne.Size) {
		for i, line := range t.lines(size.Width) {
			d.Text(t.face(), line, t.Color, 0, float32(i)*t.face().LineHeight())
		}
	})
}
