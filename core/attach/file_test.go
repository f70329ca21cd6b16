package attach

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"time"

	"tunic/core/attach/pdf"
	"tunic/test/attachments"
	"tunic/test/testenv"
)

func TestDocumentsAreReadWhole(t *testing.T) {
	for _, sample := range attachments.Documents {
		t.Run(sample.Name, func(t *testing.T) {
			if sample.Name == "scan.pdf" {
				testenv.Need(t, "tesseract")
			}
			file := Read(t.Context(), attachments.Bytes(sample.Name))
			if file.Kind != Document || file.Problem != nil {
				t.Fatalf("kind %d: %v", file.Kind, file.Problem)
			}
			for _, want := range slices.Concat(sample.Values, sample.Kept) {
				if !strings.Contains(file.Text, want) {
					t.Errorf("%q is not in:\n%s", want, file.Text)
				}
			}
		})
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	const want = "BMW,François\r\n"
	for name, data := range map[string]string{
		"UTF-8":        want,
		"with a mark":  "\uFEFF" + want,
		"UTF-16":       "\xff\xfeB\x00M\x00W\x00,\x00F\x00r\x00a\x00n\x00\xe7\x00o\x00i\x00s\x00\r\x00\n\x00",
		"Windows-1252": "BMW,Fran\xe7ois\r\n",
	} {
		if file := Read(t.Context(), []byte(data)); file.Kind != Text || file.Text != want {
			t.Errorf("%s: %q, %v", name, file.Text, file.Problem)
		}
	}
	if file := Read(t.Context(), []byte("A PDF begins with %PDF-1.7.")); file.Kind != Text {
		t.Errorf("a text about PDFs: %v", file.Problem)
	}
}

func TestValuesAreWholeAcrossAPDFsLines(t *testing.T) {
	const filler = "This sentence is only here so that the line runs all the way to the right margin of the page, to"
	file := Read(t.Context(), attachments.PDF(
		attachments.Page(filler+" 4539 1488", "0343 6467 and no further."),
		attachments.Page(filler+" anne-", "marie@fastmail.com today."),
		attachments.Page(filler+" ghp_R8mZ2k", "Qv7TnW4xYb9LcD3fHj6PsA5uEg1VoK today."),
		attachments.Page("A list whose first line is the longest of all", "keeps its lines"),
	))
	for _, want := range []string{attachments.Card, "anne-marie@fastmail.com", attachments.Token, "of all\nkeeps"} {
		if !strings.Contains(file.Text, want) {
			t.Errorf("%q is not in:\n%s", want, file.Text)
		}
	}
}

func TestTextThatIsDrawnTurnedIsReadInOrder(t *testing.T) {
	// An address in two pieces, and a table.
	const drawing = " cm BT /F 11 Tf 50 500 Td (m.oka) Tj (for@fastmail.com) Tj 0 -40 Td (Item) Tj 99 0 Td (Price) Tj -99 -14 Td (Atlas) Tj 99 0 Td (42) Tj ET"
	for _, matrix := range []string{"1 0 0 1 0 0", "0 1 -1 0 595 0", "-1 0 0 -1 595 842", "0 -1 1 0 0 842"} {
		for _, rotate := range []string{"/Rotate 0  ", "/Rotate 90 ", "/Rotate 180"} {
			file := bytes.Replace(attachments.PDF(matrix+drawing), []byte("/Type /Page "), []byte("/Type/Page"+rotate), 1)
			if text := Read(t.Context(), file).Text; !strings.Contains(text, attachments.Email+"\n\n| Item | Price |\n| --- | --- |\n| Atlas | 42 |") {
				t.Errorf("%s, %s:\n%s", matrix, rotate, text)
			}
		}
	}
}

func zipped(parts ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(parts); i += 2 {
		part, _ := w.Create(parts[i])
		_, _ = part.Write([]byte(parts[i+1]))
	}
	w.Close()
	return out.Bytes()
}

const wordRelations = `<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>`

// declaredBomb is a Word file whose text says that it unpacks to a terabyte.
func declaredBomb() []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	relations, _ := w.Create("_rels/.rels")
	_, _ = relations.Write([]byte(wordRelations))
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	w.Close()
	return out.Bytes()
}

// declaredPNG is a small file that says it is of any size.
func declaredPNG(width, height uint32) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, 1, 1)))
	data := out.Bytes()
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestWhatCannotBeReadSaysWhy(t *testing.T) {
	repeated := `<table><table-row number-rows-repeated="2000000000"><table-cell number-columns-repeated="9"><p>` +
		strings.Repeat("x", 5000) + `</p></table-cell></table-row></table>`
	for want, data := range map[string][]byte{
		"locked with a password": attachments.Bytes("locked.pdf"),
		"limit of 2000 pages":    attachments.PDF(make([]string, pdf.MaxPages+1)...),
		"damaged, or needs more": []byte("%PDF-1.7\nand nothing else"),
		"limit of 64 megapixels": declaredPNG(20_000, 20_000),
		"limit of 30000 pixels":  declaredPNG(40_000, 10),
		"damaged, or of a":       attachments.Bytes("order.png")[:9000],
		"limit of 256 MiB":       declaredBomb(),
		"deeper than the limit":  zipped("_rels/.rels", wordRelations, "word/document.xml", strings.Repeat("<tbl><tr><tc>", 1000)),
		"it is damaged":          zipped("_rels/.rels", wordRelations, "word/document.xml", "<p><t>cut short"),
		"limit of 16 MiB":        zipped("mimetype", "", "META-INF/manifest.xml", "<manifest/>", "content.xml", repeated),
		"limit of 2000000 cells": zipped("mimetype", "", "META-INF/manifest.xml", "<manifest/>", "content.xml", strings.Replace(repeated, strings.Repeat("x", 5000), "x", 1)),
		"it is an archive":       zipped("SKILL.md", "hello"),
		"sound and video":        []byte("RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00"),
		"before 2007":            []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
		"save it as DOCX or PDF": []byte(`{\rtf1 m.oka{\b for}@fastmail.com}`),
		"encoding other than":    []byte("name\n\xd5\xc5\xce\xb0\n"),
		"it is binary":           []byte("\x00\x01\x02\x03"),
	} {
		file := Read(t.Context(), data)
		if file.Kind != Unreadable || file.Text != "" || file.Problem == nil || !strings.Contains(file.Problem.Error(), want) {
			t.Errorf("kind %d, problem %v; want %q", file.Kind, file.Problem, want)
		}
	}
}

func TestAPDFThatNeverEndsIsStopped(t *testing.T) {
	// Each form draws the next ten times, so the page has a billion objects.
	file := "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n" +
		"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Resources<</XObject<</X 11 0 R>>>>/Contents 10 0 R>> endobj\n"
	for digit := '0'; digit < '9'; digit++ {
		file += "1" + string(digit) + " 0 obj <</Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X 1" + string(digit+1) + " 0 R>>>>/Length 60>>\nstream\n" +
			strings.Repeat("/X Do ", 10) + "\nendstream endobj\n"
	}
	Read(t.Context(), attachments.PDF("")) // the time below is not for compiling
	stop := errors.New("time is up")
	ctx, cancel := context.WithTimeoutCause(t.Context(), 200*time.Millisecond, stop)
	defer cancel()
	if got := Read(ctx, []byte(file+"trailer <</Root 1 0 R>>\n%%EOF")); !errors.Is(got.Problem, stop) {
		t.Errorf("problem %v", got.Problem)
	}
	if got := Read(t.Context(), attachments.PDF(attachments.Page("still here"))); !strings.Contains(got.Text, "still here") {
		t.Errorf("the next file: %v", got.Problem)
	}
}

func TestWithoutOCR(t *testing.T) {
	t.Setenv("TUNIC_OCR_LANGUAGES", "none")
	for _, name := range []string{"order.png", "scan.pdf"} {
		if file := Read(t.Context(), attachments.Bytes(name)); file.Kind != Unreadable || !file.NeedsOCR() {
			t.Errorf("%s: kind %d, %v", name, file.Kind, file.Problem)
		}
	}
	drawn := "50 50 m " + strings.Repeat("60 60 70 50 80 60 c ", 3) + "S"
	file := Read(t.Context(), attachments.PDF(attachments.Page("typed"), drawn))
	if file.Kind != Document || !file.NeedsOCR() || !strings.Contains(file.Text, "typed") || !strings.Contains(file.Text, "is a picture and was left out") {
		t.Errorf("a PDF with one drawn page: %v\n%s", file.Problem, file.Text)
	}
}
