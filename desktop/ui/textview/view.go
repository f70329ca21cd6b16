// Package textview shows two versions of a long text side by side, wrapped
// and highlighted, to be selected and copied. Only the visible lines are
// drawn, so a megabyte opens at once; no stock widget does all of this.
package textview

import (
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"tunic/desktop/ui/kit"
)

// Margin is the room on both sides of each column.
const Margin = 14

const topMargin = 8

// View is the widget. It is for the UI goroutine only.
type View struct {
	widget.BaseWidget
	// OnTouched is called when the user scrolls or selects.
	OnTouched func()
	// OnSelected is called when the selection has changed, and is no longer being dragged.
	OnSelected func()

	scroll *container.Scroll
	sheet  *sheet

	blocks    []Block
	rows      []row
	wrappedTo float32 // the width that rows are for
	pending   *Place  // where to scroll once there is a size
	home      *Place  // where the view was put; it stays in sight until the user scrolls
	placing   bool    // the view is scrolling itself
	selection selection
}

// Place is a position in one side's text.
type Place struct{ Block, Side, Offset int }

// New returns an empty view.
func New() *View {
	v := &View{OnTouched: func() {}, OnSelected: func() {}}
	v.ExtendBaseWidget(v)
	v.sheet = &sheet{view: v}
	v.sheet.ExtendBaseWidget(v.sheet)
	v.scroll = container.NewVScroll(v.sheet)
	v.scroll.OnScrolled = func(fyne.Position) {
		v.sheet.Refresh()
		if !v.placing {
			v.home = nil
			v.OnTouched()
		}
	}
	return v
}

func face() *kit.Face { return kit.FaceOf(kit.SmallSize, fyne.TextStyle{Monospace: true}) }

// Open shows new text, scrolled to a place.
func (v *View) Open(blocks []Block, at Place) {
	v.blocks, v.selection, v.pending = blocks, selection{}, &at
	v.rows, v.home = nil, &at
	v.wrap()
	v.OnSelected()
}

// Update shows a later state of the same text. If its end was in view, it stays so.
func (v *View) Update(blocks []Block) {
	following := v.scroll.Offset.Y >= v.lastOffset()-face().LineHeight()
	v.blocks, v.home = blocks, nil
	v.wrap()
	if following {
		v.scrollTo(v.lastOffset())
	}
}

// Replace shows another form of the same text, from the same place.
func (v *View) Replace(blocks []Block) { v.Open(blocks, v.Top()) }

// Blocks returns what the view shows.
func (v *View) Blocks() []Block { return v.blocks }

// Select highlights length bytes from a place and scrolls to them.
func (v *View) Select(at Place, length int) {
	end := at
	end.Offset += length
	v.selection, v.pending, v.home = selection{at, end}, &at, &at
	v.settle()
	v.OnSelected()
}

// Top returns the first place in view.
func (v *View) Top() Place { return v.placeAt(0, fyne.NewPos(0, v.scroll.Offset.Y+topMargin)) }

// Resize implements fyne.CanvasObject.
func (v *View) Resize(size fyne.Size) {
	if v.home != nil {
		v.pending = v.home
	} else if size.Width != v.wrappedTo && v.pending == nil && v.scroll.Offset.Y > 0 {
		top := v.Top()
		v.pending = &top
	}
	v.place(func() { v.BaseWidget.Resize(size) })
	if size.Width != v.wrappedTo {
		v.wrap()
	} else {
		v.settle()
	}
}

func (v *View) columnWidth() float32 { return kit.Round(v.Size().Width / 2) }

func (v *View) wrap() {
	v.wrappedTo, v.rows = v.Size().Width, v.rows[:0]
	if width := v.columnWidth() - 2*Margin; width > 4*Margin {
		v.rows = layOut(v.rows, v.blocks, face(), width)
	}
	v.place(v.scroll.Refresh)
	v.settle()
}

func (v *View) settle() {
	offset := v.scroll.Offset.Y
	if v.pending != nil && len(v.rows) > 0 && v.Size().Height > 0 {
		offset = float32(v.rowOf(*v.pending)) * face().LineHeight()
		v.pending = nil
	}
	v.scrollTo(offset)
}

func (v *View) place(move func()) {
	v.placing = true
	move()
	v.placing = false
}

func (v *View) height() float32 { return float32(len(v.rows))*face().LineHeight() + 2*topMargin }

func (v *View) lastOffset() float32 { return max(0, v.height()-v.Size().Height) }

func (v *View) scrollTo(offset float32) {
	v.place(func() { v.scroll.ScrollToOffset(fyne.NewPos(0, max(0, min(offset, v.lastOffset())))) })
	v.sheet.Refresh()
}

// rowOf returns the row that holds a place; for a block's first line, its heading.
func (v *View) rowOf(at Place) int {
	i := sort.Search(len(v.rows), func(i int) bool {
		r := v.rows[i]
		return int(r.block) > at.Block || int(r.block) == at.Block && int(r.spans[at.Side].end) > at.Offset
	})
	if i > 0 && v.rows[i-1].kind == headingRow {
		i--
	}
	return i
}

// placeAt returns the place in one side that is nearest to a point of the sheet.
func (v *View) placeAt(side int, point fyne.Position) Place {
	if len(v.rows) == 0 {
		return Place{Side: side}
	}
	i := max(0, int((point.Y-topMargin)/face().LineHeight()))
	r := v.rows[min(i, len(v.rows)-1)]
	at, line := Place{int(r.block), side, int(r.spans[side].start)}, v.line(r, side)
	if i >= len(v.rows) {
		at.Offset += len(line)
		return at
	}
	x := point.X - v.left(side)
	for _, p := range v.pieces(r, side) {
		text, within := strings.TrimSuffix(v.blocks[r.block].Sides[side].Text[p.start:p.end], "\n"), x-p.x
		if p.backwards {
			within = p.width - within
		}
		if at.Offset = p.start + face().Offset(text, within); x < p.x+p.width {
			break
		}
	}
	return at
}

func (v *View) left(side int) float32 { return float32(side)*v.columnWidth() + Margin }

func (v *View) line(r row, side int) string {
	return v.blocks[r.block].Sides[side].Text[r.spans[side].start:r.spans[side].end]
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.scroll) }

func (v *View) paint(d *kit.Drawing, size fyne.Size) {
	lineHeight, top := face().LineHeight(), v.scroll.Offset.Y
	d.Rect(kit.Rule, v.columnWidth(), top, 1, v.Size().Height, 0)
	if v.sheet.focused {
		d.Rect(kit.Accent, v.left(v.selection.anchor.Side)-Margin+1, top, 2, v.Size().Height, 0)
	}
	first := max(0, int((top-topMargin)/lineHeight))
	for i := first; i < len(v.rows) && float32(i)*lineHeight < top+v.Size().Height; i++ {
		r, y := v.rows[i], topMargin+float32(i)*lineHeight
		switch r.kind {
		case headingRow:
			small, bold := kit.FaceOf(kit.SmallSize, fyne.TextStyle{}), kit.FaceOf(kit.SmallSize, fyne.TextStyle{Bold: true})
			block, room := v.blocks[r.block], size.Width/2-2*Margin
			d.Text(bold, bold.Cut(block.Heading, room), kit.Muted, v.left(0), y)
			d.Text(small, small.Cut(block.Detail, room), kit.Muted, v.left(1), y)
		case textRow:
			v.paintLine(d, r, 0, y)
			v.paintLine(d, r, 1, y)
		case gapRow:
		}
	}
}

func (v *View) paintLine(d *kit.Drawing, r row, side int, y float32) {
	f, text := face(), v.blocks[r.block].Sides[side].Text
	for _, p := range v.pieces(r, side) {
		color, x := kit.Ink, v.left(side)+p.x
		if h := p.highlight; h != nil {
			fill := kit.Tint(h.Color)
			if color = h.Color; h.Solid {
				fill, color = h.Color, kit.Surface
			}
			d.Rect(fill, x-2, y+1, p.width+4, f.LineHeight()-1, 3)
		}
		if from, to := v.selection.within(int(r.block), side, p.start, p.end); from < to {
			before := text[p.start:from]
			if p.backwards {
				before = text[to:p.end]
			}
			d.Rect(theme.ColorNameFocus, x+f.Width(before), y, max(f.Width(text[from:to]), 4), f.LineHeight(), 0)
		}
		d.Text(f, text[p.start:p.end], color, x, y)
	}
}
