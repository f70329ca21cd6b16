package main

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/detect/internal/lexicon"
)

// frequencies are those of a word's spellings, estimated from their ranks by Zipf's law.
type frequencies struct{ lower, capitalised, upper, mixed float64 }

func (f frequencies) total() float64 { return f.lower + f.capitalised + f.upper + f.mixed }

// word is all the spellings of one word in one language.
type word struct {
	frequencies
	key    lexicon.Key
	text   string  // its most frequent spelling
	vector *vector // of its capitalised spelling, if it has one, since that is the one that may be a name
	usual  *vector // of its most frequent spelling
}

// vocabulary groups spellings into words, most frequent first.
func vocabulary(spellings []spelling, vectors []vector) []*word {
	var words []*word
	byKey := map[lexicon.Key]*word{}
	for rank, s := range spellings {
		if s.text == "" || strings.ContainsFunc(s.text, func(r rune) bool { return !unicode.IsLetter(r) || r >= 0x590 }) {
			continue
		}
		key := lexicon.KeyOf(s.text)
		w := byKey[key]
		if w == nil {
			w = &word{key: key, text: s.text, vector: &vectors[s.row], usual: &vectors[s.row]}
			byKey[key], words = w, append(words, w)
		}
		frequency := 1 / float64(rank+10)
		_, size := utf8.DecodeRuneInString(s.text)
		switch rest := s.text[size:]; {
		case s.text == strings.ToLower(s.text):
			w.lower += frequency
		case rest == strings.ToLower(rest) || strings.HasPrefix(s.text, "Mc"):
			if w.capitalised == 0 {
				w.vector = &vectors[s.row]
			}
			w.capitalised += frequency
		case rest == strings.ToUpper(rest):
			w.upper += frequency
		default:
			w.mixed += frequency
		}
	}
	return words
}
