package table

import (
	"slices"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// htmlPass reads the cells of HTML tables a tag at a time. A table's first row is its header.
type htmlPass struct {
	read    CellReader
	names   []string
	columns []column
	index   int
}

func (p *htmlPass) Reset()    { *p = htmlPass{read: p.read} }
func (p *htmlPass) Shift(int) {}

func (p *htmlPass) Scan(s *scan.Scanner, i int) (resume, hold int) {
	for {
		next := strings.IndexByte(s.Text[i:], '<')
		if next < 0 {
			return len(s.Text), len(s.Text)
		}
		i += next
		before := s.Checkpoint()
		if p.tag(s, i); s.Rollback(before) {
			if p.columns == nil {
				return i, len(s.Text)
			}
			return i, i
		}
		i++
	}
}

func (p *htmlPass) tag(s *scan.Scanner, i int) {
	end := s.SkipAny(i, "<table", "</table", "<tr", "<td", "<th")
	if end == i || !ascii.OneOf(s.At(end), "> \t\r\n") {
		return
	}
	switch {
	case s.Follows(end, "table"):
		p.Reset()
	case s.Follows(end, "tr"):
		if columns := newColumns(p.names); p.columns == nil && count(columns, nameColumn) > 0 && !slices.ContainsFunc(p.names, isNoColumnName) {
			p.columns = columns
		}
		p.names, p.index = p.names[:0], 0
	default:
		text := cellText(s, i)
		if s.Waiting() || p.index == maxColumns {
			return
		}
		if p.columns == nil {
			p.names = append(p.names, strings.Clone(strings.TrimSpace(s.Text[text.Start:text.End])))
		} else if p.index < len(p.columns) {
			p.read.cell(s, p.columns[p.index], text.Start, text.End)
		}
		p.index++
	}
}

// cellText returns the first text after the opening tags at i.
func cellText(s *scan.Scanner, i int) scan.Span {
	limit := i + maxCell
	until := func(c byte) {
		for i < limit && !s.Ended(i) && s.Text[i] != c {
			i++
		}
	}
	for first := true; i < limit && s.At(i) == '<' && s.At(i+1) != '/' && (first || s.SkipAny(i, "<td", "<th", "<tr") == i); first = false {
		until('>')
		i = s.Run(min(i+1, len(s.Text)), ascii.Space, scan.MaxToken)
	}
	start := i
	until('<')
	return scan.Span{Start: start, End: i}
}
