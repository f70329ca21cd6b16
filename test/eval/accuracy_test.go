package main

import (
	"os"
	"testing"

	"tunic/core/detect"
)

func newDetector(t *testing.T) *detect.Detector {
	t.Helper()
	d, err := detect.New(detect.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTallyCountsOverlapsOfTheSameLabel(t *testing.T) {
	var got tally
	got.add(newDetector(t), sample{
		Text:  "a@example.org b@example.org c@example.org none",
		Spans: []labelled{{0, 13, detect.Email}, {13, 20, detect.Email}, {28, 41, detect.Person}, {42, 46, detect.Email}},
	}, detect.Email)
	if want := (tally{found: 3, wanted: 3, spurious: 1, missed: 1, whole: 1}); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// TestRecallOnCorpora guards against a change that lets whole kinds of value through.
func TestRecallOnCorpora(t *testing.T) {
	dir := os.Getenv("TUNIC_CORPORA")
	if dir == "" {
		t.Skip("TUNIC_CORPORA is not set")
	}
	sets, err := readSets(dir)
	if err != nil {
		t.Fatal(err)
	}
	d := newDetector(t)
	for _, s := range sets {
		for _, c := range detect.Builtin() {
			var all tally
			for _, one := range s.samples {
				all.add(d, one, c)
			}
			if all.wanted >= 20 && all.recall() < 0.8 {
				t.Errorf("%s, %s: precision / recall is %v", s.name, c, &all)
			}
		}
	}
}

func TestACaseNeedsBothItsHalves(t *testing.T) {
	d, text := newDetector(t), "write to a@example.org today"
	for want, cases := range map[bool][]sample{
		true:  {{Text: text, Hide: []string{"a@example"}, Keep: []string{"today"}}},
		false: {{Text: text, Hide: []string{"today"}}, {Text: text, Keep: []string{"example"}}},
	} {
		for _, c := range cases {
			if c.passes(d) != want {
				t.Errorf("%+v: passes is not %v", c, want)
			}
		}
	}
}
