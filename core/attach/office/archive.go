// Package office reads the text of Word, Excel and PowerPoint files, and of
// their OpenDocument counterparts.
package office

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tunic/core/attach/layout"
)

// The limits on one file.
const (
	// MaxUnpacked bounds the XML that is read. Pictures are never unpacked.
	MaxUnpacked = 256 << 20
	// MaxCells bounds the cells that hold something, in all sheets and tables.
	MaxCells = 2_000_000
	// maxToken and maxDepth bound what the XML decoder holds at once.
	maxToken = 8 << 20
	maxDepth = 256
)

// ErrOtherArchive means that a ZIP file is no office document.
var ErrOtherArchive = errors.New("it is an archive")

// ErrTooLarge is the error past MaxUnpacked.
var ErrTooLarge = fmt.Errorf("unpacked, it is larger than the limit of %d MiB", MaxUnpacked>>20)

var (
	errDamaged = errors.New("it is damaged")
	errLocked  = errors.New("it is locked with a password")
	errCells   = fmt.Errorf("it has more than the limit of %d cells", MaxCells)
	errToken   = fmt.Errorf("one XML tag or text in it is longer than the limit of %d MiB", maxToken>>20)
	errTooDeep = fmt.Errorf("its XML is nested deeper than the limit of %d", maxDepth)
)

// archive is a file being read. The first error stays, and ends all reading.
type archive struct {
	ctx      context.Context
	parts    map[string]*zip.File // by name in lower case
	unpacked uint64
	text     layout.Text
	cells    int
	held     int // bytes of text that are gathered and not yet written
	err      error
}

// Read returns a document's text and the name of its format, such as DOCX. Its
// errors are sentences that hold nothing of the file.
func Read(ctx context.Context, data []byte) (text, format string, err error) {
	zipped, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", "ZIP", errDamaged
	}
	a := &archive{ctx: ctx, parts: map[string]*zip.File{}}
	for _, file := range zipped.File {
		a.parts[strings.ToLower(file.Name)] = file
	}
	root := a.relations("")
	main := root.first("officeDocument")
	for name := range root.all("core-properties") {
		a.title(name)
	}
	switch folder, _, _ := strings.Cut(main, "/"); {
	case folder == "word":
		format = "DOCX"
		a.document(main)
	case folder == "xl" && path.Ext(main) == ".xml":
		format = "XLSX"
		a.workbook(main)
	case folder == "ppt":
		format = "PPTX"
		a.presentation(main)
	case a.parts["content.xml"] != nil && a.parts["mimetype"] != nil:
		format = "OpenDocument"
		a.openDocument()
	default:
		format = "ZIP"
		a.fail(ErrOtherArchive)
	}
	if a.fail(a.text.Err()); a.err != nil {
		return "", format, a.err
	}
	return a.text.String(), format, nil
}

func (a *archive) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// hold counts text that is about to be kept, and reports whether there is room.
func (a *archive) hold(size int) bool {
	if a.held += size; a.held > 2*layout.MaxText {
		a.fail(layout.ErrTooLong)
	}
	return a.err == nil
}

func (a *archive) title(name string) {
	p := a.open(name)
	for e := range p.descendants() {
		if e.Name.Local == "title" {
			if title := strings.TrimSpace(p.text()); title != "" {
				a.text.Add("Title: ", title, "\n\n")
			}
		}
	}
}

// open returns a parser at the start of a part. After a failure it yields nothing.
func (a *archive) open(name string) *parser {
	p := &parser{archive: a}
	file := a.parts[strings.ToLower(name)]
	if file == nil {
		a.fail(errDamaged)
		return p
	}
	// archive/zip holds a part to the size that it declares.
	if a.unpacked += min(file.UncompressedSize64, MaxUnpacked+1); a.unpacked > MaxUnpacked {
		a.fail(ErrTooLarge)
		return p
	}
	content, err := file.Open()
	if err != nil {
		a.fail(errDamaged)
		return p
	}
	p.source = transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	p.decoder = xml.NewDecoder(p)
	// A package may hold only UTF-8 and UTF-16, and the second is converted by now.
	p.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return p
}

// relation is a link from one part to another, or to an address outside.
type relation struct{ id, kind, target string }

type relations struct {
	list []relation
	byID map[string]string
}

// relations returns the links of a part, or with "" those of the package.
func (a *archive) relations(part string) relations {
	r := relations{byID: map[string]string{}}
	folder, file := path.Split(part)
	name := folder + "_rels/" + file + ".rels"
	if a.parts[strings.ToLower(name)] == nil {
		return r
	}
	for e := range a.open(name).descendants() {
		target := attribute(e, "Target")
		if e.Name.Local != "Relationship" || !a.hold(len(target)+16) {
			continue
		}
		switch {
		case attribute(e, "TargetMode") == "External":
		case strings.HasPrefix(target, "/"):
			target = target[1:]
		default:
			target = path.Join(folder, target)
		}
		link := relation{attribute(e, "Id"), path.Base(attribute(e, "Type")), target}
		r.list, r.byID[link.id] = append(r.list, link), target
	}
	return r
}

func (r relations) all(kind string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, link := range r.list {
			if link.kind == kind && !yield(link.target) {
				return
			}
		}
	}
}

func (r relations) first(kind string) string {
	for target := range r.all(kind) {
		return target
	}
	return ""
}

// of returns the target that an element's r:id names.
func (r relations) of(e xml.StartElement) string {
	for _, a := range e.Attr {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return r.byID[a.Value]
		}
	}
	return ""
}
