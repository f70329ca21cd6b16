package wordclass

import (
	"fmt"
	"testing"

	"tunic/core/detect/internal/lexicon"
)

func TestClasses(t *testing.T) {
	of := func(word string) Class { return Of(lexicon.KeyOf(word)) }
	for fact, holds := range map[string]bool{
		"Priya is a given name":   of("Priya").English().Person() >= 5 && of("Priya").Given(),
		"Gemüse is a German noun": of("Gemüse").Language() == German && of("Gemüse").Foreign().Person() <= 2,
		"Tucson is a place":       of("Tucson").English().Sense() == Place,
		"the is frequent English": of("the").Rarity() == 0 && of("the").Language() == English,
	} {
		if !holds {
			t.Errorf("the table denies that %s", fact)
		}
	}
}

func TestEncodedWordsAreFoundAndFewOthers(t *testing.T) {
	var words []lexicon.Key
	for i := range 20_000 {
		words = append(words, lexicon.KeyOf(fmt.Sprint("in", i)))
	}
	classOf := func(k lexicon.Key) Class { return Class(k) | 1 }
	built := table
	t.Cleanup(func() { table = built })
	table = string(Encode(words, classOf))
	wrong := 0
	for i, k := range words {
		if Of(k) != classOf(k) || Of(lexicon.KeyOf(fmt.Sprint("out", i))) != 0 {
			wrong++
		}
	}
	if wrong > 10 {
		t.Errorf("%d of %d look-ups are wrong", wrong, 2*len(words))
	}
}
