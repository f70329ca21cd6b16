package redact

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tunic/core/detect"
)

// Redaction as a whole is tested through package guard.

func TestVersion1LedgerOpens(t *testing.T) {
	ledger := &Ledger{Path: "testdata/ledger-v1"}
	if known, other := ledger.nextBase("opaque block"), ledger.nextBase("another"); known != 2000 || other != 1000 {
		t.Fatalf("got %d and %d", known, other)
	}
}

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
		set, text := newValueSet(), word(400)
		want := make([]bool, len(text))
		for range 6 {
			at := random.IntN(300)
			value := text[at : at+10+random.IntN(90)]
			for added, i := set.addExact(value, detect.Secret), 0; added && i < len(text); i++ {
				for j := 0; j < len(value) && strings.HasPrefix(text[i:], value); j++ {
					want[i+j] = true
				}
			}
		}
		found, err := set.find(text, "")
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
	set := newValueSet()
	set.addExact(strings.Repeat("a7", 50_000)+"!", detect.Secret)
	if _, err := set.find(strings.Repeat("a7", 100_000), ""); !errors.Is(err, ErrTooRepetitive) {
		t.Fatalf("got %v", err)
	}
}

func TestCacheIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	c := cache[int]{budget: 100 * slotSize}
	used := digest{}.with("", "used")
	c.put(used, 7, 0)
	for i := range 10_000 {
		c.put(digest{}.with("", fmt.Sprint(i)), i, 0)
		if got, _ := c.get(used); got != 7 || len(c.young)+len(c.old) > 200 {
			t.Fatalf("after %d: got %d, holding %d", i, got, len(c.young)+len(c.old))
		}
	}
}
