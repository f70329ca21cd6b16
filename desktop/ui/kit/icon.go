package kit

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
	"golang.org/x/image/math/fixed"
)

// Glyph is a line drawing: an SVG path on a grid of 16 by 16.
type Glyph string

// The glyphs.
const (
	Laptop   Glyph = "M3 3.5H13V10.5H3Z M1 13H15"
	Relay    Glyph = "M2 5H13.5 M11 2.5L13.5 5L11 7.5 M14 11H2.5 M5 8.5L2.5 11L5 13.5"
	Door     Glyph = "M9 2.5H3V13.5H9 M7 8H14.5 M12 5.5L14.5 8L12 10.5"
	Spark    Glyph = "M8 1.5Q9 7 14.5 8Q9 9 8 14.5Q7 9 1.5 8Q7 7 8 1.5Z"
	Lock     Glyph = "M3.5 7.5H12.5V13.5H3.5Z M5.5 7.5V5C5.5 1.7 10.5 1.7 10.5 5V7.5"
	Eye      Glyph = "M1.5 8C4.5 2.3 11.5 2.3 14.5 8C11.5 13.7 4.5 13.7 1.5 8Z M6.3 8C6.3 5.7 9.7 5.7 9.7 8C9.7 10.3 6.3 10.3 6.3 8Z"
	EyeShut  Glyph = "M1.5 6C4.5 11.3 11.5 11.3 14.5 6 M8 10V12.5 M4.2 8.8L2.7 11 M11.8 8.8L13.3 11"
	Tick     Glyph = "M3 8.5L6.5 12L13 4.5"
	Cross    Glyph = "M4 4L12 12 M12 4L4 12"
	Dash     Glyph = "M4 8H12"
	Alert    Glyph = "M8 2L14.5 13.5H1.5Z M8 6.5V9 M8 11.3V11.4"
	Copy     Glyph = "M5.5 5.5H13.5V13.5H5.5Z M2.5 10.5V2.5H10.5"
	Pause    Glyph = "M5.5 3.5V12.5 M10.5 3.5V12.5"
	Play     Glyph = "M4.5 3L12.5 8L4.5 13Z"
	Download Glyph = "M8 2V10 M5 7L8 10L11 7 M2.5 11V13.5H13.5V11"
	Key      Glyph = "M2 11C2 7 8 7 8 11C8 15 2 15 2 11Z M7.2 8.8L13.5 2.5 M11 5L13 7"
	Next     Glyph = "M6 3.5L10.5 8L6 12.5"
	Back     Glyph = "M10 3.5L5.5 8L10 12.5"
	Plus     Glyph = "M8 3V13 M3 8H13"
)

const (
	iconSize    = 16
	strokeWidth = 1.35
)

// Icon shows a Glyph.
type Icon struct {
	widget.BaseWidget
	glyph Glyph
	color Color
}

// NewIcon returns a glyph in a colour.
func NewIcon(glyph Glyph, color Color) *Icon {
	icon := &Icon{glyph: glyph, color: color}
	icon.ExtendBaseWidget(icon)
	return icon
}

// CreateRenderer implements fyne.Widget.
func (i *Icon) CreateRenderer() fyne.WidgetRenderer {
	raster := canvas.NewRaster(func(width, height int) image.Image { return draw(i.glyph, Resolve(i.color), min(width, height)) })
	raster.SetMinSize(fyne.NewSquareSize(iconSize))
	return widget.NewSimpleRenderer(raster)
}

type drawnKey struct {
	glyph  Glyph
	color  color.Color
	pixels int
}

var drawn = map[drawnKey]image.Image{}

// draw is not left to Fyne, whose SVG strokes keep their width in pixels and
// so turn to hairlines on a dense screen.
func draw(glyph Glyph, ink color.Color, pixels int) image.Image {
	key := drawnKey{glyph, ink, pixels}
	if drawn[key] == nil {
		var cursor oksvg.PathCursor
		if err := cursor.CompilePath(string(glyph)); err != nil {
			panic(err) // glyphs are constants
		}
		picture, scale := image.NewRGBA(image.Rect(0, 0, pixels, pixels)), float64(pixels)/iconSize
		pen := rasterx.NewStroker(pixels, pixels, rasterx.NewScannerGV(pixels, pixels, picture, picture.Bounds()))
		pen.SetStroke(fixed.Int26_6(strokeWidth*scale*64), 0, rasterx.RoundCap, nil, rasterx.RoundGap, rasterx.Round)
		pen.SetColor(ink)
		cursor.AddTo(&rasterx.MatrixAdder{Adder: pen, M: rasterx.Identity.Scale(scale, scale)})
		pen.Draw()
		drawn[key] = picture
	}
	return drawn[key]
}
