package scan

import (
	"cmp"
	"slices"
)

// candidate is a finding that may still merge with others.
type candidate struct {
	Finding
	weight int // the length of the part that gave it its category
}

// Span is the text from Start to End.
type Span struct{ Start, End int }

func (c candidate) outranks(other candidate, by *Settings) bool {
	if blocked := slices.Contains(by.Blocked, c.Category); blocked != slices.Contains(by.Blocked, other.Category) {
		return blocked
	}
	// A key before an @ must not come back as freely as an e-mail address.
	if secret := c.Category == Secret; secret != (other.Category == Secret) && c.weight != other.weight {
		return secret
	}
	return cmp.Or(
		cmp.Compare(other.weight, c.weight),
		cmp.Compare(by.Rank(c.Category), by.Rank(other.Category)),
		cmp.Compare(c.Category, other.Category),
		cmp.Compare(c.Rule, other.Rule),
	) < 0
}

// Settle merges the candidates and hands out those that end by limit, before
// which no new one can start. It returns how far the text is decided.
func (s *Scanner) Settle(limit int) (found []Finding, settled int) {
	s.merge()
	slices.SortFunc(s.exempt, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	done := 0
	for _, c := range s.found {
		if c.End > limit {
			limit = min(limit, c.Start)
			break
		}
		done++
		if s.passExempt(c.Start); c.End > s.exemptUntil {
			found = append(found, c.Finding)
		}
	}
	s.passExempt(limit)
	s.found = slices.Delete(s.found, 0, done)
	return found, limit
}

// passExempt takes in the never-hide values that start at or before i.
func (s *Scanner) passExempt(i int) {
	for len(s.exempt) > 0 && s.exempt[0].Start <= i {
		s.exemptUntil = max(s.exemptUntil, s.exempt[0].End)
		s.exempt = s.exempt[1:]
	}
}

func (s *Scanner) merge() {
	if len(s.found) < 2 {
		return
	}
	slices.SortFunc(s.found, func(a, b candidate) int { return cmp.Compare(a.Start, b.Start) })
	merged := s.found[:1]
	for _, c := range s.found[1:] {
		last := &merged[len(merged)-1]
		if c.Start >= last.End {
			merged = append(merged, c)
			continue
		}
		last.End = max(last.End, c.End)
		if c.outranks(*last, s.Settings) {
			last.Category, last.Rule, last.weight = c.Category, c.Rule, c.weight
		}
	}
	s.found = merged
}

// Pending counts the findings and never-hide values that are not settled yet.
func (s *Scanner) Pending() int { return len(s.found) + len(s.exempt) }
