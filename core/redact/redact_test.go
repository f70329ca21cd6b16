package redact

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tunic/core/detect"
)

// Redaction as a whole is tested through package guard.

func TestValueSetCoversWhatAPlainSearchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	word := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = "------7"[random.IntN(7)]
		}
		return string(letters)
	}
	for range 300 {
		set, text := new(Set), word(400)
		want := make([]bool, len(text))
		for range 6 {
			at := random.IntN(300)
			value := text[at : at+10+random.IntN(90)]
			for added, i := set.addTelling(value, detect.Secret), 0; added && i < len(text); i++ {
				for j := 0; j < len(value) && strings.HasPrefix(text[i:], value); j++ {
					want[i+j] = true
				}
			}
		}
		found, err := set.Find(text, "")
		got := make([]bool, len(text))
		for _, f := range found {
			for i := f.Start; i < f.End; i++ {
				got[i] = true
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s: %v, %v", text, found, err)
		}
	}
}

func TestASearchThatWouldBeQuadraticIsRefused(t *testing.T) {
	set := new(Set)
	set.addTelling(strings.Repeat("a7", 50_000)+"!", detect.Secret)
	if _, err := set.Find(strings.Repeat("a7", 100_000), ""); !errors.Is(err, ErrTooRepetitive) {
		t.Fatalf("got %v", err)
	}
}
