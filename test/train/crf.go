package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"tunic/core/detect/person/tagger"
)

// labelSet is the labels that a word may have. The loss is silent about those that a set does not tell apart.
type labelSet uint8

const anyLabel labelSet = 1<<tagger.Labels - 1

func only(l tagger.Label) labelSet { return 1 << l }

// example is a run of words with their labels.
type example struct {
	tokens  []tagger.Token
	allowed []labelSet
	weight  float32
}

func examplesOf(text string, weight float32, allowed func(start, end int) labelSet) (examples []example) {
	for _, tokens := range tagger.Runs(text) {
		e := example{tokens: tokens, weight: weight}
		for _, t := range tokens {
			e.allowed = append(e.allowed, allowed(t.Start, t.End))
		}
		examples = append(examples, e)
	}
	return examples
}

const (
	epochs   = 6
	rate     = 0.08
	damping  = 0.3 // AdaGrad's starting sum, which keeps a rare feature's weight small
	dropout  = 0.2
	minCount = 2
)

type perLabel [tagger.Labels]float64

// slot is the weights of the one feature that has a place in it.
type slot struct {
	feature         tagger.Feature
	weight, squares [tagger.Labels]float32
}

type trainer struct {
	slots  []slot
	random *rand.Rand
}

// fit trains a conditional random field by AdaGrad.
func fit(examples []example, random *rand.Rand) tagger.Model {
	t := trainer{slots: assignSlots(examples), random: random}
	// The weights are the mean of several moments in the later epochs, which evens out the order of the examples.
	sums, moments := make([]perLabel, len(t.slots)), 0.0
	for epoch := range epochs {
		for part := range slices.Chunk(random.Perm(len(examples)), len(examples)/8+1) {
			for _, i := range part {
				t.learn(examples[i])
			}
			if epoch < epochs/2 {
				continue
			}
			for i, s := range t.slots {
				for l, weight := range s.weight {
					sums[i][l] += float64(weight)
				}
			}
			moments++
		}
	}
	model := make([]byte, 0, 4*tagger.Slots)
	for i, s := range t.slots {
		model = append(model, s.feature.Fingerprint())
		for _, sum := range sums[i][tagger.Person:] {
			model = append(model, byte(int8(max(-127, min(127, math.Round(sum/moments*tagger.Unit))))))
		}
	}
	return tagger.Model(model)
}

// assignSlots gives each slot to the most frequent feature that wants it.
func assignSlots(examples []example) []slot {
	counts := map[tagger.Feature]int32{}
	for _, e := range examples {
		for i, token := range e.tokens {
			for _, f := range token.Features {
				counts[f]++
			}
			for previous := tagger.Person; previous < tagger.Labels && i > 0; previous++ {
				for _, f := range token.Edges[previous] {
					counts[f]++
				}
			}
		}
	}
	slots := make([]slot, tagger.Slots)
	for f, count := range counts {
		s := &slots[f.Slot()]
		if held := counts[s.feature]; count >= minCount && (count > held || count == held && f < s.feature) {
			s.feature = f
		}
	}
	return slots
}

// potentials returns the exponential of each label's score.
func (t *trainer) potentials(features []tagger.Feature, scale float64) (p perLabel) {
	var sum [tagger.Labels]float32
	for _, f := range features {
		if s := &t.slots[f.Slot()]; s.feature == f {
			for l := range sum {
				sum[l] += s.weight[l]
			}
		}
	}
	for l := range p {
		p[l] = math.Exp(max(-25, min(25, scale*float64(sum[l]))))
	}
	return p
}

func (t *trainer) update(features []tagger.Feature, want, got perLabel, weight float32) {
	for l := tagger.Person; l < tagger.Labels; l++ {
		gradient := weight * float32(want[l]-got[l])
		if -1e-3 < gradient && gradient < 1e-3 {
			continue
		}
		for _, f := range features {
			if s := &t.slots[f.Slot()]; s.feature == f {
				s.squares[l] += gradient * gradient
				s.weight[l] += rate * gradient / float32(math.Sqrt(float64(s.squares[l]+damping)))
			}
		}
	}
}

// chain holds, for each word, a number for each pair of the label before and its own.
// The first word follows an Other.
type chain [][tagger.Labels]perLabel

func (t *trainer) learn(e example) {
	potentials, kept := make(chain, len(e.tokens)), make([][]tagger.Feature, len(e.tokens))
	for i, token := range e.tokens {
		kept[i] = slices.DeleteFunc(slices.Clone(token.Features), func(tagger.Feature) bool { return t.random.Float32() < dropout })
		own := t.potentials(kept[i], 1/(1-dropout))
		potentials[i][tagger.Other] = own
		for previous := tagger.Person; previous < tagger.Labels && i > 0; previous++ {
			for l, edge := range t.potentials(token.Edges[previous][:], 1) {
				potentials[i][previous][l] = edge * own[l]
			}
		}
	}
	want, got := potentials.marginals(e.allowed), potentials.marginals(slices.Repeat([]labelSet{anyLabel}, len(e.tokens)))
	for i, token := range e.tokens {
		var wanted, expected perLabel
		for previous := range tagger.Labels {
			for l := range tagger.Labels {
				wanted[l] += want[i][previous][l]
				expected[l] += got[i][previous][l]
			}
			if previous != tagger.Other && i > 0 {
				t.update(token.Edges[previous][:], want[i][previous], got[i][previous], e.weight)
			}
		}
		t.update(kept[i], wanted, expected, e.weight)
	}
}

// marginals returns the probability of each pair of labels, among the labellings that are allowed.
func (c chain) marginals(allowed []labelSet) chain {
	forward, backward := make([]perLabel, len(c)+1), make([]perLabel, len(c)+1)
	forward[0][tagger.Other], backward[len(c)] = 1, perLabel{1, 1, 1, 1}
	result := slices.Clone(c)
	for i := range result {
		for previous := range tagger.Labels {
			for l := range tagger.Labels {
				if allowed[i]&only(l) == 0 {
					result[i][previous][l] = 0
				}
				forward[i+1][l] += forward[i][previous] * result[i][previous][l]
			}
		}
	}
	total := 0.0
	for _, sum := range forward[len(c)] {
		total += sum
	}
	for i := len(c) - 1; i >= 0; i-- {
		for previous := range tagger.Labels {
			for l := range tagger.Labels {
				onward := result[i][previous][l] * backward[i+1][l]
				backward[i][previous] += onward
				result[i][previous][l] = forward[i][previous] * onward / total
			}
		}
	}
	return result
}
