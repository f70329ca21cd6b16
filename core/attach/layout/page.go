package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// cellGap is the space between two cells of a table, in heights of the line.
	cellGap = 1.1
	// lineStep and rowStep are how far apart, in those heights, the lines of a
	// paragraph and the rows of a table may be.
	lineStep = 2.6
	rowStep  = 5
	// maxColumns bounds the empty cells that aligning a table can add.
	maxColumns = 64
	// shortestWrapped is how many characters a line needs to be taken for a full one.
	shortestWrapped = 30
)

// Box is a rectangle. Y grows downwards.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width returns the box's width.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height returns the box's height.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Union returns the smallest box that holds both.
func (b Box) Union(other Box) Box {
	return Box{min(b.Left, other.Left), min(b.Top, other.Top), max(b.Right, other.Right), max(b.Bottom, other.Bottom)}
}

// Word is a piece of text between spaces.
type Word struct {
	Box
	Text  string
	Start int // where Page put it in the Text
}

// CharWidth returns the mean width of the word's characters.
func (w Word) CharWidth() float64 { return w.Width() / float64(utf8.RuneCountInString(w.Text)) }

// Line is one or more words in reading order.
type Line []Word

// Box returns the box around the line.
func (l Line) Box() Box {
	box := l[0].Box
	for _, word := range l[1:] {
		box = box.Union(word.Box)
	}
	return box
}

func (l Line) String() string {
	texts := make([]string, len(l))
	for i, word := range l {
		texts[i] = word.Text
	}
	return strings.Join(texts, " ")
}

// Cells splits the line at its wide gaps.
func (l Line) Cells() []Line {
	var cells []Line
	start := 0
	for i := 1; i < len(l); i++ {
		// A character's width keeps one space of a fixed-width font from counting.
		least := max(cellGap*max(l[i-1].Height(), l[i].Height()), 1.9*max(l[i-1].CharWidth(), l[i].CharWidth()))
		if l[i].Left-l[i-1].Right > least && !isListMarker(l[start:i], start) {
			cells, start = append(cells, l[start:i]), i
		}
	}
	return append(cells, l[start:])
}

// isListMarker reports whether a cell is only the bullet or number that opens its line.
func isListMarker(cell Line, position int) bool {
	if position > 0 || len(cell) > 1 {
		return false
	}
	last, size := utf8.DecodeLastRuneInString(cell[0].Text)
	if size == len(cell[0].Text) {
		return !unicode.IsLetter(last) && !unicode.IsDigit(last) && last != '#'
	}
	return len(cell[0].Text) <= 3 && (last == '.' || last == ')')
}

// Surface is what some lines stand on.
type Surface struct {
	Width  float64
	Screen bool // its text may be in a window anywhere, and a terminal wraps at any letter
}

// Page appends the lines of a page, and sets each word's Start. Lines that only
// the page's width broke are joined again, so that a value is whole wherever it falls.
func (t *Text) Page(lines []Line, on Surface) {
	rows := make([][]Line, len(lines))
	for i, line := range lines {
		rows[i] = line.Cells()
	}
	for start := 0; start < len(lines); {
		end := start + 1
		if len(rows[start]) > 1 {
			for end < len(lines) && len(rows[end]) > 1 && near(lines[end-1].Box(), lines[end].Box(), rowStep) {
				end++
			}
			t.alignedTable(rows[start:end])
		} else {
			for end < len(lines) && len(rows[end]) == 1 && near(lines[end-1].Box(), lines[end].Box(), lineStep) {
				end++
			}
			t.block(lines[start:end], on)
		}
		start = end
	}
}

// near reports whether below begins under above, and within so many heights of a line.
func near(above, below Box, heights float64) bool {
	step := below.Top - above.Top
	return step > 0 && step < heights*max(above.Height(), below.Height()) && below.Left < above.Right && above.Left < below.Right
}

func (t *Text) words(line Line) {
	for i := range line {
		if i > 0 {
			t.Add(" ")
		}
		line[i].Start = t.Len()
		t.Add(line[i].Text)
	}
}

// block appends lines that stand under one another.
func (t *Text) block(lines []Line, on Surface) {
	margin := math.Inf(-1)
	for _, line := range lines {
		margin = max(margin, line.Box().Right)
	}
	full, fullLines := make([]bool, len(lines)), 0
	for i := range len(lines) - 1 {
		if full[i] = isFull(lines[i], lines[i+1][0], margin); full[i] {
			fullLines++
		}
	}
	// The longest line of any list looks full. Running text reaches the page's
	// margin, or that of its column again and again.
	running := on.Screen || margin > 0.75*on.Width || fullLines >= 3 && 2*fullLines > len(lines)
	t.Gap()
	for i, line := range lines {
		t.words(line)
		switch {
		case i+1 < len(lines) && names(line, lines[i+1]):
			t.Add(colon(line.String()))
		case !running || !full[i]:
			t.Add("\n")
		case !brokenInWord(line, lines[i+1][0], margin, on):
			t.Add(" ")
		}
	}
}

// isFull reports whether next would not have fitted at the end of the line.
func isFull(line Line, next Word, margin float64) bool {
	opensItem := isListMarker(Line{next}, 0)
	return line.length() >= shortestWrapped && !opensItem && line.Box().Right+next.CharWidth()+next.Width() > margin
}

// brokenInWord reports whether next is the rest of the line's last word.
func brokenInWord(line Line, next Word, margin float64, on Surface) bool {
	last := line[len(line)-1]
	end, size := utf8.DecodeLastRuneInString(last.Text)
	start, _ := utf8.DecodeRuneInString(next.Text)
	switch {
	case isUnspaced(end) || isUnspaced(start):
		return true
	case len(last.Text) > size && strings.ContainsRune("-/@_", end):
		return true
	case margin-last.Right > 1.5*last.CharWidth(): // else a word is cut only where it meets the margin
		return false
	case on.Screen && on.Width-margin < 3*last.CharWidth() && margin-last.Right < 0.7*last.CharWidth():
		return true
	}
	return AreKeyPieces(last.Text, next.Text) || len(line) == 1 && !on.Screen && margin > 0.75*on.Width
}

// isUnspaced reports whether r is of a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// AreKeyPieces reports whether one word seems to end, and the next to begin, inside a key.
func AreKeyPieces(first, second string) bool {
	return isKeyPiece(first[strings.LastIndexAny(first, `=:"'`)+1:]) && isKeyPiece(strings.TrimRight(second, `=.,;:)"'`))
}

// isKeyPiece reports whether text looks like a part of a key, and like no word or number.
func isKeyPiece(text string) bool {
	if len(text) < 4 || strings.ContainsAny(text, ".,:=@") {
		return false
	}
	mixedCase := strings.ContainsFunc(text[1:], unicode.IsUpper) && strings.ContainsFunc(text, unicode.IsLower)
	return mixedCase || strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit)
}

// alignedTable appends rows of cells, each in the column that it stands in.
func (t *Text) alignedTable(rows [][]Line) {
	if len(rows) == 1 {
		t.Gap()
		for i, cell := range rows[0] {
			if i > 0 && names(rows[0][i-1], cell) {
				t.Add(colon(rows[0][i-1].String()))
			} else if i > 0 {
				t.Add("  ")
			}
			t.words(cell)
		}
		t.Add("\n")
		return
	}
	grid, aligned := align(rows)
	if !aligned {
		grid = rows
	}
	widest := slices.MaxFunc(grid, func(a, b []Line) int { return cmp.Compare(len(a), len(b)) })
	cell := func(row, column int) Line {
		if column < len(grid[row]) {
			return grid[row][column]
		}
		return nil
	}
	t.table(len(grid), len(widest),
		func(row, column int) string { return cell(row, column).String() },
		func(row, column int) { t.words(cell(row, column)) })
}

// align fills the rows up with empty cells. It fails if a cell spans columns.
func align(rows [][]Line) (grid [][]Line, ok bool) {
	var boxes, columns []Box
	for _, row := range rows {
		for _, cell := range row {
			boxes = append(boxes, cell.Box())
		}
	}
	slices.SortFunc(boxes, func(a, b Box) int { return cmp.Compare(a.Left, b.Left) })
	for _, box := range boxes {
		if last := len(columns) - 1; last >= 0 && box.Left < columns[last].Right {
			columns[last] = columns[last].Union(box)
		} else {
			columns = append(columns, box)
		}
	}
	if len(columns) > maxColumns {
		return nil, false
	}
	// A heading at the left over numbers at the right leaves a column for each.
	full := slices.ContainsFunc(rows, func(row []Line) bool { return len(row) == len(columns) })
	for _, row := range rows {
		cells, previous := make([]Line, len(columns)), -1
		for _, cell := range row {
			left := cell.Box().Left
			column := slices.IndexFunc(columns, func(c Box) bool { return left < c.Right })
			if !full || column <= previous {
				return nil, false
			}
			cells[column], previous = cell, column
		}
		grid = append(grid, cells)
	}
	return grid, true
}
