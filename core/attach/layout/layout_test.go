package layout

import (
	"strconv"
	"strings"
	"testing"
)

// typed sets text in a fixed-width font, each run between wide gaps as a piece of its own.
func typed(page string) (pieces []Line) {
	for row, text := range strings.Split(page, "\n") {
		var line Line
		column := 0
		for word := range strings.SplitSeq(text, " ") {
			if word != "" {
				line = append(line, Word{Text: word, Box: Box{float64(6 * column), float64(12 * row), float64(6 * (column + len(word))), float64(12*row + 10)}})
			}
			column += len(word) + 1
		}
		if line != nil {
			pieces = append(pieces, line.Cells()...)
		}
	}
	return pieces
}

func TestArrangedPages(t *testing.T) {
	for page, want := range map[string]string{
		"Name    Phone    Pay\nAda              12\nBob     555      7":                         "| Name | Phone | Pay |\n| --- | --- | --- |\n| Ada |  | 12 |\n| Bob | 555 | 7 |\n\n",
		"Inbox     It was paid last week with the card 4539 1488\nSent      0343 6467 in full.": "Inbox\n\nIt was paid last week with the card 4539 1488 0343 6467 in full.\n\nSent\n",
		"Full name    Ada Byron\nPassword     hunter2\nFloor        3":                          "Full name: Ada Byron\nPassword: hunter2\nFloor: 3\n\n",
		"Passport No.\n533401372": "Passport No.: 533401372\n",
		"-    one\n-    two":      "- one\n- two\n",
		"a terminal that is sixty wide wraps anywhere, as in m.okafor\n@fastmail.com": "a terminal that is sixty wide wraps anywhere, as in m.okafor@fastmail.com\n",
	} {
		var text Text
		if text.Page(Arrange(typed(page)), Surface{Width: 362, Screen: true}); text.String() != want {
			t.Errorf("%s\ngave %q", page, text.String())
		}
	}
}

// FuzzPage checks that each word is written once, where its Start says, wherever it stands.
func FuzzPage(f *testing.F) {
	f.Add([]byte("\x00\x00\x20\x05\x60\x00\x20\x05\x00\x08\x20\x05\x60\x08\x20\x04"), true)
	f.Fuzz(func(t *testing.T, boxes []byte, screen bool) {
		var pieces []Line
		count := len(boxes) / 4
		for i := range count {
			b := boxes[4*i:]
			word := Word{Text: "<word" + strconv.Itoa(i) + ">", Box: Box{float64(b[0]), float64(b[1]), float64(b[0]) + float64(b[2]), float64(b[1]) + float64(b[3]/2)}}
			if b[3]%2 == 0 && i > 0 {
				pieces[len(pieces)-1] = append(pieces[len(pieces)-1], word)
			} else {
				pieces = append(pieces, Line{word})
			}
		}
		var text Text
		lines := Arrange(pieces)
		text.Page(lines, Surface{Width: 300, Screen: screen})
		if written := strings.Count(text.String(), "<"); written != count {
			t.Fatalf("%d of %d words in %q", written, count, text.String())
		}
		for _, line := range lines {
			for _, word := range line {
				if !strings.HasPrefix(text.String()[word.Start:], word.Text) {
					t.Fatalf("%s is not at %d in %q", word.Text, word.Start, text.String())
				}
			}
		}
	})
}
