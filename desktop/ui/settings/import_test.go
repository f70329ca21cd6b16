package settings

import (
	"slices"
	"strings"
	"testing"
)

func TestTermsAreReadAsPeopleSaveThem(t *testing.T) {
	for _, file := range []string{"Heron\nBlue Jay", "\ufeffHeron \r\n\r\nBlue Jay\r\n", "\xff\xfeH\x00e\x00r\x00o\x00n\x00\n\x00B\x00l\x00u\x00e\x00 \x00J\x00a\x00y\x00"} {
		if terms, err := readTerms(t.Context(), strings.NewReader(file)); err != nil || !slices.Equal(terms, []string{"Heron", "Blue Jay"}) {
			t.Errorf("%q gave %q, %v", file, terms, err)
		}
	}
	for _, file := range []string{"", "%PDF-1.4\n", strings.Repeat("a\n", maxTermsFile)} {
		if terms, err := readTerms(t.Context(), strings.NewReader(file)); err == nil {
			t.Errorf("%.20q gave %d terms", file, len(terms))
		}
	}
}
