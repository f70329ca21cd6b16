package pdf

import (
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"tunic/core/attach/layout"
)

// uprightLines returns a page's words, and its size, as they are once the text
// stands upright. On a page that shows its text turned, PDFium gives the pieces
// of a line out of order, and no value in them would be found.
func (r *reader) uprightLines(index int) (lines []layout.Line, size layout.Box, err error) {
	shown, err := r.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: r.page(index)})
	if err != nil {
		return nil, size, err
	}
	turn := shown.PageRotation
	read := func(textPage references.FPDF_TEXTPAGE) (err error) {
		r.turn = turn
		lines, err = r.lines(textPage)
		return err
	}
	err = r.withText(index, func(textPage references.FPDF_TEXTPAGE) error {
		if turn = r.uprightTurn(textPage, turn); turn != shown.PageRotation {
			return nil
		}
		return read(textPage)
	})
	if err == nil && turn != shown.PageRotation {
		if _, err = r.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: r.page(index), Rotate: turn}); err == nil {
			err = r.withText(index, read)
		}
	}
	if err != nil {
		return nil, size, err
	}
	measured, err := r.GetPageSize(&requests.GetPageSize{Page: r.page(index)})
	if err != nil {
		return nil, size, err
	}
	for _, line := range lines {
		for i := range line {
			line[i].Box = turned(line[i].Box, turn, measured.Width)
		}
	}
	return lines, layout.Box{Right: measured.Width, Bottom: measured.Height}, nil
}

func (r *reader) withText(index int, use func(references.FPDF_TEXTPAGE) error) error {
	loaded, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: r.page(index)})
	if err != nil {
		return err
	}
	defer func() { _, _ = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	return use(loaded.TextPage)
}

// uprightTurn returns the rotation that most of a sample of characters ask for.
func (r *reader) uprightTurn(textPage references.FPDF_TEXTPAGE, otherwise enums.FPDF_PAGE_ROTATION) enums.FPDF_PAGE_ROTATION {
	const samples = 9
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: textPage})
	if err != nil || count.Count <= 0 {
		return otherwise
	}
	var votes [4]int
	for i := range samples {
		index := i * count.Count / samples
		if c, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: textPage, Index: index}); err != nil || c.Unicode <= ' ' {
			continue // a space that PDFium adds has no angle
		}
		if angle, err := r.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: textPage, Index: index}); err == nil {
			votes[-int(math.Round(float64(angle.CharAngle)/(math.Pi/2)))&3]++
		}
	}
	return enums.FPDF_PAGE_ROTATION(slices.Index(votes[:], slices.Max(votes[:])))
}

// turned returns a box as it lies on a page of some width after that is rotated.
func turned(b layout.Box, turn enums.FPDF_PAGE_ROTATION, width float64) layout.Box {
	switch turn {
	case enums.FPDF_PAGE_ROTATION_90_CW:
		return layout.Box{Left: -b.Bottom, Top: b.Left, Right: -b.Top, Bottom: b.Right}
	case enums.FPDF_PAGE_ROTATION_180_CW:
		return layout.Box{Left: width - b.Right, Top: -b.Bottom, Right: width - b.Left, Bottom: -b.Top}
	case enums.FPDF_PAGE_ROTATION_270_CW:
		return layout.Box{Left: width + b.Top, Top: -b.Right, Right: width + b.Bottom, Bottom: -b.Left}
	}
	return b
}
