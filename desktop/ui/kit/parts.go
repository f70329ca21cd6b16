package kit

import (
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/core/base/fault"
)

// Lead puts an icon beside the first line of a wrapped text.
func Lead(glyph Glyph, color Color, text fyne.CanvasObject) *Box {
	return Row(7, Column(0, NewIcon(glyph, color)).Pad(0, 1), Grow(text)).Top()
}

var backquoted = regexp.MustCompile("`([^`]+)`")

// Prose returns a message that was also written for the terminal, where
// commands stand in backquotes.
func Prose(message string) *Text {
	return Body(backquoted.ReplaceAllString(message, "“$1”")).Wrap()
}

// Notice returns a message on a wash of colour. Its details may be empty.
func Notice(glyph Glyph, color Color, message, details string) *Box {
	text := Column(2, Prose(message).In(color))
	if details != "" {
		text.Add(Prose(details))
	}
	return Column(0, Lead(glyph, color, text)).Pad(12, 9).On(Tint(color), radius)
}

// Problem shows an error with what to do about it.
func Problem(err error) *Box { return Notice(Alert, Bad, Sentence(err.Error()), fault.Remedy(err)) }

// Sentence turns the text of an error into one.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// Abridge shows enough of a key to tell it from another, and no more.
func Abridge(key string) string {
	const shown, leastHidden = 4, 16
	if len(key) < shown+leastHidden {
		return "••••••••"
	}
	return "••••••••" + key[len(key)-shown:]
}

// Rows returns a card of rows with hairlines between them.
func Rows(rows ...fyne.CanvasObject) *Box {
	card := Column(0).Card()
	for i, row := range rows {
		if i > 0 {
			card.Add(Line())
		}
		card.Add(Column(0, row).Pad(14, 9))
	}
	return card
}

// Fact returns a name and its value, for Rows.
func Fact(name string, value fyne.CanvasObject) *Box {
	return Row(12, Column(0, Body(name).In(Muted)).Width(170), Grow(value)).Top()
}

// Setting returns a name, its explanation if any, and its controls, for Rows.
func Setting(name, explanation string, controls ...fyne.CanvasObject) *Box {
	text := Column(0, Body(name).Cut()).Grow(1)
	if explanation != "" {
		text.Add(Small(explanation).Wrap())
	}
	return Row(12, text).Add(controls...)
}

// Section returns content under a heading and its explanation, if any.
func Section(heading, explanation string, content ...fyne.CanvasObject) *Box {
	top := Column(2, Body(heading).Bold())
	if explanation != "" {
		top.Add(Note(explanation))
	}
	return Column(8, top).Add(content...)
}

// Empty fills a place that has nothing to show yet, and says why.
func Empty(heading, explanation string, actions ...fyne.CanvasObject) *Box {
	text := Column(6, Heading(heading), Note(explanation)).Width(380)
	if len(actions) > 0 {
		text.Add(Row(8, actions...).Pad(0, 8))
	}
	return Column(0, Spring(), Row(0, Spring(), text, Spring()), Spring().Grow(1.3))
}

// NewCopyButton returns a button that copies text, and says that it did.
func NewCopyButton(loop Loop, label string, text func() string) *Button {
	const saysSoFor = 1500 * time.Millisecond
	button := NewButton(label, nil).With(Copy)
	button.OnTapped = func() {
		fyne.CurrentApp().Clipboard().SetContent(text())
		button.Set(label, Tick)
		time.AfterFunc(saysSoFor, func() { loop(func() { button.Set(label, Copy) }) })
	}
	return button
}

// Dialog shows content over the window until one of its buttons, or Escape, is
// pressed. The first button has the focus, so make it the harmless one.
func Dialog(over fyne.Canvas, heading string, content fyne.CanvasObject, buttons ...*Button) {
	const width = 440
	row := Row(8, Spring())
	body := Column(14, Heading(heading), content, row).Pad(18, 16).Width(width)
	popUp := widget.NewModalPopUp(body, over)
	for _, button := range buttons {
		action := button.OnTapped
		button.OnTapped = func() {
			popUp.Hide()
			if action != nil {
				action()
			}
		}
		button.escape = popUp.Hide
		row.Add(button)
	}
	body.Resize(fyne.NewSize(width, body.heightFor(width)))
	popUp.Show()
	over.Focus(buttons[0])
}

// Confirm asks before doing something that cannot be undone.
func Confirm(over fyne.Canvas, question, consequence, verb string, do func()) {
	Dialog(over, question, Note(consequence), NewButton("Cancel", nil), NewButton(verb, do).Primary())
}

// Report shows an error, unless it is nil.
func Report(over fyne.Canvas, heading string, err error) {
	if err != nil {
		Dialog(over, heading, Problem(err), NewButton("Close", nil))
	}
}
