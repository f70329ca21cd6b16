// Package pdf reads the text of a PDF with PDFium, which runs as WebAssembly
// with no files, no network and bounded memory. Pages that are pictures go
// through OCR.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"tunic/core/attach/layout"
	"tunic/core/attach/picture"
)

// The limits on one file.
const (
	MaxPages        = 2000
	MaxScannedPages = 200
	// MaxPageTime bounds PDFium's work on one page.
	MaxPageTime = time.Minute
)

var (
	errDamaged  = fmt.Errorf("it is damaged, or needs more than the limit of %d MiB of memory", MaxMemory>>20)
	errLocked   = errors.New("it is locked with a password")
	errXFA      = errors.New("it is an XFA form, which only Adobe's reader shows; print it to a PDF")
	errSlowPage = fmt.Errorf("a page of it took longer than the limit of %.0f s", MaxPageTime.Seconds())
)

// Document is what was read.
type Document struct {
	Text    string
	Scanned []layout.Range // what OCR read
	// Missing, if set, is why scanned pages have only a note in their place.
	Missing error
}

// reader is PDFium with one file open.
type reader struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	form     references.FPDF_FORMHANDLE // empty if the file has no form
	watchdog *time.Timer
	turn     enums.FPDF_PAGE_ROTATION // that sets the text of the current page upright
}

// Read returns a PDF's text. Its errors are sentences that hold nothing of the file.
func Read(ctx context.Context, data []byte) (Document, error) {
	instance, err := shared.instance(ctx)
	if err != nil {
		return Document{}, fmt.Errorf("the PDF reader did not start: %w", err)
	}
	defer shared.release()
	kill := sync.OnceFunc(func() { _ = instance.Kill() })
	defer kill()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	context.AfterFunc(ctx, kill)
	r := reader{Pdfium: instance, watchdog: time.AfterFunc(MaxPageTime, func() { cancel(errSlowPage) })}
	defer r.watchdog.Stop()

	document, err := r.read(ctx, data)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return document, err
}

func (r *reader) read(ctx context.Context, data []byte) (Document, error) {
	count, err := r.open(data)
	if err != nil {
		return Document{}, err
	}
	// All pages are looked at before any goes through OCR, so that a refusal is quick.
	pages, scanned, size := make([]page, count), 0, 0
	for i := range pages {
		r.watchdog.Reset(MaxPageTime)
		if pages[i], err = r.readPage(i); err != nil {
			return Document{}, errDamaged
		}
		if size += len(pages[i].text) + len(pages[i].extras); size > layout.MaxText {
			return Document{}, layout.ErrTooLong
		}
		if pages[i].scanned {
			if scanned++; scanned > MaxScannedPages {
				return Document{}, fmt.Errorf("it has more than the limit of %d scanned pages", MaxScannedPages)
			}
		}
	}
	var ocr *picture.OCR
	var missing error
	if scanned > 0 {
		if ocr, missing = picture.FindOCR(ctx); missing != nil && scanned == count {
			return Document{}, fmt.Errorf("its pages are pictures, and %w", missing)
		}
	}

	var text layout.Text
	var ranges []layout.Range
	if title, err := r.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: r.document, Tag: "Title"}); err == nil && strings.TrimSpace(title.Value) != "" {
		text.Add("Title: ", title.Value, "\n")
	}
	for i, p := range pages {
		text.Heading(layout.PageName(i + 1))
		switch {
		case !p.scanned:
			text.Add(p.text)
			text.Figures(p.figures)
		case ocr == nil:
			text.Add(p.text)
			text.Note("This page is a picture and was left out: " + missing.Error() + ".")
		default:
			start := text.Len()
			if err := r.scan(ctx, ocr, i, &text); errors.Is(err, picture.ErrIllegible) {
				missing = err
				text.Note("This page is a picture and was left out: " + err.Error() + ".")
			} else if err != nil {
				return Document{}, err
			}
			ranges = append(ranges, layout.Range{Start: start, End: text.Len()})
		}
		text.Gap()
		text.Add(p.extras)
	}
	if embedded, err := r.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: r.document}); err == nil && embedded.AttachmentCount > 0 {
		text.Note("The files that are embedded in this PDF were left out.")
	}
	if missing != nil {
		missing = fmt.Errorf("some of its pages are pictures and were left out: %w", missing)
	}
	return Document{Text: text.String(), Scanned: ranges, Missing: missing}, text.Err()
}

func (r *reader) open(data []byte) (pages int, err error) {
	opened, err := r.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return 0, errLocked
	case err != nil:
		return 0, errDamaged
	}
	r.document = opened.Document
	count, err := r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	switch {
	case err != nil || count.PageCount <= 0:
		return 0, errDamaged
	case count.PageCount > MaxPages:
		return 0, fmt.Errorf("it has more than the limit of %d pages", MaxPages)
	}
	form, err := r.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: r.document})
	switch {
	case err != nil:
		return 0, errDamaged
	case form.FormType == enums.FPDF_FORMTYPE_XFA_FULL:
		return 0, errXFA
	case form.FormType != enums.FPDF_FORMTYPE_NONE && r.openForm() != nil:
		return 0, errDamaged
	}
	return count.PageCount, nil
}

// scan adds the words that OCR finds on a page.
func (r *reader) scan(ctx context.Context, ocr *picture.OCR, index int, text *layout.Text) error {
	const longSide = 3000 // about 260 dots an inch on A4
	r.watchdog.Reset(MaxPageTime)
	rendered, err := r.RenderPageInPixels(&requests.RenderPageInPixels{Page: r.page(index), Width: longSide, Height: longSide})
	if err != nil {
		return errDamaged
	}
	// The pixels lie in PDFium's memory until then.
	defer rendered.Cleanup()
	r.watchdog.Stop()
	pixels, ok := rendered.Result.RenderedImage.(*image.RGBA)
	if !ok {
		return errDamaged
	}
	lines, err := ocr.Lines(ctx, pixels)
	if err != nil {
		return err
	}
	text.Note("This page is a picture. Its words were read by OCR and may hold mistakes; all else in it was left out.")
	text.Page(lines, layout.Surface{Width: float64(rendered.Result.Width)})
	return nil
}

func (r *reader) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: index}}
}
