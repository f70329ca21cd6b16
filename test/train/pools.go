package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	latinName  = regexp.MustCompile(`^\p{Lu}[\p{Latin}'-]*\p{Ll}$`)
	latinWords = regexp.MustCompile(`^[A-ZÀ-Ž][\p{Latin} &'-]{2,40}$`)
	germanNoun = regexp.MustCompile(`\b(?:der|die|das|dem|den|eine?[mnrs]?) ([A-ZÄÖÜ]\p{Ll}{3,})`)
)

// readPools returns the word lists that grammars may draw on. Faker gives LOCALE.given, LOCALE.city and so on,
// and world.given, world.family and world.city. The sets give sets.given, sets.family, sets.ORG, sets.LOCATION,
// sets.PRODUCT and sets.Nomen.
func readPools(faker string, sets []set) (map[string][]string, error) {
	data, err := os.ReadFile(faker)
	if err != nil {
		return nil, err
	}
	var locales map[string]map[string][]string
	if err := json.Unmarshal(data, &locales); err != nil {
		return nil, fmt.Errorf("%s: %w", faker, err)
	}
	pools := map[string][]string{}
	for _, locale := range slices.Sorted(maps.Keys(locales)) {
		for kind, list := range locales[locale] {
			if kind == "given" || kind == "family" || kind == "city" {
				list = slices.DeleteFunc(list, func(name string) bool { return !latinName.MatchString(name) })
				for i := 0; i < len(list); i += len(list)/300 + 1 { // so that no locale outweighs the rest
					pools["world."+kind] = append(pools["world."+kind], list[i])
				}
			}
			pools[locale+"."+kind] = list
		}
	}
	for _, s := range sets {
		for _, one := range s.samples {
			harvest(pools, s.name, one)
		}
	}
	for name, list := range pools {
		slices.Sort(list)
		pools[name] = slices.Compact(list)
	}
	return pools, nil
}

func harvest(pools map[string][]string, setName string, s sample) {
	for _, l := range s.Spans {
		text := s.Text[l.Start:l.End]
		given, family, _ := strings.Cut(text, " ")
		switch {
		case l.Label == "PERSON" && latinName.MatchString(given) && latinName.MatchString(family) && setName != "litbank":
			pools["sets.given"], pools["sets.family"] = append(pools["sets.given"], given), append(pools["sets.family"], family)
		case treatments[setName].english && setName != "gum" && latinWords.MatchString(text):
			pools["sets."+l.Label] = append(pools["sets."+l.Label], text)
		}
	}
	if setName == "germeval" && len(s.Spans) == 0 {
		for _, match := range germanNoun.FindAllStringSubmatch(s.Text, -1) {
			pools["sets.Nomen"] = append(pools["sets.Nomen"], match[1])
		}
	}
}
