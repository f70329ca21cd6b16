package pdf

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"tunic/core/attach/layout"
)

// ligatures are undone because no detector knows them.
var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st")

// lines returns a page's words in PDFium's reading order.
func (r *reader) lines(textPage references.FPDF_TEXTPAGE) ([]layout.Line, error) {
	characters, err := r.characters(textPage)
	if err != nil {
		return nil, err
	}
	var lines []layout.Line
	var line layout.Line
	var indexes []layout.Range // of each word's characters
	start := 0
	for end, c := range append(characters, '\n') {
		if !unicode.IsSpace(c) && c != lineEndHyphen {
			continue
		}
		if start < end {
			text := ligatures.Replace(joinSurrogates(characters[start:end]))
			if c == lineEndHyphen {
				text += "-"
			}
			line, indexes = append(line, layout.Word{Text: text}), append(indexes, layout.Range{Start: start, End: end})
		}
		if start = end + 1; (c == '\n' || c == lineEndHyphen) && len(line) > 0 {
			if err := r.place(textPage, line, indexes); err != nil {
				return nil, err
			}
			lines, line, indexes = append(lines, line), nil, indexes[:0]
		}
	}
	return lines, nil
}

// place sets the boxes of a line's words. Asking for each is most of the time
// that a page takes, so a line of prose, which is drawn in one piece and has no
// room for a gap between cells, is divided evenly.
func (r *reader) place(textPage references.FPDF_TEXTPAGE, line layout.Line, indexes []layout.Range) error {
	const widestProse = 0.48 // of a character, in heights of the line
	whole := layout.Range{Start: indexes[0].Start, End: indexes[len(indexes)-1].End}
	pieces, err := r.FPDFText_CountRects(&requests.FPDFText_CountRects{TextPage: textPage, StartIndex: whole.Start, Count: whole.End - whole.Start})
	if err != nil {
		return err
	}
	if pieces.Count == 1 {
		box, err := r.box(textPage, whole)
		step := box.Width() / float64(whole.End-whole.Start)
		if err != nil || r.turn == 0 && step < widestProse*box.Height() {
			for i, word := range indexes {
				line[i].Box = box
				line[i].Left, line[i].Right = box.Left+step*float64(word.Start-whole.Start), box.Left+step*float64(word.End-whole.Start)
			}
			return err
		}
	}
	for i := 0; i < len(line) && err == nil; i++ {
		line[i].Box, err = r.box(textPage, indexes[i])
	}
	return err
}

// box returns the box around the first and the last of some characters.
func (r *reader) box(textPage references.FPDF_TEXTPAGE, characters layout.Range) (layout.Box, error) {
	var boxes [2]layout.Box
	for i, index := range [2]int{characters.Start, characters.End - 1} {
		box, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: textPage, Index: index})
		if err != nil {
			return layout.Box{}, err
		}
		boxes[i] = layout.Box{Left: float64(box.Rect.Left), Top: -float64(box.Rect.Top), Right: float64(box.Rect.Right), Bottom: -float64(box.Rect.Bottom)}
	}
	return boxes[0].Union(boxes[1]), nil
}

// lineEndHyphen is what PDFium gives for a hyphen and the line break after it.
const lineEndHyphen = '\ufffe'

// characters returns one rune for each of PDFium's character indexes.
func (r *reader) characters(textPage references.FPDF_TEXTPAGE) ([]rune, error) {
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: textPage})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	all, err := r.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: textPage, Count: count.Count})
	if err != nil {
		return nil, err
	}
	characters := []rune(all.Text)
	if len(characters) == count.Count {
		return characters, nil
	}
	// That call skips some characters, so the indexes no longer fit. This way is slower.
	characters = make([]rune, count.Count)
	for i := range characters {
		c, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: textPage, Index: i})
		if err != nil {
			return nil, err
		}
		if characters[i] = rune(c.Unicode); c.Unicode == 2 {
			characters[i] = lineEndHyphen
		}
	}
	return characters, nil
}

// joinSurrogates mends the characters past U+FFFF, which PDFium may give in halves.
func joinSurrogates(characters []rune) string {
	var text strings.Builder
	for i := 0; i < len(characters); i++ {
		c := characters[i]
		if utf16.IsSurrogate(c) && i+1 < len(characters) {
			i++
			c = utf16.DecodeRune(c, characters[i])
		}
		if c != 0 {
			text.WriteRune(c)
		}
	}
	return cmp.Or(text.String(), string(utf8.RuneError))
}
