package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tunic/core/detect/person/tagger"
)

func toyGenerator(grammar string) (*generator, error) {
	files := fstest.MapFS{"grammar/toy.txt": {Data: []byte(grammar)}}
	return newGenerator(files, map[string][]string{"word": {"Zorblat", "Quenvik", "Draxmoor", "Yllith"}}, rand.New(rand.NewPCG(1, 1)))
}

func TestGrammarKeepsLabelsOnTheirWords(t *testing.T) {
	g, err := toyGenerator("[who=PERSON] Zoë Ng\n[text]\n{é|é}¶⟦{^who}⟧ {_who}\n")
	if err != nil {
		t.Fatal(err)
	}
	got := g.generate("text")
	if want := []span{{4, 11, "PERSON"}, {13, 20, "PERSON"}}; got.Text != "é\n{ZOË NG} zoë ng" || !slices.Equal(got.Spans, want) {
		t.Errorf("got %q %v", got.Text, got.Spans)
	}
	if _, err := toyGenerator("[text] {nobody}"); err == nil || !strings.Contains(err.Error(), "{nobody}") {
		t.Errorf("a missing rule gives %v", err)
	}
}

func TestTrainingLearnsContextAndRepeatsItself(t *testing.T) {
	train := func() tagger.Model {
		g, err := toyGenerator("[who=PERSON] {word} {word}\n[where=LOCATION] {word}\n[text] we met {who} there|we live in {where} now|run the {word} tool")
		if err != nil {
			t.Fatal(err)
		}
		var examples []example
		for range 200 {
			s := g.generate("text")
			examples = append(examples, examplesOf(s.Text, 1, s.allowed)...)
		}
		return fit(examples, g.random)
	}
	model := train()
	got := model.Find("we met Vondrel Aspith there\nwe live in Krellby now\nrun the Oxtrim tool")
	if want := []tagger.Name{{Start: 7, End: 21, Label: tagger.Person}, {Start: 39, End: 46, Label: tagger.Place}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if train() != model {
		t.Error("a second training gave other weights")
	}
	if len(model) != len(tagger.Trained()) {
		t.Errorf("the trainer writes %d bytes, and the tagger holds %d", len(model), len(tagger.Trained()))
	}
}

func TestMarginalsAgreeWithCountingEveryLabelling(t *testing.T) {
	random, c := rand.New(rand.NewPCG(2, 2)), make(chain, 3)
	for i := range c {
		for previous := range tagger.Labels {
			for l := range tagger.Labels {
				c[i][previous][l] = random.Float64()
			}
		}
	}
	allowed := []labelSet{anyLabel, only(tagger.Other) | only(tagger.Place), anyLabel}
	var last [tagger.Labels]perLabel
	total := 0.0
	for first := range tagger.Labels {
		for _, second := range []tagger.Label{tagger.Other, tagger.Place} {
			for third := range tagger.Labels {
				p := c[0][tagger.Other][first] * c[1][first][second] * c[2][second][third]
				last[second][third] += p
				total += p
			}
		}
	}
	for second, row := range c.marginals(allowed)[2] {
		for third, got := range row {
			if want := last[second][third] / total; math.Abs(got-want) > 1e-12 {
				t.Errorf("%d then %d: got %v, want %v", second, third, got, want)
			}
		}
	}
}
