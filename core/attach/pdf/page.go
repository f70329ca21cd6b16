package pdf

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"tunic/core/attach/layout"
)

// page is what PDFium alone can tell of a page.
type page struct {
	text    string
	extras  string // form fields, comments and links
	figures int
	scanned bool // its words, or most of them, are only drawn
}

func (r *reader) readPage(index int) (page, error) {
	lines, size, err := r.uprightLines(index)
	if err != nil {
		return page{}, err
	}
	var text layout.Text
	text.Page(lines, layout.Surface{Width: size.Width()})
	if err := text.Err(); err != nil {
		return page{}, err
	}
	p := page{text: text.String()}
	drawn, err := r.drawings(index)
	if err != nil {
		return page{}, err
	}
	p.figures = drawn.pictures
	if drawn.curves > 0 && drawn.pictures == 0 {
		p.figures = 1
	}
	// A scan may carry a stamp or a page number as text, and print may be turned into outlines.
	const stamp = 200
	mostlyDrawn := drawn.pictureArea > size.Width()*size.Height()/4 || drawn.curves > stamp
	p.scanned = len(p.text) == 0 && p.figures > 0 || len(p.text) < stamp && mostlyDrawn || isGarbled(p.text)
	if p.scanned && isGarbled(p.text) {
		p.text = ""
	}
	p.extras, err = r.annotations(index, p.text)
	return p, err
}

// isGarbled reports whether text comes from fonts that do not say what their glyphs mean.
func isGarbled(text string) bool {
	unknown := 0
	for _, c := range text {
		if c == utf8.RuneError || unicode.Is(unicode.Co, c) || unicode.IsControl(c) && c != '\n' {
			unknown++
		}
	}
	return 5*unknown > utf8.RuneCountInString(text)
}

// drawings counts what a page shows besides text.
type drawings struct {
	pictures    int
	pictureArea float64
	curves      int // paths with more corners than a rule or a box has
}

func (r *reader) drawings(index int) (d drawings, err error) {
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: r.page(index)})
	for i := 0; err == nil && i < count.Count; i++ {
		object, getErr := r.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: r.page(index), Index: i})
		if getErr != nil {
			return d, getErr
		}
		err = r.count(&d, object.PageObject, object.PageObject)
	}
	return d, err
}

// count adds an object that is, or lies within, the page's object outer.
func (r *reader) count(d *drawings, object, outer references.FPDF_PAGEOBJECT) error {
	const boxSegments = 5
	kind, err := r.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return err
	}
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_IMAGE:
		// Only the outer object's bounds are in the page's own units.
		bounds, err := r.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: outer})
		if err != nil {
			return err
		}
		d.pictures++
		d.pictureArea += math.Abs(float64((bounds.Right - bounds.Left) * (bounds.Top - bounds.Bottom)))
	case enums.FPDF_PAGEOBJ_PATH:
		if segments, err := r.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: object}); err == nil && segments.Count > boxSegments {
			d.curves++
		}
	case enums.FPDF_PAGEOBJ_FORM:
		inside, err := r.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
		for i := 0; err == nil && i < inside.Count; i++ {
			inner, getErr := r.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)})
			if getErr != nil {
				return getErr
			}
			err = r.count(d, inner.PageObject, outer)
		}
		return err
	}
	return nil
}
