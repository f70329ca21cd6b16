// Package attach turns a file's bytes into text that can be scanned, and a
// picture into one with its findings covered. It knows no API and finds nothing
// itself.
//
// Read reads one file. A Reader does so for the requests of a sidecar or a
// gateway, whose histories bring the same files again on every turn.
package attach

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"tunic/core/attach/layout"
	"tunic/core/attach/office"
	"tunic/core/attach/pdf"
	"tunic/core/attach/picture"
	"tunic/core/detect"
)

// MaxTime bounds the reading of one file.
const MaxTime = 15 * time.Minute

// Kind says what goes out in a file's place.
type Kind uint8

// The kinds.
const (
	Unreadable Kind = iota // nothing of it
	Text                   // itself, redacted
	Document               // its text, redacted
	Picture                // itself, with its findings covered
)

// File is what was read from some bytes. It does not change.
type File struct {
	Kind   Kind
	Format string // for people, such as PDF; never taken from the file's own words
	Size   int
	Text   string
	// Problem says why the file is Unreadable, or why pages of a Document are
	// missing. It follows a colon in a sentence, and holds nothing of the file.
	Problem error
	// HasMetadata is set if a Bundle holds a picture or a document, whose place,
	// author and the like are not all in Text.
	HasMetadata bool

	mediaType string
	reading   *picture.Reading
	scanned   []layout.Range // the parts of Text that OCR read
}

var (
	errSlow    = fmt.Errorf("reading it took longer than the limit of %.0f minutes", MaxTime.Minutes())
	errSound   = errors.New("sound and video cannot be checked for personal data")
	errUnknown = errors.New("it is binary, or UTF-16 with no byte-order mark")
)

// Read tells what data is from its bytes alone, and reads it.
func Read(ctx context.Context, data []byte) *File {
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, errSlow)
	defer cancel()
	f := &File{Size: len(data), mediaType: http.DetectContentType(data)}
	if err := f.read(ctx, data); err != nil {
		return &File{Format: f.Format, Size: f.Size, Problem: err}
	}
	return f
}

func (f *File) read(ctx context.Context, data []byte) (err error) {
	defer survive(&err)
	family, subtype, _ := strings.Cut(f.mediaType, "/")
	switch {
	case isPDF(data):
		var document pdf.Document
		document, err = pdf.Read(ctx, data)
		f.Kind, f.Format, f.Text, f.Problem = Document, "PDF", document.Text, document.Missing
		f.scanned = document.Scanned
		return err
	case f.mediaType == "application/zip":
		f.Kind = Document
		f.Text, f.Format, err = office.Read(ctx, data)
		return err
	case picture.Decodes(f.mediaType):
		f.Kind, f.Format = Picture, strings.ToUpper(subtype)
		if f.reading, err = picture.Read(ctx, data, f.mediaType); err == nil {
			f.Text, f.scanned = f.reading.Text, []layout.Range{{End: len(f.reading.Text)}}
		}
		return err
	case bytes.HasPrefix(data, []byte(`{\rtf`)): // text, but with its words cut up by markup
		f.Format = "RTF"
		return errors.New("RTF cannot be checked for personal data; save it as DOCX or PDF")
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		f.Format = "Office"
		return errors.New("it is locked with a password, or in a format from before 2007; save it as DOCX, XLSX or PPTX")
	}
	// Text comes before the other signatures, some of which are ordinary letters: BM, ID3.
	f.Kind, f.Format = Text, "text"
	if f.Text, err = decodeText(data); !errors.Is(err, errUnknown) {
		return err
	}
	if f.Format = "binary"; family == "audio" || family == "video" || subtype == "ogg" {
		f.Format = strings.Replace(family, "application", "audio", 1)
		return errSound
	}
	return errUnknown
}

// survive keeps a fault in a decoder from ending the process, and with it every
// other request. The panic's value is dropped, since it could quote the file.
func survive(err *error) {
	if recover() != nil {
		*err = errors.New("its decoder failed")
	}
}

// isPDF allows for the few bytes that some servers and mailers put before the
// header, but not for a text that only speaks of one.
func isPDF(data []byte) bool {
	const slack = 1024
	at := bytes.Index(data[:min(len(data), slack)], []byte("%PDF-"))
	return at == 0 || at > 0 && !bytes.HasPrefix(data, []byte("PK")) && bytes.HasSuffix(bytes.TrimRight(data, "\r\n\x00 "), []byte("%%EOF"))
}

// IsScanned reports whether OCR read some of the Text.
func (f *File) IsScanned() bool { return f.scanned != nil }

// Doubts returns patches for what OCR may have misread, beside the findings that
// are patched already. hides says whether the policy would hide such a value.
func (f *File) Doubts(found []Patch, hides func(category detect.Category, value string) bool) []Patch {
	if !f.IsScanned() {
		return nil
	}
	return picture.Doubts(f.Text, f.scanned, found, hides)
}

// NeedsOCR reports whether the file's Problem would end with a working tesseract.
func (f *File) NeedsOCR() bool { return errors.Is(f.Problem, picture.ErrNoOCR) }
