package tunnel

import (
	"testing"

	"tunic/core/dialect"
)

func TestASaltStaysWithItsConversationAndLinksNoOther(t *testing.T) {
	var s salts
	opening := dialect.Fingerprint{Opening: [32]byte{1}}
	answered := func(n byte) dialect.Fingerprint {
		return dialect.Fingerprint{Opening: opening.Opening, Answered: [32]byte{2, n}}
	}
	first := s.of(opening)
	if s.of(answered(1)) != first || s.of(answered(2)) == first {
		t.Error("the second turn lost the salt, or a resumed conversation got it")
	}
	if second := s.of(opening); second == first || s.of(answered(1)) != first || s.of(answered(3)) != second {
		t.Error("two conversations that open alike share a salt")
	}
}
