package redact

import (
	"cmp"
	"slices"
)

func sortHits(hits []hit) {
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.source, b.source))
	})
}

// merge returns hits that do not overlap, in order. Hits that hide are joined;
// the others give way to them.
func merge(hits []hit) []hit {
	sortHits(hits)
	merged := hits[:0]
	for _, h := range hits {
		last := len(merged) - 1
		switch {
		case last < 0 || h.start >= merged[last].end:
			merged = append(merged, h)
		case h.source < lookalike && merged[last].source < lookalike:
			merged[last].end = max(merged[last].end, h.end)
		case h.source < merged[last].source:
			merged[last] = h
		}
	}
	return merged
}
