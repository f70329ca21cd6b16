// Package attachments holds files with planted values, for tests and the
// benchmark. make.sh makes those in files/ with the programs that people use.
package attachments

import (
	"bytes"
	"embed"
	"fmt"
	"image"
	_ "image/jpeg" // for ReadAgain
	"image/png"
	"os"
	"os/exec"
	"strings"
	"unicode"

	"golang.org/x/image/draw"
)

//go:embed files
var files embed.FS

// Bytes returns one of the files.
func Bytes(name string) []byte {
	data, err := files.ReadFile("files/" + name)
	if err != nil {
		panic(err) // they are compiled in
	}
	return data
}

// Sample is a file, the values planted in it, and text that must stay readable.
type Sample struct {
	Name, MediaType string
	Values, Kept    []string
}

// Values that stand in most of the files.
const (
	Email = "m.okafor@fastmail.com"
	Card  = "4539 1488 0343 6467"
	IBAN  = "DE89 3704 0044 0532 0130 00"
	Phone = "+44 20 7946 0958"
	Token = "ghp_R8mZ2kQv7TnW4xYb9LcD3fHj6PsA5uEg1VoK"
)

const officeTypes = "application/vnd.openxmlformats-officedocument."

var (
	firstPage = []string{"header.reader@gmail.com", "Okafor", Email, IBAN, Card, "table.cell@gmail.com", "footnote.copy@gmail.com", Phone}
	contract  = append([]string{"title.owner@fastmail.com", "comment.author@gmail.com", "Lindqvist", "link.target@gmail.com", "text.box@gmail.com"}, firstPage...)
	clauses   = []string{"Consulting agreement", "unless the parties agree otherwise in writing", "| Review |  | 700 |"}
	payroll   = []string{"Okafor", Email, "536-90-4399", "comment.author@gmail.com", "sheet.footer@gmail.com", "Tr0ub4dor-x9Q"}
	order     = []string{Email, "Okafor", Card, IBAN, "table.cell@gmail.com", "second.row@gmail.com", Phone, "+1 415 555 2671", Token, "83.149.21.77", "Lindqvist"}
	terminal  = []string{"AKIAQ7XN4T2WJ5RB6KMD", Token, "Tr0ub4dor-x9Q", "Margaret", Email, Card, IBAN, "83.149.21.77", "second.row@gmail.com", Phone}
	session   = []string{"payment declined for card", "after three tries", "failed from", "tail orders.log"}
)

// Documents go out as their text.
var Documents = []Sample{
	{"contract.docx", officeTypes + "wordprocessingml.document", contract, append([]string{"1.2 Either side", "A figure was left out"}, clauses...)},
	{"contract.odt", "application/vnd.oasis.opendocument.text", contract, clauses},
	{"contract.pdf", "application/pdf", append([]string{"field.value@gmail.com"}, contract...), append([]string{"--- Page 2 ---", "A figure was left out", "Form field Contact"}, clauses...)},
	{"payroll.xlsx", officeTypes + "spreadsheetml.sheet", payroll, []string{"| 2024-01-01 | 7% | 5200.5 |", "10401", "Access (hidden)"}},
	{"payroll.ods", "application/vnd.oasis.opendocument.spreadsheet", payroll, []string{"| 7% | 5200.5 |", "10401"}},
	{"pitch.pptx", officeTypes + "presentationml.presentation", []string{Email, "speaker.notes@gmail.com", "table.cell@gmail.com"}, []string{"Quarterly results", "--- Slide 2 ---", "| Role | Email |"}},
	{"order.pdf", "application/pdf", append([]string{"link.target@gmail.com"}, order...), []string{"Thank you for your order", "| Atlas of rivers |", "| 18.50 |"}},
	{"scan.pdf", "application/pdf", firstPage, append([]string{"read by OCR"}, clauses...)},
}

// Pictures go out covered.
var Pictures = []Sample{
	{"terminal-light.png", "image/png", terminal, session},
	{"terminal-dark.png", "image/png", terminal, session},
	{"terminal-hidpi.png", "image/png", terminal, session},
	{"terminal-dark.webp", "image/webp", terminal, session},
	{"terminal-light.gif", "image/gif", terminal, session},
	{"order.png", "image/png", order, []string{"Thank you for your order", "leaves our warehouse tomorrow"}},
	{"photo.jpg", "image/jpeg", firstPage[:6], clauses[:2]},
}

// PDF returns a file with a page for each content stream. Its font is /F.
func PDF(pages ...string) []byte {
	var kids strings.Builder
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"}
	for _, content := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>", len(objects)+2),
			fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", &kids, len(pages))
	file, index := bytes.NewBufferString("%PDF-1.4\n"), ""
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 %[1]d\n0000000000 65535 f \n%[2]strailer\n<< /Size %[1]d /Root 1 0 R >>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, index, file.Len())
	return file.Bytes()
}

// Page returns a content stream that shows some lines, which hold no parentheses.
func Page(lines ...string) string {
	return "BT /F 11 Tf 14 TL 50 800 Td (" + strings.Join(lines, ") Tj T* (") + ") Tj ET"
}

// Report returns a PDF of full pages, each with an address of its own. Editions differ in every page.
func Report(pages, edition int) []byte {
	contents := make([]string, pages)
	for page := range contents {
		lines := []string{fmt.Sprintf("Edition %d. Questions on this page go to reader%d@fastmail.com.", edition, page)}
		for line := range 48 {
			lines = append(lines, fmt.Sprintf("In week %d the depot shipped %d crates, and the backlog of orders fell to its lowest level since spring.", line, edition+page*line))
		}
		contents[page] = Page(lines...)
	}
	return PDF(contents...)
}

// ReadAgain returns what plain tesseract, with none of Tunic's preparation, reads in a picture.
func ReadAgain(picture []byte) (string, error) {
	decoded, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return "", err
	}
	if size := decoded.Bounds().Size(); size.X < 1000 { // it cannot read a screen's small text
		larger := image.NewRGBA(image.Rectangle{Max: size.Mul(2)})
		draw.BiLinear.Scale(larger, larger.Rect, decoded, decoded.Bounds(), draw.Src, nil)
		var encoded bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, larger); err != nil {
			return "", err
		}
		picture = encoded.Bytes()
	}
	cmd := exec.Command("tesseract", "stdin", "stdout", "--psm", "6")
	cmd.Stdin, cmd.Env = bytes.NewReader(picture), append(os.Environ(), "OMP_THREAD_LIMIT=1")
	text, err := cmd.Output()
	return string(text), err
}

// Shows reports whether text holds any eight letters and digits of value in a
// row, or all of a shorter one. So a value that OCR misreads in places counts.
func Shows(text, value string) bool {
	bare := func(s string) string {
		return strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return unicode.ToLower(c)
			}
			return -1
		}, s)
	}
	text, value = bare(text), bare(value)
	length := min(8, len(value))
	for start := 0; start+length <= len(value); start++ {
		if strings.Contains(text, value[start:start+length]) {
			return true
		}
	}
	return false
}
