package textview

import (
	"slices"
	"strings"
	"unicode"
)

// piece is a part of a line that has one colour and one direction.
type piece struct {
	start, end int
	highlight  *Highlight
	backwards  bool // it is read from right to left
	x, width   float32
}

// pieces returns one side of a row from left to right.
func (v *View) pieces(r row, side int) []piece {
	content := v.blocks[r.block].Sides[side]
	at, end := int(r.spans[side].start), int(r.spans[side].end)
	var all []piece
	add := func(to int, highlight *Highlight) {
		if to > at {
			all, at = append(all, piece{start: at, end: to, highlight: highlight}), to
		}
	}
	for _, highlight := range content.highlightsFrom(at) {
		if highlight.Start >= end {
			break
		}
		add(highlight.Start, nil)
		add(min(highlight.End, end), &highlight)
	}
	add(end, nil)
	if strings.ContainsFunc(v.line(r, side), readsBackwards) {
		all = reorder(content.Text, all)
	}
	var x float32
	for i := range all {
		p := &all[i]
		p.x, p.width = x, face().Width(content.Text[p.start:p.end])
		x += p.width
	}
	return all
}

func readsBackwards(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko) && !unicode.IsDigit(r)
}

type direction uint8

const (
	neutral direction = iota
	forwards
	backwards
)

func directionOf(r rune, before direction) direction {
	switch {
	case readsBackwards(r):
		return backwards
	case unicode.IsMark(r):
		return before
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return forwards
	}
	return neutral
}

// reorder sets out a line that has Arabic or Hebrew, as Unicode's bidirectional
// algorithm does with two levels. Fyne orders only the letters of one word. A
// label counts as a word of the sentence around it, so that both sides read alike.
func reorder(text string, pieces []piece) []piece {
	type word struct {
		piece
		way direction
	}
	var words []word
	for _, p := range pieces {
		whole := text[p.start:p.end]
		if p.highlight != nil && !strings.ContainsFunc(whole, readsBackwards) {
			words = append(words, word{p, neutral})
			continue
		}
		way := neutral
		for i, r := range whole {
			if next := directionOf(r, way); i == 0 || next != way {
				if i > 0 {
					words[len(words)-1].end = p.start + i
				}
				way = next
				words = append(words, word{piece{start: p.start + i, end: p.end, highlight: p.highlight, backwards: way == backwards}, way})
			}
		}
	}
	strong := func(w word) bool { return w.way != neutral }
	base := words[slices.IndexFunc(words, strong)].way
	for i, before := 0, base; i < len(words); i++ {
		if w := &words[i]; strong(*w) {
			before = w.way
		} else if next := slices.IndexFunc(words[i:], strong); next >= 0 && words[i+next].way == before {
			w.way = before
		} else {
			w.way = base
		}
	}
	for i := 0; i < len(words); i++ {
		from := i
		for i < len(words) && words[i].way != base {
			i++
		}
		slices.Reverse(words[from:i])
	}
	if base == backwards {
		slices.Reverse(words)
	}
	pieces = pieces[:0]
	for _, w := range words {
		pieces = append(pieces, w.piece)
	}
	return pieces
}
