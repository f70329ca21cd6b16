package textview

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// selection runs from where a drag began to where it is, within one side.
type selection struct{ anchor, head Place }

func (s selection) ordered() (from, to Place) {
	if s.head.Block < s.anchor.Block || s.head.Block == s.anchor.Block && s.head.Offset < s.anchor.Offset {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

// within returns the selected part of a range; from ≥ to if there is none.
func (s selection) within(block, side, start, end int) (from, to int) {
	first, last := s.ordered()
	if side != first.Side || block < first.Block || block > last.Block {
		return 0, 0
	}
	if block == first.Block {
		start = max(start, first.Offset)
	}
	if block == last.Block {
		end = min(end, last.Offset)
	}
	return start, end
}

func everything(side int) selection {
	return selection{Place{Side: side}, Place{Block: math.MaxInt, Side: side}}
}

// Selected returns the selected text, with an empty line between blocks.
func (v *View) Selected() string { return v.text(v.selection) }

// Selection returns the ends of the selection, in order.
func (v *View) Selection() (from, to Place) { return v.selection.ordered() }

// Text returns all of one side.
func (v *View) Text(side int) string { return v.text(everything(side)) }

func (v *View) text(s selection) string {
	var pieces []string
	for b, block := range v.blocks {
		text := block.Sides[s.anchor.Side].Text
		if from, to := s.within(b, s.anchor.Side, 0, len(text)); from < to {
			pieces = append(pieces, text[from:to])
		}
	}
	return strings.Join(pieces, "\n\n")
}

func (v *View) highlightAt(at Place) (_ selection, found bool) {
	if at.Block >= len(v.blocks) {
		return selection{}, false
	}
	rest := v.blocks[at.Block].Sides[at.Side].highlightsFrom(at.Offset)
	if len(rest) == 0 || rest[0].Start > at.Offset {
		return selection{}, false
	}
	return selection{Place{at.Block, at.Side, rest[0].Start}, Place{at.Block, at.Side, rest[0].End}}, true
}

// wordAt selects the highlight at a place, or else the word.
func (v *View) wordAt(at Place) selection {
	if len(v.blocks) == 0 {
		return selection{}
	}
	side, from, to := v.blocks[at.Block].Sides[at.Side], at, at
	if found, ok := v.highlightAt(at); ok {
		return found
	}
	inWord := func(r rune) bool {
		return r != utf8.RuneError && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_')
	}
	from.Offset = len(strings.TrimRightFunc(side.Text[:at.Offset], inWord))
	to.Offset = len(side.Text) - len(strings.TrimLeftFunc(side.Text[at.Offset:], inWord))
	return selection{from, to}
}
