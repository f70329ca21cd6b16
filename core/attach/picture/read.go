package picture

import (
	"context"
	"image"
	"image/draw"
	"unsafe"

	"tunic/core/attach/layout"
)

// Reading is the words of a picture and where they stand.
type Reading struct {
	Text  string
	lines []layout.Line
	turn  orientation // beyond what the file itself asks for
}

// Footprint returns roughly the bytes that the Reading takes.
func (r *Reading) Footprint() int {
	size := 2 * len(r.Text)
	for _, line := range r.lines {
		size += cap(line) * int(unsafe.Sizeof(layout.Word{}))
	}
	return size
}

// Read finds the words in a file of a type that Decodes. Its errors are
// sentences that hold nothing of the file.
func Read(ctx context.Context, data []byte, mediaType string) (*Reading, error) {
	pixels, _, err := decode(data, mediaType)
	if err != nil {
		return nil, err
	}
	ocr, err := FindOCR(ctx)
	if err != nil {
		return nil, err
	}
	lines, turn, err := ocr.readLegible(ctx, pixels)
	if err != nil {
		return nil, err
	}
	var text layout.Text
	width := pixels.Rect.Dx()
	if turn == clockwise || turn == anticlockwise {
		width = pixels.Rect.Dy()
	}
	text.Page(lines, layout.Surface{Width: float64(width), Screen: true})
	return &Reading{Text: text.String(), lines: lines, turn: turn}, text.Err()
}

// Lines finds the words on a scanned page.
func (o *OCR) Lines(ctx context.Context, pixels *image.RGBA) ([]layout.Line, error) {
	lines, _, err := o.readLegible(ctx, pixels)
	return lines, err
}

func (o *OCR) readLegible(ctx context.Context, pixels *image.RGBA) ([]layout.Line, orientation, error) {
	r, turn, err := o.readAnyWayUp(ctx, pixels)
	if err == nil && r.isIllegible() {
		err = ErrIllegible
	}
	return layout.Arrange(r.lines), turn, err
}

// readAnyWayUp turns a picture that reads as nonsense, since scanners and some
// cameras do not record which way is up.
func (o *OCR) readAnyWayUp(ctx context.Context, pixels *image.RGBA) (recognised, orientation, error) {
	const fewCharacters, sampleSide = 12, 900
	page := ink(pixels)
	whole, err := o.read(ctx, page)
	if err != nil || whole.unsure < fewCharacters || whole.sure > whole.unsure {
		return whole, upright, err
	}
	// Most such pictures have no text at all, so only a sample is tried.
	area := inkiest(page, sampleSide)
	sample := image.NewRGBA(image.Rectangle{Max: area.Size()})
	draw.Draw(sample, sample.Rect, pixels, area.Min, draw.Src)
	for _, turn := range []orientation{clockwise, anticlockwise, halfTurn} {
		turned, err := o.read(ctx, ink(turn.apply(sample)))
		if err != nil {
			return whole, upright, err
		}
		if turned.sure >= fewCharacters && 2*turned.sure > turned.unsure {
			if turned, err = o.read(ctx, ink(turn.apply(pixels))); err != nil || turned.sure > whole.sure {
				return turned, turn, err
			}
		}
	}
	return whole, upright, nil
}

func (o *OCR) read(ctx context.Context, page *image.Gray) (recognised, error) {
	height := lineHeight(page)
	if height == 0 {
		return recognised{}, nil
	}
	page, scale := enlarge(page, height)
	r, err := o.recognise(ctx, page)
	r.lines = sheet{page}.mend(r.lines)
	for _, line := range r.lines {
		for i, word := range line {
			s := float64(scale)
			line[i].Box = layout.Box{Left: word.Left / s, Top: word.Top / s, Right: word.Right / s, Bottom: word.Bottom / s}
		}
	}
	return r, err
}
