package picture

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"tunic/assets"
	"tunic/core/attach/layout"
	"tunic/core/detect"
)

const (
	// narrowest is how far a label is squeezed before the rest of its line makes room.
	narrowest = 0.8
	// lowestPatch is the height, in pixels, below which a label cannot be read.
	lowestPatch = 13
	// typeSize is the size at which labels are set, before they are scaled to fit.
	typeSize = 40
)

var labelFont = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(assets.MonoFont) })

// Patch is a label for a range of a Reading's Text.
type Patch struct {
	Start, End int
	Label      string
	Category   detect.Category
}

// Cover returns the picture that was read, upright and without metadata, with
// the patches painted over their words. The patches are in order. It gives the
// same bytes for the same input.
func (r *Reading) Cover(data []byte, mediaType string, patches []Patch) (covered []byte, coveredType string, err error) {
	pixels, lossy, err := decode(data, mediaType)
	if err != nil {
		return nil, "", err
	}
	parsed, err := labelFont()
	if err != nil {
		return nil, "", err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: typeSize, DPI: 72})
	if err != nil {
		return nil, "", err
	}
	p := painter{pixels: r.turn.apply(pixels), face: face}
	var runs []run
	for _, line := range r.lines {
		cells := line.Cells()
		for i, cell := range cells {
			if labels := labelsIn(r.Text, cell, patches); len(labels) > 0 {
				limit := p.pixels.Rect.Max.X
				if i+1 < len(cells) {
					limit = min(limit, int(cells[i+1][0].Left))
				}
				runs = append(runs, p.newRun(cell, labels, limit))
			}
		}
	}
	// All is erased before anything moves, so no piece of a value is carried
	// along by a line that overlaps its own.
	for _, r := range runs {
		p.erase(r)
	}
	for _, r := range runs {
		p.paint(r)
	}
	return encode(p.pixels, lossy, len(data))
}

// label is what is written in place of some neighbouring words.
type label struct {
	box  layout.Box
	text string
}

// labelsIn returns the labels for a run of words. Only whole words have a known
// place, so what a patch leaves of one is written anew beside its label.
func labelsIn(text string, words layout.Line, patches []Patch) []label {
	var labels []label
	previous := -2
	for i, word := range words {
		at, end := word.Start, word.Start+len(word.Text)
		first, _ := slices.BinarySearchFunc(patches, at+1, func(p Patch, end int) int { return p.End - end })
		if first == len(patches) || patches[first].Start >= end {
			continue
		}
		var written strings.Builder
		for _, patch := range patches[first:] {
			if patch.Start >= end {
				break
			}
			if patch.Start >= at {
				written.WriteString(text[at:patch.Start] + patch.Label)
			}
			at = max(at, min(patch.End, end))
			// A key that is misread in its middle is found only up to there, so a secret
			// takes the rest of its word, unless that is the host of user:password@host.
			if rest := text[at:end]; patch.Category == detect.Secret && !strings.HasPrefix(rest, "@") {
				at += len(strings.TrimRightFunc(rest, unicode.IsPunct))
			}
		}
		written.WriteString(text[at:end])
		if last := len(labels) - 1; previous == i-1 {
			labels[last].box = labels[last].box.Union(word.Box)
			if written.Len() > 0 && patches[first].Start >= word.Start {
				labels[last].text += " "
			}
			labels[last].text += written.String()
		} else {
			labels = append(labels, label{word.Box, written.String()})
		}
		previous = i
	}
	return labels
}

type painter struct {
	pixels *image.RGBA
	face   font.Face
}

// run is the words of one line or cell, some of which are to be covered.
type run struct {
	end     int // of its last word
	limit   int // where the next cell begins
	rows    image.Rectangle
	patches []placed
}

type placed struct {
	area   image.Rectangle
	text   string
	ground colour
}

func (p painter) newRun(words layout.Line, labels []label, limit int) run {
	// A word with no letter below the line gets the height of those that have one.
	height := max(min(words.Box().Height(), 1.35*middleHeight(words)), lowestPatch-2)
	margin := math.Ceil(height / 10)
	pixelsOf := func(b layout.Box) image.Rectangle {
		grow := max(height-b.Height(), 0) / 2
		return image.Rect(int(b.Left-margin), int(b.Top-margin-grow), int(math.Ceil(b.Right+margin)), int(math.Ceil(b.Bottom+margin+grow))).Intersect(p.pixels.Rect)
	}
	whole := pixelsOf(words.Box())
	r := run{end: whole.Max.X, limit: limit - int(height), rows: whole}
	for _, l := range labels {
		area := pixelsOf(l.box)
		r.rows = r.rows.Union(area)
		r.patches = append(r.patches, placed{area, l.text, commonest(p.pixels, area.Inset(-2), 1)})
	}
	return r
}

func (p painter) fill(area image.Rectangle, c colour) {
	draw.Draw(p.pixels, area, image.NewUniform(color.RGBA{c[0], c[1], c[2], 0xff}), image.Point{}, draw.Src)
}

func (p painter) erase(r run) {
	for _, patch := range r.patches {
		p.fill(patch.area, patch.ground)
	}
}

// paint writes a run's labels. A label is often longer than its value, and then
// the rest of the run moves into the empty space at its right, or is squeezed.
func (p painter) paint(r run) {
	widths, extra := make([]int, len(r.patches)), 0
	for i, patch := range r.patches {
		widths[i] = max(patch.area.Dx(), int(narrowest*float64(p.naturalWidth(patch))))
		extra += widths[i] - patch.area.Dx()
	}
	start := r.patches[0].area.Min.X
	if extra == 0 || r.end <= start {
		for _, patch := range r.patches {
			p.write(patch, patch.area)
		}
		return
	}
	ground := r.patches[len(r.patches)-1].ground
	end := r.end
	for end < min(r.end+extra, r.limit) && p.isEmpty(end, r.rows, ground) {
		end++
	}
	strip := image.Rect(start, r.rows.Min.Y, end, r.rows.Max.Y)
	before := image.NewRGBA(strip)
	draw.Draw(before, strip, p.pixels, strip.Min, draw.Src)
	p.fill(strip, ground)

	squeeze, used := float64(end-start)/float64(r.end-start+extra), 0
	next := func(width int, rows image.Rectangle) image.Rectangle {
		used += width
		return image.Rect(start+int(squeeze*float64(used-width)), rows.Min.Y, start+int(squeeze*float64(used)), rows.Max.Y)
	}
	for i, patch := range r.patches {
		p.write(patch, next(widths[i], patch.area))
		until := r.end
		if i+1 < len(r.patches) {
			until = r.patches[i+1].area.Min.X
		}
		if until > patch.area.Max.X {
			kept := image.Rect(patch.area.Max.X, strip.Min.Y, until, strip.Max.Y)
			draw.CatmullRom.Scale(p.pixels, next(kept.Dx(), strip), before, kept, draw.Src, nil)
		}
	}
}

func (p painter) isEmpty(x int, rows image.Rectangle, ground colour) bool {
	for y := rows.Min.Y; y < rows.Max.Y; y++ {
		if colourAt(p.pixels, x, y).distance(ground) > faintest/2 {
			return false
		}
	}
	return true
}

// setting returns the area of a text at typeSize, around its baseline's start.
func (p painter) setting(text string) image.Rectangle {
	return image.Rect(0, -typeSize*17/20, font.MeasureString(p.face, text).Ceil(), typeSize/4)
}

func (p painter) naturalWidth(patch placed) int {
	set := p.setting(patch.text)
	return set.Dx() * patch.area.Dy() / set.Dy()
}

// write sets a patch's text in an area, in black or white.
func (p painter) write(patch placed, area image.Rectangle) {
	area.Max.X = min(area.Max.X, area.Min.X+p.naturalWidth(patch))
	if area.Empty() {
		return
	}
	large := image.NewAlpha(p.setting(patch.text))
	(&font.Drawer{Dst: large, Src: image.Opaque, Face: p.face, Dot: fixed.P(0, 0)}).DrawString(patch.text)
	fitted := image.NewAlpha(area)
	draw.CatmullRom.Scale(fitted, area, large, large.Rect, draw.Src, nil)
	pen := image.Black
	if patch.ground.brightness() < 0x80 {
		pen = image.White
	}
	draw.DrawMask(p.pixels, area, pen, image.Point{}, fitted, area.Min, draw.Over)
}
