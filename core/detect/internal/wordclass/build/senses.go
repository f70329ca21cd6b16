package main

import (
	"math"
	"math/rand/v2"
	"strings"

	"tunic/core/detect/internal/lexicon"
)

// The meanings that a word's vector is sorted into. The first four are wordclass's senses.
const (
	common = iota
	place
	brand
	proper
	given
	family
	meanings
	unclear = -1
)

const (
	givenKinds  = lexicon.Given | lexicon.CommonGiven
	familyKinds = lexicon.Family | lexicon.CommonFamily | lexicon.Famous
)

// seedMeaning returns the meaning of a word of which the lexicon and its capitals leave no doubt.
func seedMeaning(w *word, german bool) int {
	kind := w.key.Kind()
	only := func(k lexicon.Kind) bool { return kind != 0 && kind&^k == 0 }
	switch {
	case len(w.text) < 3:
		return unclear
	case w.lower > 0.6*w.total() && kind&(lexicon.CommonGiven|lexicon.Product) == 0:
		return common
	case w.lower > 0.4*w.total():
		return unclear
	case only(lexicon.Product), kind == 0 && w.mixed > 0.5*w.total(), kind == 0 && w.upper > 0.7*w.total() && w.upper > 1e-5:
		return brand
	case w.capitalised < 0.5*w.total():
		return unclear
	case german && (only(lexicon.RareWord|lexicon.Word|lexicon.CommonWord) || kind == 0 && isGermanNoun(w.text)):
		return common
	case only(lexicon.Place):
		return place
	case only(lexicon.Proper):
		return proper
	case only(givenKinds), only(givenKinds|lexicon.Family) && kind&lexicon.CommonGiven != 0:
		return given
	case only(familyKinds):
		return family
	}
	return unclear
}

// isGermanNoun reports whether text has a noun's ending, or is a long compound of an everyday word.
func isGermanNoun(text string) bool {
	for _, ending := range []string{"ung", "ungen", "heit", "keit", "schaft", "tion", "ismus", "ität"} {
		if strings.HasSuffix(text, ending) && len(text) > 8 {
			return true
		}
	}
	for i := range text {
		if i >= 5 && len(text)-i >= 5 && lexicon.KeyOf(text[i:]).Kind() == lexicon.RareWord {
			return true
		}
	}
	return false
}

// classifier is a multinomial logistic regression from a vector to its meaning.
type classifier struct {
	weights [meanings]vector
	bias    [meanings]float32
}

func (c *classifier) predict(v *vector) (p [meanings]float64) {
	sum := 0.0
	for m := range p {
		p[m] = math.Exp(float64(c.weights[m].dot(v) + c.bias[m]))
		sum += p[m]
	}
	for m := range p {
		p[m] /= sum
	}
	return p
}

// trainClassifier learns from the words whose meaning is clear, so as to judge all the others.
func trainClassifier(words []*word, german bool) *classifier {
	var seeds [meanings][]*vector
	for _, w := range words[:min(len(words), 200_000)] {
		if m := seedMeaning(w, german); m != unclear {
			seeds[m] = append(seeds[m], w.vector)
		}
	}
	// Meanings are drawn at set rates, since the number of seeds says more of the lexicon than of the language.
	draws := []int{common, common, common, common, place, place, brand, brand, proper, given, family, family}
	const steps = 300_000
	c, random := new(classifier), rand.New(rand.NewPCG(1, 1))
	for step := range steps {
		want := draws[step%len(draws)]
		v := seeds[want][random.IntN(len(seeds[want]))]
		rate := 1 - float64(step)/steps
		for m, p := range c.predict(v) {
			if m == want {
				p--
			}
			c.weights[m].add(v, float32(-rate*p))
			c.bias[m] -= float32(0.05 * rate * p)
		}
	}
	return c
}
