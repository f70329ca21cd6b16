package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tunic/core/detect/person/tagger"
)

type span struct {
	Start, End int
	Label      string
}

type sample struct {
	Text  string
	Spans []span
}

// add appends another sample.
func (s *sample) add(more sample) {
	for _, l := range more.Spans {
		s.Spans = append(s.Spans, span{len(s.Text) + l.Start, len(s.Text) + l.End, l.Label})
	}
	s.Text += more.Text
}

// rewrite returns s with each labelled part, and each part between them, put through change.
func (s sample) rewrite(change func(text, label string) string) (out sample) {
	done := 0
	for _, l := range s.Spans {
		if l.Start < done {
			continue
		}
		out.Text += change(s.Text[done:l.Start], "")
		out.add(labelledAs(change(s.Text[l.Start:l.End], l.Label), l.Label))
		done = l.End
	}
	out.Text += change(s.Text[done:], "")
	return out
}

func (s sample) inCase(change func(string) string) sample {
	return s.rewrite(func(text, _ string) string { return change(text) })
}

func labelledAs(text, label string) sample { return sample{text, []span{{0, len(text), label}}} }

type set struct {
	name    string
	samples []sample
}

func readSets(dir string) ([]set, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.jsonl.gz"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("-sets %q holds no .jsonl.gz file", dir)
	}
	var sets []set
	for _, file := range files {
		samples, err := readSamples(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		sets = append(sets, set{strings.TrimSuffix(filepath.Base(file), ".jsonl.gz"), samples})
	}
	return sets, nil
}

func readSamples(path string) (samples []sample, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	for lines := json.NewDecoder(unzipped); lines.More(); {
		var s sample
		if err := lines.Decode(&s); err != nil {
			return nil, fmt.Errorf("sample %d: %w", len(samples)+1, err)
		}
		if slices.ContainsFunc(s.Spans, func(l span) bool { return l.Start < 0 || l.End <= l.Start || l.End > len(s.Text) }) {
			return nil, fmt.Errorf("sample %d: a span lies outside its text", len(samples)+1)
		}
		slices.SortStableFunc(s.Spans, func(a, b span) int { return a.Start - b.Start })
		samples = append(samples, s)
	}
	return samples, nil
}

// split holds out two tenths of each set, each in one piece, so that few documents lie on both sides.
func split(sets []set) (kept, heldOut []set) {
	for _, s := range sets {
		keep, hold := set{name: s.name}, set{name: s.name}
		for i, one := range s.samples {
			if tenth := i * 10 / len(s.samples); tenth%5 == 2 {
				hold.samples = append(hold.samples, one)
			} else {
				keep.samples = append(keep.samples, one)
			}
		}
		kept, heldOut = append(kept, keep), append(heldOut, hold)
	}
	return kept, heldOut
}

var labelOf = map[string]tagger.Label{"PERSON": tagger.Person, "ORG": tagger.Organisation, "LOCATION": tagger.Place}

// allowed returns the labels that the word from start to end may have.
func (s sample) allowed(start, end int) labelSet {
	for _, l := range s.Spans {
		if l.Start >= end || start >= l.End {
			continue
		}
		switch l.Label {
		case "HANDLE", "EMAIL", "ADDRESS":
			return anyLabel
		case "PRODUCT", "MISC":
			return only(tagger.Other) | only(tagger.Organisation)
		}
		return only(labelOf[l.Label])
	}
	return only(tagger.Other)
}

// treatment is how a set is used. The zero value suits one that is not listed.
type treatment struct {
	discount  float32 // taken off its weight of 1
	english   bool
	unlabeled labelSet // what a word without a label may still be
}

var treatments = map[string]treatment{
	"wnut17_train":  {english: true, discount: 0.2},
	"wnut17_dev":    {english: true},
	"btc":           {english: true},
	"wikigold":      {english: true},
	"crossner":      {english: true, discount: 0.2},
	"sec":           {english: true},
	"gum":           {english: true, discount: 0.3},
	"litbank":       {english: true, discount: 0.3, unlabeled: only(tagger.Organisation) | only(tagger.Place)},
	"stackoverflow": {english: true, discount: 0.3},
	"meddocan":      {discount: 0.7, unlabeled: only(tagger.Organisation) | only(tagger.Place)},
	"norne":         {discount: 0.6},
}

// setExamples returns the sets as they are, and again with other names and in other letter case.
func setExamples(sets []set, g *generator) (examples []example) {
	for _, s := range sets {
		how := treatments[s.name]
		use := func(text sample, weight float32) {
			examples = append(examples, examplesOf(text.Text, weight*(1-how.discount), func(start, end int) labelSet {
				allowed := text.allowed(start, end)
				if allowed == only(tagger.Other) {
					allowed |= how.unlabeled
				}
				return allowed
			})...)
		}
		for _, text := range paragraphs(s.samples, g) {
			use(text, 1)
			// The sets are full of the famous, and Tunic's users write of people whom nobody knows.
			if how.english || s.name == "germeval" {
				use(text.rewrite(g.otherName), 0.5)
			}
			switch chance := g.random.Float64(); {
			case chance > 0.9:
				use(text.rewrite(g.wrapLines), 0.5)
			case chance < 0.02:
				use(text.inCase(strings.ToUpper), 0.5)
			case chance < 0.15, chance < 0.5 && how.english:
				use(text.inCase(strings.ToLower), 0.5)
			}
		}
	}
	return examples
}

// paragraphs joins some sentences to the next, since a real text seldom starts with each.
func paragraphs(samples []sample, g *generator) (joined []sample) {
	for i, s := range samples {
		if i == 0 || len(s.Text) > 1000 || g.random.IntN(3) == 0 {
			joined = append(joined, sample{})
		} else if last := &joined[len(joined)-1]; strings.HasSuffix(last.Text, ".") && g.random.IntN(4) > 0 {
			last.Text += " "
		} else {
			last.Text += "\n"
		}
		joined[len(joined)-1].add(s)
	}
	return joined
}
