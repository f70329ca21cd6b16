package textview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"tunic/desktop/ui/kit"
)

// sheet is what the view scrolls over. It takes the pointer and the keyboard.
type sheet struct {
	widget.BaseWidget
	view    *View
	focused bool
}

func (s *sheet) CreateRenderer() fyne.WidgetRenderer {
	return kit.NewDrawing(s, func() fyne.Size { return fyne.NewSize(0, s.view.height()) }, s.view.paint)
}

func (s *sheet) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(s) }

func (s *sheet) placeAt(point fyne.Position) Place {
	if point.X < s.view.columnWidth() {
		return s.view.placeAt(0, point)
	}
	return s.view.placeAt(1, point)
}

func (s *sheet) mark(selected selection) {
	s.view.selection = selected
	s.Refresh()
}

func (s *sheet) choose(selected selection) {
	s.mark(selected)
	s.view.OnSelected()
}

func (*sheet) Cursor() desktop.Cursor { return desktop.TextCursor }

func (s *sheet) MouseDown(event *desktop.MouseEvent) {
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	s.canvas().Focus(s)
	if event.Modifier&fyne.KeyModifierShift != 0 {
		s.extend(event.Position)
		return
	}
	at := s.placeAt(event.Position)
	s.mark(selection{at, at})
}

// MouseUp makes a click on a highlight select it.
func (s *sheet) MouseUp(*desktop.MouseEvent) {
	selected := s.view.selection
	if found, ok := s.view.highlightAt(selected.head); ok && selected.anchor == selected.head {
		selected = found
	}
	s.choose(selected)
}

func (s *sheet) extend(to fyne.Position) {
	anchor := s.view.selection.anchor
	s.mark(selection{anchor, s.view.placeAt(anchor.Side, to)})
}

func (s *sheet) Dragged(event *fyne.DragEvent) {
	v := s.view
	v.home = nil
	// The event's own position is stale once the drag has scrolled the sheet.
	inView := event.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(v))
	beyond := min(0, inView.Y) + max(0, inView.Y-v.Size().Height)
	v.scrollTo(v.scroll.Offset.Y + beyond)
	s.extend(inView.Add(v.scroll.Offset))
}

func (s *sheet) DragEnd() { s.view.OnSelected() }

func (s *sheet) DoubleTapped(event *fyne.PointEvent) {
	s.choose(s.view.wordAt(s.placeAt(event.Position)))
}

func (s *sheet) TappedSecondary(event *fyne.PointEvent) {
	side := s.placeAt(event.Position).Side
	copyItem := fyne.NewMenuItem("Copy", s.copy)
	copyItem.Disabled = s.view.Selected() == ""
	selectAll := fyne.NewMenuItem("Select all", func() { s.choose(everything(side)) })
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", copyItem, selectAll), s.canvas(), event.AbsolutePosition)
}

func (s *sheet) copy() {
	if text := s.view.Selected(); text != "" {
		fyne.CurrentApp().Clipboard().SetContent(text)
	}
}

func (s *sheet) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		s.copy()
	case *fyne.ShortcutSelectAll:
		s.choose(everything(s.view.selection.anchor.Side))
	default:
		kit.PassShortcut(s, shortcut)
	}
}

func (s *sheet) TypedKey(event *fyne.KeyEvent) {
	v, line := s.view, face().LineHeight()
	at, page := v.scroll.Offset.Y, v.Size().Height-line
	v.home = nil
	switch event.Name {
	case fyne.KeyUp:
		v.scrollTo(at - line)
	case fyne.KeyDown:
		v.scrollTo(at + line)
	case fyne.KeyPageUp:
		v.scrollTo(at - page)
	case fyne.KeyPageDown, fyne.KeySpace:
		v.scrollTo(at + page)
	case fyne.KeyHome:
		v.scrollTo(0)
	case fyne.KeyEnd:
		v.scrollTo(v.lastOffset())
	case fyne.KeyLeft:
		s.choose(selection{})
	case fyne.KeyRight:
		s.choose(selection{Place{Side: 1}, Place{Side: 1}})
	}
}

func (*sheet) TypedRune(rune) {}
func (s *sheet) FocusGained() { s.focused = true; s.Refresh(); s.view.OnTouched() }
func (s *sheet) FocusLost()   { s.focused = false; s.Refresh() }
