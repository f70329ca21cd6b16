package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Page returns content in a scrolling area, centred and at most maxWidth wide
// (0 for no limit).
func Page(maxWidth float32, content fyne.CanvasObject) *container.Scroll {
	layout := &pageLayout{maxWidth: maxWidth}
	layout.scroll = container.NewVScroll(container.New(layout, content))
	return layout.scroll
}

type pageLayout struct {
	scroll   *container.Scroll
	maxWidth float32
}

func (l *pageLayout) width() float32 {
	if l.maxWidth == 0 {
		return l.scroll.Size().Width
	}
	return min(l.maxWidth, l.scroll.Size().Width)
}

func (l *pageLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects[0].Move(fyne.NewPos(Round((size.Width-l.width())/2), 0))
	objects[0].Resize(fyne.NewSize(l.width(), size.Height))
}

func (l *pageLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, heightFor(objects[0], l.width()))
}

// AtLeast gives a window's content a fixed least size. Fyne would otherwise
// grow the window, for good, whenever a message needed another line.
func AtLeast(size fyne.Size, content fyne.CanvasObject) fyne.CanvasObject {
	return container.New(leastLayout(size), content)
}

type leastLayout fyne.Size

func (leastLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }
func (l leastLayout) MinSize([]fyne.CanvasObject) fyne.Size            { return fyne.Size(l) }

// Reveal scrolls the page that holds o until o can be seen, so that the
// keyboard's focus is never off the screen.
func Reveal(o fyne.CanvasObject) {
	driver := fyne.CurrentApp().Driver()
	shownOn := driver.CanvasForObject(o)
	if shownOn == nil || shownOn.Content() == nil {
		return
	}
	page, _ := pageOf(shownOn.Content(), o)
	if page == nil {
		return
	}
	const margin = 16
	top := driver.AbsolutePositionForObject(o).Y - driver.AbsolutePositionForObject(page).Y
	below := top + o.Size().Height + margin - page.Size().Height
	if move := min(top-margin, max(0, below)); top < 0 || below > margin {
		page.ScrollToOffset(page.Offset.AddXY(0, move))
	}
}

// pageOf finds target under o, and the innermost page around it.
func pageOf(o, target fyne.CanvasObject) (page *container.Scroll, found bool) {
	if o == target {
		return nil, true
	}
	var children []fyne.CanvasObject
	switch o := o.(type) {
	case *Box:
		children = o.children
	case *fyne.Container:
		children = o.Objects
	case *container.Scroll:
		if page, found = pageOf(o.Content, target); found && page == nil {
			page = o
		}
		return page, found
	}
	for _, child := range children {
		if page, found = pageOf(child, target); found {
			break
		}
	}
	return page, found
}
