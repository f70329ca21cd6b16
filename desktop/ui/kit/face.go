package kit

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// Face measures and draws text of one size and style. It adds up cached
// widths of single characters, which is some thousand times faster than
// shaping, and exact for the monospaced face.
type Face struct {
	size   float32
	style  fyne.TextStyle
	ascii  [utf8.RuneSelf]float32
	others map[rune]float32
	height float32
}

type faceKey struct {
	size  float32
	style fyne.TextStyle
}

var faces = map[faceKey]*Face{}

// FaceOf returns the face of a size and style.
func FaceOf(size float32, style fyne.TextStyle) *Face {
	key := faceKey{size, style}
	if faces[key] == nil {
		height := fyne.MeasureText(" ", size, style).Height
		faces[key] = &Face{size: size, style: style, others: map[rune]float32{}, height: height}
	}
	return faces[key]
}

// LineHeight is the distance between lines.
func (f *Face) LineHeight() float32 { return Round(f.size * 1.45) }

// Advance is the width of one character.
func (f *Face) Advance(r rune) float32 {
	if r < utf8.RuneSelf && f.ascii[r] != 0 {
		return f.ascii[r]
	}
	if isIdeograph(r) {
		r = '一' // they are all as wide, and there are thousands
	}
	width, ok := f.others[r]
	if !ok {
		width = fyne.MeasureText(printable(string(r)), f.size, f.style).Width
		f.others[r] = width
	}
	if r < utf8.RuneSelf {
		f.ascii[r] = width
	}
	return width
}

// Width is the width of a line.
func (f *Face) Width(line string) (width float32) {
	for _, r := range line {
		width += f.Advance(r)
	}
	return width
}

// Offset returns the boundary between characters that is nearest to x.
func (f *Face) Offset(line string, x float32) int {
	for i, r := range line {
		advance := f.Advance(r)
		if x < advance/2 {
			return i
		}
		x -= advance
	}
	return len(line)
}

// maxLineBytes ends a line of characters that have no width.
const maxLineBytes = 2048

// Break returns the length of the first line of text, with its newline if it
// has one. It is never 0 unless text is empty.
func (f *Face) Break(text string, width float32) int {
	var x float32
	chance := 0
	for i, r := range text {
		if r == '\n' {
			return i + 1
		}
		if i > 0 && isIdeograph(r) {
			chance = i
		}
		x += f.Advance(r)
		if i > 0 && x > width || i >= maxLineBytes {
			switch {
			case r == ' ':
				return i + 1
			case chance > 0:
				return chance
			}
			return i
		}
		if r == ' ' {
			chance = i + 1
		}
	}
	return len(text)
}

// Cut shortens text to one line of the width, ending it with an ellipsis.
func (f *Face) Cut(text string, width float32) string {
	var x float32
	fits := 0
	for i, r := range text {
		if x+f.Advance('…') <= width {
			fits = i
		}
		if x += f.Advance(r); x > width+0.5 || i >= maxLineBytes {
			return strings.TrimRight(text[:fits], " ") + "…"
		}
	}
	return text
}

// Draw makes t show a line whose top left corner is at.
func (f *Face) Draw(t *canvas.Text, line string, color Color, at fyne.Position) {
	line = printable(line)
	// Fyne takes the baseline from the first character's font, which pushes
	// Chinese down and cuts it off. A space in front keeps it in place.
	if line != "" && line[0] >= utf8.RuneSelf {
		line = " " + line
		at.X -= f.Advance(' ')
	}
	resolved := Resolve(color)
	if t.Text != line || t.Color != resolved || t.TextSize != f.size || t.TextStyle != f.style {
		t.Text, t.Color, t.TextSize, t.TextStyle = line, resolved, f.size, f.style
		t.Resize(t.MinSize())
		t.Refresh()
	}
	t.Move(fyne.NewPos(Round(at.X), Round(at.Y+(f.LineHeight()-f.height)/2)))
}

// printable shows characters that would otherwise be invisible or reorder the
// line, since the reader is here to see what was really sent.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return -1
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r):
			return '·'
		}
		return r
	}, strings.ReplaceAll(line, "\t", "    "))
}

func isIdeograph(r rune) bool {
	return r >= 0x3400 && r <= 0x9fff || r >= 0x3041 && r <= 0x30fa || r >= 0xac00 && r <= 0xd7a3
}

// Round snaps a length to the pixel grid, which keeps text and edges sharp.
func Round(length float32) float32 { return float32(math.Round(float64(length))) }
