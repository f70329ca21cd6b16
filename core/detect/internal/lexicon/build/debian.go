package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"tunic/core/detect/internal/lexicon"
)

// addSCOWL reads the spelling lists, whose numbers grow as their words get rarer.
func (b *builder) addSCOWL(dir string) error {
	const word, common = lexicon.Word, lexicon.Word | lexicon.CommonWord
	for size, kind := range map[int]lexicon.Kind{
		10: common, 20: common, 35: word, 40: word, 50: word, 55: lexicon.RareWord, 60: lexicon.RareWord, 70: lexicon.RareWord,
	} {
		for _, spelling := range []string{"english", "american", "british"} {
			data, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("%s-words.%d", spelling, size)))
			if err != nil {
				return err
			}
			for entry := range strings.FieldsSeq(string(data)) {
				if !strings.HasSuffix(entry, "'s") {
					b.add(kind, entry)
				}
			}
		}
	}
	// Until WordNet is read, Proper marks the names that a spelling checker knows.
	for _, list := range []string{"upper.35", "upper.40", "upper.50", "proper-names.50"} {
		data, err := os.ReadFile(filepath.Join(dir, "english-"+list))
		if err != nil {
			return err
		}
		b.add(lexicon.Proper, strings.Fields(string(data))...)
	}
	return nil
}

// The files of WordNet's lexicographers that hold people and places.
const (
	locations = "15"
	objects   = "17" // rivers, mountains, planets
	people    = "18"
)

// everymanGiven are the given names that, with a widespread family name, point to nobody in particular.
var everymanGiven = strings.Fields(`John James Robert Michael William David Richard Joseph Thomas Charles Daniel Matthew Paul Mark
	George Edward Peter Andrew Henry Samuel Benjamin Anthony Frank Jack Tom Bill Bob Joe Jim Ben Sam Chris Stephen Roger Arthur Walter
	Mary Anne Ann Anna Elizabeth Sarah Susan Margaret Jane Helen Alice Emily Barbara Dorothy Kate Lucy Julia Maria`)

// addWordNet reads the proper nouns.
func (b *builder) addWordNet(dir string) error {
	data, err := os.ReadFile(filepath.Join(dir, "data.noun"))
	if err != nil {
		return err
	}
	for key, kind := range b.kinds {
		if kind&(lexicon.Given|lexicon.Family) != 0 || kind&lexicon.Word != 0 {
			b.kinds[key] &^= lexicon.Proper
		}
	}
	for line := range strings.Lines(string(data)) {
		// offset, file, part of speech, count in hexadecimal, then each word and its sense
		fields := strings.Fields(line)
		var count int
		if line[0] == ' ' {
			continue // the licence
		}
		if _, err := fmt.Sscanf(fields[3], "%x", &count); err != nil {
			return fmt.Errorf("data.noun: %w", err)
		}
		individual := strings.Contains(line, " @i ")
		for k := range count {
			b.addProperNoun(strings.ReplaceAll(fields[4+2*k], "_", " "), fields[1], individual)
		}
	}
	return nil
}

func (b *builder) addProperNoun(name, file string, individual bool) {
	parts := strings.Fields(name)
	last := parts[len(parts)-1]
	switch {
	case !unicode.IsUpper(rune(name[0])) || strings.ToUpper(name) == name:
	case file == locations || file == objects:
		b.add(lexicon.Place, name)
	case file != people || !individual:
		if len(parts) > 1 && !b.is(parts[0], lexicon.CommonGiven) || len(parts) == 1 && !b.is(name, lexicon.CommonGiven|lexicon.CommonFamily) {
			b.add(lexicon.Proper, name)
		}
	case len(parts) == 1 && b.is(name, lexicon.CommonGiven|lexicon.CommonFamily):
	case b.everyman[lexicon.KeyOf(last)] && len(parts) == 2 && slices.Contains(everymanGiven, parts[0]):
		// WordNet knows a John Smith, but the one in a prompt is seldom he.
	default:
		b.add(lexicon.Famous, strings.ReplaceAll(name, ".", ""))
	}
}
