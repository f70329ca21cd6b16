package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tunic/core/detect"
)

type labelled struct {
	Start, End int
	Label      detect.Category
}

type sample struct {
	Text  string
	Spans []labelled

	// A case has these instead of spans.
	Kind       string
	Hide, Keep []string
}

type set struct {
	name    string
	samples []sample
}

func readSets(dir string) ([]set, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("-corpora %q holds no .jsonl file", dir)
	}
	var sets []set
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		s := set{name: strings.TrimSuffix(filepath.Base(file), ".jsonl")}
		for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
			if strings.TrimSpace(line) == "" {
				continue
			}
			var one sample
			if err := json.Unmarshal([]byte(line), &one); err != nil {
				return nil, fmt.Errorf("%s: sample %d: %w", file, len(s.samples)+1, err)
			}
			s.samples = append(s.samples, one)
		}
		sets = append(sets, s)
	}
	return sets, nil
}

// compare returns a sample's findings and labels of one category, and those of each that overlap none of the other.
func compare(d *detect.Detector, s sample, c detect.Category) (found, wanted, spurious, missed []labelled) {
	for _, f := range d.Find("", s.Text) {
		if f.Category == c || f.Category == detect.CNPhone && c == detect.Phone {
			found = append(found, labelled{f.Start, f.End, c})
		}
	}
	wanted = slices.DeleteFunc(slices.Clone(s.Spans), func(l labelled) bool { return l.Label != c })
	return found, wanted, unmatched(found, wanted), unmatched(wanted, found)
}

func unmatched(spans, others []labelled) []labelled {
	return slices.DeleteFunc(slices.Clone(spans), func(a labelled) bool {
		return slices.ContainsFunc(others, func(b labelled) bool { return a.Start < b.End && b.Start < a.End })
	})
}

type tally struct{ found, wanted, spurious, missed, whole int }

func (t *tally) add(d *detect.Detector, s sample, c detect.Category) {
	found, wanted, spurious, missed := compare(d, s, c)
	t.found, t.wanted = t.found+len(found), t.wanted+len(wanted)
	t.spurious, t.missed = t.spurious+len(spurious), t.missed+len(missed)
	for _, w := range wanted {
		if slices.ContainsFunc(found, func(f labelled) bool { return f.Start <= w.Start && w.End <= f.End }) {
			t.whole++
		}
	}
}

func share(part, all int) float64   { return float64(part) / float64(max(all, 1)) }
func (t *tally) precision() float64 { return share(t.found-t.spurious, t.found) }
func (t *tally) recall() float64    { return share(t.wanted-t.missed, t.wanted) }
func (t *tally) String() string     { return fmt.Sprintf("%.3f / %.3f", t.precision(), t.recall()) }

func (t *tally) f1() float64 {
	return 2 * t.precision() * t.recall() / max(t.precision()+t.recall(), 1e-9)
}

// target is the least precision, recall and F1 that a category is to reach.
type target struct{ precision, recall, f1 float64 }

var targets = map[detect.Category]target{
	detect.Email: {f1: 0.99}, detect.IBAN: {f1: 0.99}, detect.USSSN: {f1: 0.99}, detect.CreditCard: {f1: 0.99},
	detect.Phone: {f1: 0.85}, detect.Person: {precision: 0.85, recall: 0.85}, detect.Address: {f1: 0.65},
	detect.Secret: {precision: 0.88, recall: 0.75},
}

// incomplete names the set that leaves many values unlabelled, so that only its recall means anything.
const incomplete = "ambient_docs"

func (t *tally) judge(setName string, c detect.Category) string {
	want, ok := targets[c]
	switch {
	case !ok:
		return ""
	case setName == incomplete:
		least := max(want.recall, want.f1)
		if c == detect.Address {
			least = 0.9
		}
		return verdict(t.recall() >= least, fmt.Sprint("R ≥ ", least))
	case want.f1 > 0:
		return verdict(t.f1() >= want.f1, fmt.Sprint("F1 ≥ ", want.f1))
	}
	return verdict(t.precision() >= want.precision && t.recall() >= want.recall, fmt.Sprint("P ≥ ", want.precision, ", R ≥ ", want.recall))
}

func printAccuracy(out io.Writer, d *detect.Detector, sets []set) {
	fmt.Fprintln(out, "Set\tCategory\tLabels\tP / R\tF1\tCovered whole\tEven lines\tOdd lines\tTarget")
	for _, s := range sets {
		for _, c := range detect.Builtin() {
			var all tally
			var halves [2]tally
			for i, one := range s.samples {
				all.add(d, one, c)
				halves[i%2].add(d, one, c)
			}
			if all.wanted > 0 {
				fmt.Fprintf(out, "%s\t%s\t%d\t%v\t%.3f\t%.3f\t%v\t%v\t%s\n",
					s.name, c, all.wanted, &all, all.f1(), share(all.whole, all.wanted), &halves[0], &halves[1], all.judge(s.name, c))
			}
		}
	}
}

// listMistakes shows even lines only, counted from 0, so that the odd ones stay a fair test.
func listMistakes(d *detect.Detector, sets []set, c detect.Category) {
	for _, s := range sets {
		if !slices.ContainsFunc(s.samples, func(one sample) bool {
			return slices.ContainsFunc(one.Spans, func(l labelled) bool { return l.Label == c })
		}) {
			continue
		}
		for i := 0; i < len(s.samples); i += 2 {
			_, _, spurious, missed := compare(d, s.samples[i], c)
			for _, l := range spurious {
				fmt.Printf("%s spurious %q\n", s.name, excerpt(s.samples[i].Text, l.Start, l.End))
			}
			for _, l := range missed {
				fmt.Printf("%s missed %q\n", s.name, excerpt(s.samples[i].Text, l.Start, l.End))
			}
		}
	}
}

func excerpt(text string, start, end int) string {
	const margin, longest = 28, 70
	return strings.ToValidUTF8(text[max(0, start-margin):start]+"«"+text[start:min(end, start+longest)]+"»"+text[end:min(len(text), end+margin)], "")
}
