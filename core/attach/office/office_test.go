package office

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"strings"
	"testing"

	"tunic/core/attach/layout"
	"tunic/test/attachments"
)

// withPart returns a sample file in which one part has other content, and what it had.
func withPart(t testing.TB, sample, name string, content []byte) (file, original []byte) {
	data := attachments.Bytes(sample)
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range r.File {
		if part.Name != name {
			_ = w.Copy(part)
			continue
		}
		from, _ := part.Open()
		original, _ = io.ReadAll(from)
		to, _ := w.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = to.Write(content)
	}
	w.Close()
	return out.Bytes(), original
}

func TestWordsMarkup(t *testing.T) {
	for body, want := range map[string]string{
		`<p><r><t>a@</t></r><proofErr/><bookmarkStart/><ins><r><t>b</t></r></ins><del><r><delText>x</delText></r></del><r><t>.org</t></r></p>`:                                                                 "a@b.org\nDeleted in a tracked change: x\n",
		`<p><r><t>a@</t><AlternateContent><Choice><p><t>box</t></p></Choice><Fallback><p><t>box</t></p></Fallback></AlternateContent><t>b.org</t></r></p>`:                                                     "a@b.org\nbox\n",
		`<p><pPr><tabs><tab/></tabs></pPr><t>536</t><noBreakHyphen/><t>90</t><instrText>PAGE</instrText></p>`:                                                                                                  "536-90\n",
		`<tbl><tr><tc><p><t>a</t></p></tc><tc><p><t>b</t></p></tc><tc><p><t>c</t></p></tc></tr><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><t>d</t></p><p><t>e</t></p></tc><tc><p><t>f</t></p></tc></tr></tbl>`: "| a | b | c |\n| --- | --- | --- |\n| d e |  | f |\n",
	} {
		file, _ := withPart(t, "contract.docx", "word/document.xml", []byte("<document><body>"+body+"</body></document>"))
		if text, _, err := Read(t.Context(), file); err != nil || !strings.Contains(text, "\n\n"+want+"\n") {
			t.Errorf("want %q, got %q, %v", want, text, err)
		}
	}
}

func TestNumberFormats(t *testing.T) {
	for _, c := range []struct{ code, value, want string }{
		{"General", "4.539148803436467E+15", "4539148803436467"},
		{"General", "0.30000000000000004", "0.3"},
		{`000\-00\-0000`, "36904399", "036-90-4399"},
		{`[<=9999999]###\-####;\(###\)\ ###\-####`, "4155552671", "(415) 555-2671"},
		{"00000", "2134", "02134"},
		{`[$-409]d\-mmm\-yy;@`, "45292", "2024-01-01"},
		{"yyyy-mm-dd hh:mm", "45292.75", "2024-01-01 18:00:00"},
		{"h:mm AM/PM", "0.5", "12:00:00"},
		{`#,##0.00\ [$€-407];[Red]\-#,##0.00`, "1200.5", "€1200.5"},
		{`0.0" days"`, "3", "3"},
		{"0.0%", "0.125", "12.5%"},
	} {
		if got := parseFormat(c.code).show(c.value, false); got != c.want {
			t.Errorf("%s as %s = %q, want %q", c.value, c.code, got, c.want)
		}
	}
}

// FuzzPart changes the XML of one part: changes to the archive itself would seldom get past its checksums.
func FuzzPart(f *testing.F) {
	parts := [][2]string{
		{"contract.docx", "word/document.xml"}, {"contract.docx", "word/numbering.xml"}, {"contract.docx", "word/_rels/document.xml.rels"},
		{"payroll.xlsx", "xl/worksheets/sheet1.xml"}, {"payroll.xlsx", "xl/styles.xml"}, {"payroll.xlsx", "xl/sharedStrings.xml"},
		{"pitch.pptx", "ppt/slides/slide2.xml"}, {"payroll.ods", "content.xml"}, {"contract.odt", "content.xml"},
	}
	for i, part := range parts {
		_, original := withPart(f, part[0], part[1], nil)
		f.Add(uint8(i), original)
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		part := parts[int(which)%len(parts)]
		file, _ := withPart(t, part[0], part[1], content)
		if text, _, err := Read(context.Background(), file); len(text) > layout.MaxText || err != nil && text != "" {
			t.Errorf("%d bytes of text, %v", len(text), err)
		}
	})
}
