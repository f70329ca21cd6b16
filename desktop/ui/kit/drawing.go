package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Drawing is the renderer of a widget that paints itself anew from its state.
// It reuses its canvas objects from one painting to the next. Text lies over
// rectangles.
type Drawing struct {
	owner   fyne.Widget
	minSize func() fyne.Size
	paint   func(*Drawing, fyne.Size)

	rects                []*canvas.Rectangle
	texts                []*canvas.Text
	rectsUsed, textsUsed int
	objects              []fyne.CanvasObject
}

// NewDrawing returns a renderer that calls paint whenever owner changes.
func NewDrawing(owner fyne.Widget, minSize func() fyne.Size, paint func(*Drawing, fyne.Size)) *Drawing {
	return &Drawing{owner: owner, minSize: minSize, paint: paint}
}

// Rect paints a rectangle with rounded corners.
func (d *Drawing) Rect(color Color, x, y, width, height, corner float32) {
	if d.rectsUsed == len(d.rects) {
		d.rects = append(d.rects, &canvas.Rectangle{})
	}
	rect := d.rects[d.rectsUsed]
	d.rectsUsed++
	rect.FillColor, rect.CornerRadius = Resolve(color), corner
	rect.Move(fyne.NewPos(Round(x), Round(y)))
	rect.Resize(fyne.NewSize(Round(x+width)-Round(x), Round(y+height)-Round(y)))
}

// Text paints one line.
func (d *Drawing) Text(face *Face, line string, color Color, x, y float32) {
	if d.textsUsed == len(d.texts) {
		d.texts = append(d.texts, &canvas.Text{})
	}
	face.Draw(d.texts[d.textsUsed], line, color, fyne.NewPos(x, y))
	d.textsUsed++
}

// Layout implements fyne.WidgetRenderer.
func (d *Drawing) Layout(size fyne.Size) {
	d.rectsUsed, d.textsUsed = 0, 0
	if size.Width > 0 {
		d.paint(d, size)
	}
	d.objects = d.objects[:0]
	for _, rect := range d.rects[:d.rectsUsed] {
		d.objects = append(d.objects, rect)
	}
	for _, text := range d.texts[:d.textsUsed] {
		d.objects = append(d.objects, text)
	}
}

// Refresh implements fyne.WidgetRenderer.
func (d *Drawing) Refresh() {
	d.Layout(d.owner.Size())
	canvas.Refresh(d.owner)
}

// MinSize implements fyne.WidgetRenderer.
func (d *Drawing) MinSize() fyne.Size { return d.minSize() }

// Objects implements fyne.WidgetRenderer.
func (d *Drawing) Objects() []fyne.CanvasObject { return d.objects }

// Destroy implements fyne.WidgetRenderer.
func (*Drawing) Destroy() {}
