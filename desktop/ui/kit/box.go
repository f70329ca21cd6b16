package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

const (
	radius     = 6
	cardRadius = 9
)

// Box lays its children out in a row or a column, on an optional background.
// A column's children fill its width. A row's are centred in its height.
type Box struct {
	widget.BaseWidget
	children []fyne.CanvasObject

	horizontal, stretch, top bool
	gap, padX, padY          float32
	fill, border             Color
	corner                   float32
	grow                     float32 // its share of the parent's spare room
	width                    float32 // if fixed
}

// Column returns children one above the other.
func Column(gap float32, children ...fyne.CanvasObject) *Box {
	b := &Box{gap: gap, children: children}
	b.ExtendBaseWidget(b)
	return b
}

// Row returns children side by side.
func Row(gap float32, children ...fyne.CanvasObject) *Box {
	b := Column(gap, children...)
	b.horizontal = true
	return b
}

// Grow gives child all of a box and that box an equal share of the spare room.
func Grow(child fyne.CanvasObject) *Box { return Fill(child).Grow(1) }

// Fill returns a box that child fills.
func Fill(child fyne.CanvasObject) *Box { return Column(0, child).Stretch() }

// Spring returns empty space that pushes its neighbours apart.
func Spring() *Box { return Column(0).Grow(1) }

// Line returns a hairline, for a column or a stretched row.
func Line() *Box { return Column(0).Pad(0.5, 0.5).On(Rule, 0) }

// Chip returns a short word on a wash of its colour.
func Chip(text string, color Color) *Box {
	return Row(0, Small(text).In(color)).Pad(7, 1).On(Tint(color), radius)
}

// Pad leaves room inside the box's edges.
func (b *Box) Pad(x, y float32) *Box { b.padX, b.padY = x, y; return b }

// On gives the box a background.
func (b *Box) On(fill Color, corner float32) *Box { b.fill, b.corner = fill, corner; return b }

// Card raises the box from the page.
func (b *Box) Card() *Box { b.border = Rule; return b.On(Surface, cardRadius) }

// Grow gives the box a share of its parent's spare room. In a row, that share
// is all of its width.
func (b *Box) Grow(share float32) *Box { b.grow = share; return b }

// Width fixes the box's width in a row.
func (b *Box) Width(width float32) *Box { b.width = width; return b }

// Stretch makes the children fill the box's height.
func (b *Box) Stretch() *Box { b.stretch = true; return b }

// Top aligns a row's children at the top.
func (b *Box) Top() *Box { b.top = true; return b }

// Add appends children to a box that is being built.
func (b *Box) Add(children ...fyne.CanvasObject) *Box {
	b.children = append(b.children, children...)
	return b
}

// Set replaces the children.
func (b *Box) Set(children ...fyne.CanvasObject) {
	b.children = children
	b.Refresh()
}

func (b *Box) visible() []fyne.CanvasObject {
	shown := make([]fyne.CanvasObject, 0, len(b.children))
	for _, child := range b.children {
		// An empty box is a slot that waits for content, and takes no gap.
		box, isBox := child.(*Box)
		if child.Visible() && (!isBox || len(box.children) > 0 || box.grow+box.width+box.padY > 0) {
			shown = append(shown, child)
		}
	}
	return shown
}

func growOf(o fyne.CanvasObject) float32 {
	if box, ok := o.(*Box); ok {
		return box.grow
	}
	return 0
}

func heightFor(o fyne.CanvasObject, width float32) float32 {
	if wraps, ok := o.(interface{ heightFor(float32) float32 }); ok {
		return wraps.heightFor(width)
	}
	return o.MinSize().Height
}

// divide shares a length out: to each child what it needs, and the rest to
// those that grow.
func (b *Box) divide(children []fyne.CanvasObject, total float32, needs func(fyne.CanvasObject) float32) []float32 {
	lengths := make([]float32, len(children))
	spare := total - b.gap*float32(len(children)-1)
	var shares float32
	for i, child := range children {
		if shares += growOf(child); growOf(child) == 0 {
			lengths[i] = needs(child)
			spare -= lengths[i]
		}
	}
	for i, child := range children {
		if share := growOf(child); share > 0 {
			lengths[i] = Round(max(0, spare) * share / shares)
			spare, shares = spare-lengths[i], shares-share
		}
	}
	return lengths
}

func (b *Box) widths(children []fyne.CanvasObject, width float32) []float32 {
	return b.divide(children, width, func(o fyne.CanvasObject) float32 { return o.MinSize().Width })
}

func (b *Box) heightFor(width float32) (height float32) {
	children, inner := b.visible(), width-2*b.padX
	if b.horizontal {
		for i, width := range b.widths(children, inner) {
			height = max(height, heightFor(children[i], width))
		}
		return height + 2*b.padY
	}
	for _, child := range children {
		height += heightFor(child, inner) + b.gap
	}
	return max(0, height-b.gap) + 2*b.padY
}

// CreateRenderer implements fyne.Widget.
func (b *Box) CreateRenderer() fyne.WidgetRenderer {
	r := &boxRenderer{box: b}
	r.collect()
	return r
}

type boxRenderer struct {
	box        *Box
	background canvas.Rectangle
	objects    []fyne.CanvasObject
}

func (r *boxRenderer) collect() {
	b := r.box
	r.objects = b.children
	if b.fill == "" && b.border == "" {
		return
	}
	r.background.FillColor, r.background.CornerRadius = Resolve(b.fill), b.corner
	r.background.StrokeColor, r.background.StrokeWidth = Resolve(b.border), 0
	if b.border != "" {
		r.background.StrokeWidth = 1
	}
	r.objects = append([]fyne.CanvasObject{&r.background}, b.children...)
}

func (r *boxRenderer) Layout(size fyne.Size) {
	b, children := r.box, r.box.visible()
	r.background.Resize(size)
	at, inner := fyne.NewPos(b.padX, b.padY), size.SubtractWidthHeight(2*b.padX, 2*b.padY)
	if !b.horizontal {
		heights := b.divide(children, inner.Height, func(o fyne.CanvasObject) float32 {
			if b.stretch {
				return inner.Height
			}
			return heightFor(o, inner.Width)
		})
		for i, child := range children {
			child.Move(at)
			child.Resize(fyne.NewSize(inner.Width, heights[i]))
			at.Y += heights[i] + b.gap
		}
		return
	}
	for i, width := range b.widths(children, inner.Width) {
		height, down := inner.Height, float32(0)
		if !b.stretch {
			height = heightFor(children[i], width)
		}
		if !b.top {
			down = Round((inner.Height - height) / 2)
		}
		children[i].Move(at.AddXY(0, down))
		children[i].Resize(fyne.NewSize(width, height))
		at.X += width + b.gap
	}
}

func (r *boxRenderer) MinSize() (size fyne.Size) {
	b := r.box
	for i, child := range b.visible() {
		needs, gap := child.MinSize(), min(float32(i), 1)*b.gap
		if b.horizontal {
			size = fyne.NewSize(size.Width+gap+needs.Width, max(size.Height, needs.Height))
		} else {
			size = fyne.NewSize(max(size.Width, needs.Width), size.Height+gap+needs.Height)
		}
	}
	size = size.AddWidthHeight(2*b.padX, 2*b.padY)
	if b.width > 0 {
		size.Width = b.width
	}
	return size
}

// Refresh reaches the children too: a change in one can move its cousins, and
// one that was off the screen may have missed a change of theme.
func (r *boxRenderer) Refresh() {
	r.collect()
	r.Layout(r.box.Size())
	for _, child := range r.box.children {
		child.Refresh()
	}
	canvas.Refresh(r.box)
}

func (r *boxRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (*boxRenderer) Destroy()                       {}
