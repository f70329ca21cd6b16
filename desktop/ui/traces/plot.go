package traces

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

const (
	plotHeight  = 116
	plotLeft    = 62 // room for the scale
	minBarPitch = 4
	maxBarWidth = 26
)

// cellPlot draws the bytes that the relay saw against the real ones, over time.
type cellPlot struct {
	widget.BaseWidget
	cells []trace.Cell
}

func newCellPlot(cells []trace.Cell) *cellPlot {
	p := &cellPlot{cells: cells}
	p.ExtendBaseWidget(p)
	return p
}

func (p *cellPlot) CreateRenderer() fyne.WidgetRenderer {
	return kit.NewDrawing(p, func() fyne.Size { return fyne.NewSize(3*plotLeft, plotHeight) }, p.paint)
}

// bars merges equally many neighbours into each bar until they fit, as their
// mean. Cutting time into slots would draw a beat that the cells do not have.
func bars(cells []trace.Cell, room int) []trace.Cell {
	each := (len(cells) + room - 1) / room
	var merged []trace.Cell
	for ; len(cells) > 0; cells = cells[min(each, len(cells)):] {
		group := cells[:min(each, len(cells))]
		bar := trace.Cell{At: group[0].At}
		for _, cell := range group {
			bar.Size, bar.Real = bar.Size+cell.Size, bar.Real+cell.Real
		}
		bar.Size, bar.Real = bar.Size/len(group), (bar.Real+len(group)-1)/len(group)
		merged = append(merged, bar)
	}
	return merged
}

func (p *cellPlot) paint(d *kit.Drawing, size fyne.Size) {
	face := kit.FaceOf(kit.SmallSize, fyne.TextStyle{})
	width, floor := size.Width-plotLeft, size.Height-face.LineHeight()-4
	shown := bars(p.cells, max(1, int(width/minBarPitch)))
	if len(shown) == 0 {
		return
	}
	tallest := 1
	for _, bar := range shown {
		tallest = max(tallest, bar.Size)
	}
	first, span := shown[0].At, max(1, shown[len(shown)-1].At-shown[0].At)
	barWidth := kit.Round(min(maxBarWidth, max(2, width/float32(len(shown))*0.7)))
	paintBars := func(color kit.Color, bytes func(trace.Cell) int) {
		for _, bar := range shown {
			if n := bytes(bar); n > 0 {
				height := max(1, floor*float32(n)/float32(tallest))
				d.Rect(color, kit.Round(plotLeft+(width-barWidth)*float32(bar.At-first)/float32(span)), floor-height, barWidth, height, 0)
			}
		}
	}
	paintBars(kit.Edge, func(c trace.Cell) int { return c.Size })
	paintBars(kit.Accent, func(c trace.Cell) int { return c.Real })
	d.Rect(kit.Edge, plotLeft, floor, width, 1, 0)

	endAt := func(text string, x, y float32) { d.Text(face, text, kit.Muted, x-face.Width(text), y) }
	endAt(trace.Size(tallest), plotLeft-8, -2)
	endAt("0", plotLeft-8, floor-face.LineHeight()+4)
	d.Text(face, Duration(first), kit.Muted, plotLeft, floor+4)
	if len(shown) > 1 {
		endAt(Duration(p.cells[len(p.cells)-1].At), size.Width, floor+4)
	}
}
