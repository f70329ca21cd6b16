package picture

import (
	"context"
	"image"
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
	lines, turn, err := ocr.readAnyWayUp(ctx, pixels)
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
	lines, _, err := o.readAnyWayUp(ctx, pixels)
	return lines, err
}

// readAnyWayUp turns a picture that reads as nonsense, since scanners and some
// cameras do not record which way is up.
func (o *OCR) readAnyWayUp(ctx context.Context, pixels *image.RGBA) ([]layout.Line, orientation, error) {
	const fewCharacters = 12
	best, err := o.read(ctx, pixels)
	bestTurn := upright
	for _, turn := range []orientation{clockwise, anticlockwise, halfTurn} {
		if err != nil || best.unsure < fewCharacters || best.sure > best.unsure {
			break
		}
		var turned recognised
		if turned, err = o.read(ctx, turn.apply(pixels)); turned.sure >= fewCharacters && turned.sure > 2*best.sure {
			best, bestTurn = turned, turn
		}
	}
	return layout.Arrange(best.lines), bestTurn, err
}

func (o *OCR) read(ctx context.Context, pixels *image.RGBA) (recognised, error) {
	page := ink(pixels)
	height := lineHeight(page)
	if height == 0 {
		return recognised{}, nil
	}
	page, scale := enlarge(page, height)
	r, err := o.recognise(ctx, page)
	sheet{page}.mend(r.lines)
	for _, line := range r.lines {
		for i, word := range line {
			s := float64(scale)
			line[i].Box = layout.Box{Left: word.Left / s, Top: word.Top / s, Right: word.Right / s, Bottom: word.Bottom / s}
		}
	}
	return r, err
}
