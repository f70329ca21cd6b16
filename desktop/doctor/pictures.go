package doctor

import (
	"context"
	"strings"

	"tunic/core/attach/picture"
	"tunic/core/privacy"
)

// pictures warns, and does not fail: without OCR a request still goes, less its pictures.
func (e *checker) pictures(ctx context.Context, policy privacy.Policy) {
	switch policy.Attachments {
	case privacy.PassFiles:
		e.add(Check{Pictures, Warning, "files and pictures pass unread", "Set policy.attachments to inspect to have them redacted."})
		return
	case privacy.BlockFiles:
		e.note(Pictures, "requests with files are refused", nil)
		return
	}
	ocr, err := picture.FindOCR(ctx)
	if err != nil {
		e.add(Check{Pictures, Warning, "left out of requests: " + err.Error(), picture.InstallHint() + " " + picture.Caveat})
		return
	}
	e.note(Pictures, "read by tesseract ("+strings.Join(ocr.Languages, ", ")+"). "+picture.Caveat, nil)
}
