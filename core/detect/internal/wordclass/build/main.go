// Command build makes wordclass's table.bin, in the current directory, from the lexicon
// and the word vectors of spaCy's models. docs/detection.md says how to install them.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/wordclass"
)

const spacyVersion = "3.8.0"

var models = []struct {
	name     string
	language wordclass.Language
	weight   float64 // of its words against those of other languages
	clusters int     // at most 255 in all
}{
	{"en_core_web_lg", wordclass.English, 2, 190},
	{"de_core_news_lg", wordclass.German, 1, 64},
	{"fr_core_news_md", wordclass.OtherLanguage, 0.7, 0},
	{"es_core_news_md", wordclass.OtherLanguage, 0.4, 0},
	{"pt_core_news_md", wordclass.OtherLanguage, 0.2, 0},
	{"nl_core_news_md", wordclass.OtherLanguage, 0.2, 0},
}

// clustered is how many of a language's words are given a cluster.
const clustered = 90_000

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: build FOLDER-OF-MODELS")
	}
	if err := build(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// usage sums what a group of languages says of a word, each by the word's frequency in it.
type usage struct {
	frequencies
	meaning [meanings]float64
}

// tally is what all languages say of a word.
type tally struct {
	english, foreign usage
	frequency        [4]float64 // the highest in each wordclass.Language
	cluster          uint8
}

func build(dir string) error {
	tallies := map[lexicon.Key]*tally{}
	firstCluster := 1
	for _, model := range models {
		spellings, vectors, err := readSpacy(dir, model.name)
		if err != nil {
			return fmt.Errorf("%s: %w", model.name, err)
		}
		words := vocabulary(spellings, vectors)
		senses := trainClassifier(words, model.language == wordclass.German)
		var clusters centres
		if model.clusters > 0 {
			clusters = cluster(words, model.clusters)
		}
		for rank, w := range words {
			t := tallies[w.key]
			if t == nil {
				t = new(tally)
				tallies[w.key] = t
			}
			if clusters != nil && rank < clustered && (t.cluster == 0 || w.total() > 5*t.frequency[wordclass.English]) {
				t.cluster = uint8(firstCluster + clusters.nearest(w.usual))
			}
			t.frequency[model.language] = max(t.frequency[model.language], w.total())
			if model.language == wordclass.English {
				t.english.add(w, model.weight, senses.predict(w.vector))
			} else {
				t.foreign.add(w, model.weight, senses.predict(w.vector))
			}
		}
		firstCluster += model.clusters
	}
	keys := slices.SortedFunc(maps.Keys(tallies), func(a, b lexicon.Key) int {
		return cmp.Or(cmp.Compare(tallies[b].importance(), tallies[a].importance()), cmp.Compare(a, b))
	})
	return os.WriteFile("table.bin", wordclass.Encode(keys, func(k lexicon.Key) wordclass.Class { return tallies[k].entry(k).Pack() }), 0o644)
}

func (u *usage) add(w *word, weight float64, meaning [meanings]float64) {
	u.lower += weight * w.lower
	u.capitalised += weight * w.capitalised
	u.upper += weight * w.upper
	u.mixed += weight * w.mixed
	for m, p := range meaning {
		u.meaning[m] += weight * w.total() * p
	}
}

// importance favours words with capitals, which are the ones that the tagger must judge.
func (t *tally) importance() float64 {
	return t.english.total() + t.foreign.total() + 2*(t.english.capitalised+t.foreign.capitalised)
}

// level returns how many of the bounds x has reached.
func level(x float64, bounds ...float64) int {
	n, _ := slices.BinarySearch(bounds, x)
	return n
}

func (u *usage) pack() wordclass.Usage {
	total := u.total()
	if total == 0 {
		return 0
	}
	person := 1 + level((u.meaning[given]+u.meaning[family])/total, 0.02, 0.1, 0.3, 0.55, 0.8, 0.93)
	capitals := level(1-u.lower/total, 0.1, 0.22, 0.4, 0.6, 0.8, 0.99)
	if u.upper > total/2 {
		capitals = 7
	}
	senses := u.meaning[:given]
	return wordclass.NewUsage(person, capitals, wordclass.Sense(slices.Index(senses, slices.Max(senses))))
}

func (t *tally) entry(k lexicon.Key) wordclass.Entry {
	highest := slices.Max(t.frequency[:])
	e := wordclass.Entry{
		English: t.english.pack(), Foreign: t.foreign.pack(), Cluster: t.cluster,
		Rarity:      uint8(level(1/highest, 400, 6000, 60_000)),
		Given:       t.english.meaning[given]+t.foreign.meaning[given] > t.english.meaning[family]+t.foreign.meaning[family],
		CommonGiven: k.Kind()&lexicon.CommonGiven != 0,
	}
	// Every language's web quotes much English, so English needs a smaller lead.
	switch english := t.frequency[wordclass.English]; {
	case english > 1.5*max(t.frequency[wordclass.German], t.frequency[wordclass.OtherLanguage]):
		e.Language = wordclass.English
	case highest > 4*english:
		e.Language = wordclass.Language(slices.Index(t.frequency[:], highest))
	}
	return e
}
