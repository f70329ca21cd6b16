package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tunic/core/detect/internal/lexicon"
)

const faker = "@faker-js/faker@10.6.0"

// language is one of zxcvbn-ts's packages. Where a list is in order of frequency,
// its first names count as common ones.
type language struct {
	version                   string
	commonGiven, commonFamily int
}

var languages = map[string]language{
	"en": {"4.1.2", 0, 5000}, "de": {"4.1.1", 1000, 1000}, "fr": {"4.1.2", 0, 0}, "es-es": {"4.1.2", 300, 500},
	"it": {"3.0.2", 0, 0}, "nl-be": {"3.0.2", 200, 500}, "pl": {"3.0.2", 150, 1000}, "cs": {"3.0.1", 200, 200},
	"fi": {"3.0.2", 250, 500}, "pt-br": {"4.1.1", 0, 0}, "ja": {"3.0.2", 0, 0},
}

const (
	everydayForeignWords = 6000 // per language
	everymanNames        = 600  // of English family names
)

func install(dir string) error {
	args := []string{"install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", faker}
	for name, l := range languages {
		args = append(args, "@zxcvbn-ts/language-"+name+"@"+l.version)
	}
	if out, err := exec.Command("npm", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install: %w\n%s", err, out)
	}
	return nil
}

func (b *builder) addZxcvbn(dir string) error {
	for _, name := range slices.Sorted(maps.Keys(languages)) {
		files, err := filepath.Glob(filepath.Join(dir, "node_modules/@zxcvbn-ts/language-"+name, "src/*.json"))
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := b.addZxcvbnList(name, file); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	return nil
}

func (b *builder) addZxcvbnList(name, file string) error {
	list := strings.ToLower(filepath.Base(file))
	if !strings.HasSuffix(list, "names.json") && list != "commonwords.json" {
		return nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var words []string
	if err := json.Unmarshal(data, &words); err != nil {
		return err
	}
	first := func(n int) []string { return words[:min(n, len(words))] }
	switch l := languages[name]; {
	case strings.HasSuffix(list, "firstnames.json"):
		b.add(lexicon.Given, words...)
		b.add(lexicon.CommonGiven, first(l.commonGiven)...)
	case strings.HasSuffix(list, "lastnames.json"):
		b.add(lexicon.Family, words...)
		b.add(lexicon.CommonFamily, first(l.commonFamily)...)
		if name == "en" {
			for _, word := range first(everymanNames) {
				b.everyman[lexicon.KeyOf(word)] = true
			}
		}
	case name != "en" && name != "ja":
		b.add(lexicon.RareWord, first(everydayForeignWords)...)
	}
	return nil
}

// fakerScript prints the names and places of each of Faker's locales as JSON.
const fakerScript = `
import {allLocales} from "@faker-js/faker";
const all = x => x ? Object.values(x).flat() : [];
console.log(JSON.stringify(Object.values(allLocales).map(({person: p, location: l}) => ({
	given: all(p?.first_name), family: all(p?.last_name),
	places: [l?.city_name, l?.state, l?.country, l?.county].flatMap(all),
}))));`

// longList is the size from which a locale's list goes beyond its common names.
const longList = 1200

func (b *builder) addFaker(dir string) error {
	node := exec.Command("node", "--input-type=module", "--eval", fakerScript)
	node.Dir, node.Stderr = dir, os.Stderr
	out, err := node.Output()
	if err != nil {
		return fmt.Errorf("reading %s: %w", faker, err)
	}
	var locales []struct{ Given, Family, Places []string }
	if err := json.Unmarshal(out, &locales); err != nil {
		return err
	}
	for _, l := range locales {
		b.add(lexicon.Given, l.Given...)
		b.add(lexicon.Family, l.Family...)
		b.add(lexicon.Place, l.Places...)
		for _, name := range l.Given {
			if len(l.Given) < longList && len(name) > 3 && !b.is(name, lexicon.Word) || b.is(name, lexicon.Proper) && !b.is(name, lexicon.Word) {
				b.add(lexicon.CommonGiven, name)
			}
		}
		for _, name := range l.Family {
			if len(l.Family) < longList && len(name) > 3 && !b.is(name, lexicon.Word) {
				b.add(lexicon.CommonFamily, name)
			}
		}
	}
	return nil
}
