package lexicon

import (
	"fmt"
	"testing"
)

func TestKinds(t *testing.T) {
	for word, want := range map[string]Kind{
		"Maria": CommonGiven, "MÜLLER": CommonFamily, "Mu\u0308ller": CommonFamily, "table": CommonWord,
		"New York": Place, "Marie Curie": Famous, "Kubernetes": Product, "Иван": Given, "李白": Famous,
	} {
		if got := KeyOf(word).Kind(); got&want == 0 {
			t.Errorf("%s is %011b, without %011b", word, got, want)
		}
	}
	if KeyOf("John Smith").Kind()&Famous != 0 {
		t.Error("John Smith would never be hidden")
	}
}

func TestEncodedWordsAreFoundAndOthersNot(t *testing.T) {
	words := map[Key]Kind{}
	for i := range 5000 {
		words[KeyOf(fmt.Sprint("in", i))] = Kind(i%kindMask + 1)
	}
	built := table
	t.Cleanup(func() { table = built })
	table = string(Encode(words))
	for key, want := range words {
		if got := key.Kind(); got != want {
			t.Fatalf("got %011b, want %011b", got, want)
		}
	}
	for i := range 5000 {
		if got := KeyOf(fmt.Sprint("out", i)).Kind(); got != 0 {
			t.Fatalf("out%d is %011b", i, got)
		}
	}
}
