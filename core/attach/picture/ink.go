package picture

import (
	"image"
	"slices"

	"golang.org/x/image/draw"
)

// Tesseract wants dark print of a book's size on white paper. A screen has
// small text in many colours on many grounds, so this file makes the one of the other.

const (
	tile = 16
	// faintest is the least contrast that is raised to full black.
	faintest = 72
	// printOverGrain is how many times stronger than its ground's grain print is at least.
	printOverGrain = 8
	// sameShade is how far two pixels of one flat ground may differ in a channel.
	sameShade = 6
	// bestLineHeight is the height of a line of text, in pixels, that is read best.
	bestLineHeight = 34
	maxOCRPixels   = 36_000_000
)

type colour [3]byte

// colourAt lays a transparent pixel on a grey, against which both black and white show.
func colourAt(pixels *image.RGBA, x, y int) colour {
	p := pixels.Pix[y*pixels.Stride+4*x:][:4]
	through := (0xff - p[3]) / 2
	return colour{p[0] + through, p[1] + through, p[2] + through}
}

func (c colour) distance(d colour) byte {
	return max(max(c[0], d[0])-min(c[0], d[0]), max(c[1], d[1])-min(c[1], d[1]), max(c[2], d[2])-min(c[2], d[2]))
}

func (c colour) brightness() int { return (2*int(c[0]) + 5*int(c[1]) + int(c[2])) / 8 }

// commonest returns the mean colour of the commonest brightness in an area.
func commonest(pixels *image.RGBA, area image.Rectangle, step int) colour {
	var bins [16]struct{ count, r, g, b int }
	area, best := area.Intersect(pixels.Rect), 0
	for y := area.Min.Y; y < area.Max.Y; y += step {
		for x := area.Min.X; x < area.Max.X; x += step {
			c := colourAt(pixels, x, y)
			i := c.brightness() / 16
			bin := &bins[i]
			bin.count, bin.r, bin.g, bin.b = bin.count+1, bin.r+int(c[0]), bin.g+int(c[1]), bin.b+int(c[2])
			if bin.count > bins[best].count {
				best = i
			}
		}
	}
	bin := bins[best]
	count := max(bin.count, 1)
	return colour{byte(bin.r / count), byte(bin.g / count), byte(bin.b / count)}
}

// flatRuns marks the pixels in long level runs of one colour, which no glyph has.
func flatRuns(pixels *image.RGBA) []bool {
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	flat, long := make([]bool, width*height), max(40, width/30)
	for y := range height {
		for end := 0; end < width; {
			start, first := end, colourAt(pixels, end, y)
			for end < width && colourAt(pixels, end, y).distance(first) <= sameShade {
				end++
			}
			for x := start; x < end && end-start >= long; x++ {
				flat[y*width+x] = true
			}
		}
	}
	return flat
}

// contrast returns how far each pixel is from its ground. Between two flat runs
// of one colour, that is the ground, as in a button or a selected row. Elsewhere,
// as in a photograph, it is the commonest colour around.
func contrast(pixels *image.RGBA) *image.Gray {
	width, height := pixels.Rect.Dx(), pixels.Rect.Dy()
	out, flat := image.NewGray(pixels.Rect), flatRuns(pixels)
	reach := max(2*tile, min(width, height)/24)
	around := make([]colour, (width+tile-1)/tile)
	rise := make([]byte, width*height)       // from a pixel up to its ground, if that is known
	above := slices.Repeat([]int{-1}, width) // the row of each column's last flat pixel
	for y := range height {
		if y%tile == 0 {
			for i := range around {
				around[i] = commonest(pixels, image.Rect(i*tile, y, (i+1)*tile, y+tile).Inset(-reach), reach/7)
			}
		}
		for x := range width {
			c := colourAt(pixels, x, y)
			if !flat[y*width+x] {
				out.Pix[y*width+x] = c.distance(around[x/tile])
				continue
			}
			if top := above[x]; top >= 0 && top < y-1 && colourAt(pixels, x, top).distance(c) <= sameShade && y-top <= min(2*reach, 0xff) {
				for between := top + 1; between < y; between++ {
					out.Pix[between*width+x] = colourAt(pixels, x, between).distance(c)
					rise[between*width+x] = byte(between - top)
				}
			}
			above[x] = y
		}
	}
	// Where letters touch the edge of their bar, the ground is that of their neighbours.
	for y := range height {
		for x := 0; x < width; x++ {
			start := x
			for x < width && rise[y*width+x] == 0 && !flat[y*width+x] {
				x++
			}
			if x == start || x-start > 2*reach || start == 0 || x == width {
				continue
			}
			for _, side := range [2]int{start - 1, x} {
				if rise[y*width+side] > 0 {
					ground := colourAt(pixels, side, y-int(rise[y*width+side]))
					for between := start; between < x; between++ {
						out.Pix[y*width+between] = colourAt(pixels, between, y).distance(ground)
					}
				}
			}
		}
	}
	return out
}

// ink returns the picture as black print on white, in which grey and coloured
// text is as dark as any. Texture, such as leaves or gravel, is left white:
// tesseract would spend minutes on it.
func ink(pixels *image.RGBA) *image.Gray {
	page := contrast(pixels)
	width, height := page.Rect.Dx(), page.Rect.Dy()
	tile := max(tile, min(width, height)/32) // a photograph's letters are larger
	columns, rows := (width+tile-1)/tile, (height+tile-1)/tile
	tiles := make([]histogram, columns*rows)
	for y := range height {
		row := tiles[y/tile*columns:]
		for x, level := range page.Pix[y*width:][:width] {
			row[x/tile][level/levelsPerBin]++
		}
	}
	for i := range tiles {
		column, row := i%columns, i/columns
		var around histogram
		for y := max(row-1, 0); y < min(row+2, rows); y++ {
			for x := max(column-1, 0); x < min(column+2, columns); x++ {
				for bin, count := range &tiles[y*columns+x] {
					around[bin] += count
				}
			}
		}
		grain, strongest := around.levels()
		gain := 0xff00 / max(strongest-grain, faintest)
		if strongest < printOverGrain*grain {
			gain = 0
		}
		for y := row * tile; y < min((row+1)*tile, height); y++ {
			levels := page.Pix[y*width+column*tile : y*width+min((column+1)*tile, width)]
			for x, level := range levels {
				levels[x] = 0xff - byte(max(int(level)-grain, 0)*gain>>8)
			}
		}
	}
	return page
}

const levelsPerBin = 4

// histogram counts pixels by their contrast.
type histogram [256 / levelsPerBin]uint32

// levels returns the contrast that the ground itself has, and the strongest.
// Even in dense print, a third of the pixels are ground.
func (h *histogram) levels() (grain, strongest int) {
	total := 0
	for bin, count := range h {
		if total += int(count); count > 0 {
			strongest = (bin+1)*levelsPerBin - 1
		}
	}
	bin := 0
	for seen := int(h[0]); 3*seen < total; seen += int(h[bin]) {
		bin++
	}
	return bin * levelsPerBin, strongest
}

// inkiest returns the square of a page that has the most ink.
func inkiest(page *image.Gray, side int) (best image.Rectangle) {
	most := -1
	for y := 0; y < page.Rect.Dy(); y += side / 2 {
		for x := 0; x < page.Rect.Dx(); x += side / 2 {
			square, dark := image.Rect(x, y, x+side, y+side).Intersect(page.Rect), 0
			for row := square.Min.Y; row < square.Max.Y; row += 3 {
				for _, level := range page.Pix[page.PixOffset(x, row):][:square.Dx()] {
					dark += int(^level >> 7)
				}
			}
			if dark > most {
				best, most = square, dark
			}
		}
	}
	return best
}

// lineHeight estimates the height of the page's smaller text from the bands of
// ink in narrow strips. It is 0 for an empty page.
func lineHeight(page *image.Gray) int {
	const strip, lowest = 96, 5
	width, height := page.Rect.Dx(), page.Rect.Dy()
	var bands []int
	for left := 0; left < width; left += strip {
		band := 0
		for y := 0; y <= height; y++ {
			if y < height && slices.Min(page.Pix[y*width+left:y*width+min(left+strip, width)]) < 0x80 {
				band++
				continue
			}
			if band >= lowest {
				bands = append(bands, band)
			}
			band = 0
		}
	}
	if len(bands) == 0 {
		return 0
	}
	slices.Sort(bands)
	return bands[len(bands)*2/5]
}

// enlarge scales the page so that its text has the size that is read best.
func enlarge(page *image.Gray, lineHeight int) (scaled *image.Gray, scale int) {
	width, height := page.Rect.Dx(), page.Rect.Dy()
	scale = min((bestLineHeight+lineHeight/2)/lineHeight, 3)
	for scale > 1 && (width*height*scale*scale > maxOCRPixels || max(width, height)*scale > MaxSide) {
		scale--
	}
	if scale <= 1 {
		return page, 1
	}
	scaled = image.NewGray(image.Rect(0, 0, width*scale, height*scale))
	draw.CatmullRom.Scale(scaled, scaled.Rect, page, page.Rect, draw.Src, nil)
	return scaled, scale
}
