package setup

import (
	"fyne.io/fyne/v2"

	"tunic/desktop/ui/kit"
)

// twoColumnsFit is the width from which a tool's set-up can be read in half of it.
const twoColumnsFit = 1000

// columns lays out a page whose two parts stand side by side if there is room.
type columns struct {
	page, left, right *kit.Box
	stacked           bool
}

func (c *columns) arrange() {
	if c.stacked {
		c.page.Set(c.left.Grow(0), c.right.Grow(0))
	} else {
		c.page.Set(kit.Row(28, c.left.Grow(1), c.right.Grow(1.25)).Top())
	}
}

func (c *columns) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if stacked := size.Width < twoColumnsFit; stacked != c.stacked {
		c.stacked = stacked
		c.arrange()
	}
	objects[0].Resize(size)
}

func (*columns) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }
