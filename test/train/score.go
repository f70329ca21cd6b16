package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"tunic/core/detect/person/tagger"
)

// tally counts a finding as right when it overlaps a label of its kind.
type tally struct{ found, right, wanted, met, whole int }

func (t *tally) add(s sample, names []tagger.Name, label tagger.Label) {
	wanted := slices.DeleteFunc(slices.Clone(s.Spans), func(l span) bool { return labelOf[l.Label] != label })
	found := slices.DeleteFunc(slices.Clone(names), func(n tagger.Name) bool { return n.Label != label || s.allowed(n.Start, n.End) == anyLabel })
	t.found, t.wanted = t.found+len(found), t.wanted+len(wanted)
	for _, n := range found {
		if slices.ContainsFunc(wanted, func(l span) bool { return l.Start < n.End && n.Start < l.End }) {
			t.right++
		}
	}
	for _, l := range wanted {
		if slices.ContainsFunc(found, func(n tagger.Name) bool { return l.Start < n.End && n.Start < l.End }) {
			t.met++
		}
		if slices.ContainsFunc(found, func(n tagger.Name) bool { return n.Start <= l.Start && l.End <= n.End }) {
			t.whole++
		}
	}
}

func share(part, all int) float64   { return float64(part) / float64(max(all, 1)) }
func (t *tally) precision() float64 { return share(t.right, t.found) }
func (t *tally) recall() float64    { return share(t.met, t.wanted) }
func (t *tally) f1() float64 {
	return 2 * t.precision() * t.recall() / max(t.precision()+t.recall(), 1e-9)
}

func printScores(to io.Writer, model tagger.Model, sets []set) error {
	out := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "Held out\tPERSON labels\tFound\tP / R\tF1\tWhole\tORG F1\tPLACE F1")
	for _, s := range sets {
		var tallies [tagger.Labels]tally
		for _, one := range s.samples {
			names := model.Find(one.Text)
			for label := tagger.Person; label < tagger.Labels; label++ {
				tallies[label].add(one, names, label)
			}
		}
		p := &tallies[tagger.Person]
		fmt.Fprintf(out, "%s\t%d\t%d\t%.2f / %.2f\t%.3f\t%.2f\t%.2f\t%.2f\n", s.name, p.wanted, p.found, p.precision(), p.recall(), p.f1(),
			share(p.whole, p.wanted), tallies[tagger.Organisation].f1(), tallies[tagger.Place].f1())
	}
	return out.Flush()
}
