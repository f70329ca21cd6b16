package traces

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tunic/desktop/ui/kit"
)

const (
	listWidth = 284
	// bothFit is the width from which the path picture can be read beside the list.
	bothFit = 1000
)

// split puts the list beside the request or, in a narrow window, shows one at a time.
type split struct {
	*fyne.Container
	list, line, request, bar *kit.Box
	toggle                   *kit.Button
	listShown                bool
	narrowed                 func(bool) // is told at each layout
}

func newSplit(list, request *kit.Box, narrowed func(bool)) *split {
	s := &split{list: list, line: kit.Line(), request: request, narrowed: narrowed}
	s.toggle = kit.NewButton("All requests", func() { s.showList(!s.listShown) }).With(kit.Back).Quiet().Compact()
	s.bar = kit.Column(0, kit.Row(0, s.toggle).Pad(8, 3), kit.Line())
	s.Container = container.New(splitLayout{s}, s.bar, list, s.line, request)
	return s
}

func (s *split) showList(shown bool) {
	if shown == s.listShown {
		return
	}
	if s.listShown = shown; shown {
		s.toggle.Set("The chosen request", kit.Next)
	} else {
		s.toggle.Set("All requests", kit.Back)
	}
	s.Refresh()
}

type splitLayout struct{ *split }

func (splitLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (s splitLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	put := func(box *kit.Box, shown bool, x, y, width, height float32) {
		if box.Hidden = !shown; shown {
			box.Move(fyne.NewPos(x, y))
			box.Resize(fyne.NewSize(width, height))
		}
	}
	wide, top := size.Width >= bothFit || size.Width == 0, s.bar.MinSize().Height
	s.narrowed(!wide)
	put(s.bar, !wide, 0, 0, size.Width, top)
	put(s.line, wide, listWidth, 0, 1, size.Height)
	if wide {
		put(s.list, true, 0, 0, listWidth, size.Height)
		put(s.request, true, listWidth+1, 0, size.Width-listWidth-1, size.Height)
		return
	}
	put(s.list, s.listShown, 0, top, size.Width, size.Height-top)
	put(s.request, !s.listShown, 0, top, size.Width, size.Height-top)
}
