package main

import (
	"embed"
	"strings"

	"tunic/core/detect/internal/lexicon"
)

//go:embed *.txt
var lists embed.FS

// addOwnLists reads the lists beside this file: entries between commas, and comments after #.
func (b *builder) addOwnLists() error {
	const names = lexicon.Given | lexicon.CommonGiven | lexicon.Family | lexicon.CommonFamily
	const words = lexicon.Word | lexicon.CommonWord
	for _, list := range []struct {
		file        string
		add, remove lexicon.Kind
	}{
		{"given.txt", lexicon.Given | lexicon.CommonGiven, words | lexicon.Place | lexicon.Proper | lexicon.Famous},
		{"given-only.txt", lexicon.Given | lexicon.CommonGiven, words | lexicon.RareWord | lexicon.Place | lexicon.Proper | lexicon.Famous},
		{"family.txt", lexicon.Family | lexicon.CommonFamily, words | lexicon.Place | lexicon.Proper},
		{"jargon.txt", words, names},
		{"given-and-word.txt", lexicon.Given | lexicon.CommonGiven, lexicon.Place | lexicon.Proper | lexicon.Famous},
		{"peoples.txt", lexicon.Proper, lexicon.CommonGiven | lexicon.CommonFamily | lexicon.Given},
		{"products.txt", lexicon.Product, 0},
		{"famous.txt", lexicon.Famous, 0},
	} {
		data, err := lists.ReadFile(list.file)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(data)) {
			line, _, _ = strings.Cut(line, "#")
			for entry := range strings.SplitSeq(line, ",") {
				if entry = strings.TrimSpace(entry); entry != "" {
					b.remove(list.remove, entry)
					b.add(list.add, entry)
				}
			}
		}
	}
	return nil
}
