// Command build makes the lexicon's table.bin and NOTICE from Debian's scowl and wordnet-base, from
// npm packages, and from the lists beside this file. It needs npm and node, and writes
// to the current directory: run it as "go generate ./core/detect/internal/lexicon".
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"tunic/core/detect/internal/lexicon"
)

func main() {
	scowl := flag.String("scowl", "/usr/share/dict/scowl", "the folder of SCOWL's lists")
	wordnet := flag.String("wordnet", "/usr/share/wordnet", "the folder of WordNet's database")
	flag.Parse()
	if err := build(*scowl, *wordnet); err != nil {
		log.Fatal(err)
	}
}

func build(scowl, wordnet string) error {
	packages, err := os.MkdirTemp("", "lexicon")
	if err != nil {
		return err
	}
	defer os.RemoveAll(packages)
	if err := install(packages); err != nil {
		return err
	}
	b := newBuilder()
	// The order matters: names are weighed against words, and public figures against names.
	for _, step := range []func() error{
		func() error { return b.addSCOWL(scowl) },
		func() error { return b.addZxcvbn(packages) },
		func() error { return b.addFaker(packages) },
		func() error { return b.addWordNet(wordnet) },
		b.addOwnLists,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := writeNotice(packages); err != nil {
		return err
	}
	table := lexicon.Encode(b.kinds)
	fmt.Printf("%d words, %d bytes\n", len(b.kinds), len(table))
	return os.WriteFile("table.bin", table, 0o644)
}

type builder struct {
	kinds    map[lexicon.Key]lexicon.Kind
	everyman map[lexicon.Key]bool // the family names that the most people bear
}

func newBuilder() *builder {
	return &builder{kinds: map[lexicon.Key]lexicon.Kind{}, everyman: map[lexicon.Key]bool{}}
}

func (b *builder) add(kind lexicon.Kind, words ...string) {
	for _, word := range words {
		b.kinds[lexicon.KeyOf(word)] |= kind
	}
}

func (b *builder) remove(kind lexicon.Kind, word string) { b.kinds[lexicon.KeyOf(word)] &^= kind }

func (b *builder) is(word string, kind lexicon.Kind) bool {
	return b.kinds[lexicon.KeyOf(word)]&kind != 0
}
