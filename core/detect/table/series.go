package table

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// seriesPass reads a table that is written a column at a time, as pandas does
// by default: {"ssn": {"0": "536907481"}} or {"ssn": ["536907481"]}.
type seriesPass struct {
	read    CellReader
	column  column // tells nothing outside a series
	indexed bool   // a row's number stands before each value
}

func (p *seriesPass) Reset()    { p.column = column{} }
func (p *seriesPass) Shift(int) {}

func (p *seriesPass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for {
		step := p.value
		if !p.column.tells() {
			colon := strings.IndexByte(s.Text[i:], ':')
			if colon < 0 {
				return len(s.Text), len(s.Text)
			}
			if i, step = i+colon, p.open; !s.Is(i-1, ascii.Quote) {
				i++
				continue
			}
		}
		before, was := s.Checkpoint(), *p
		next := step(s, i)
		if s.Rollback(before) {
			*p = was
			return i, i
		}
		i = next
	}
}

// open starts a series if one follows the name that ends before the colon.
func (p *seriesPass) open(s *scan.Scanner, colon int) int {
	bracket := s.Run(colon+1, ascii.Blank, 1)
	if !ascii.OneOf(s.At(bracket), "[{") {
		return colon + 1
	}
	before := s.Text[max(0, colon-scan.MaxName) : colon-1]
	if name := before[strings.LastIndexByte(before, s.Text[colon-1])+1:]; anyTells([]string{name}) {
		p.column, p.indexed = newColumn(strings.Clone(name)), s.Text[bracket] == '{'
		// A plain list may as well hold a field's rules or errors: "password": ["required"].
		p.column.unsure = !p.indexed
	}
	return bracket + 1
}

// value reads the next value of the series, or ends it.
func (p *seriesPass) value(s *scan.Scanner, i int) int {
	c := p.column
	p.column = column{}
	start := s.Run(i, ascii.Space, scan.MaxName)
	if p.indexed {
		first := s.Run(start, ascii.Quote, 1)
		last := s.Run(first, ascii.Digit, scan.MaxName)
		colon := s.Run(last, ascii.Quote, 1)
		if last == first || s.At(colon) != ':' {
			return i
		}
		start = s.Run(colon+1, ascii.Blank, 1)
	}
	end, whole := itemEnd(s, start, start+maxCell)
	next := s.Run(end, ascii.Space, scan.MaxName)
	if !whole || !ascii.OneOf(s.At(next), ",]}") || s.Waiting() {
		return i
	}
	if s.Is(start, ascii.Quote|ascii.Digit) {
		p.read.cell(s, c, start, end)
	}
	if s.Text[next] == ',' {
		p.column = c
	}
	return next + 1
}
