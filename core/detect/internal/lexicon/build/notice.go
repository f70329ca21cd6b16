package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const noticeHead = `table.bin holds hashes of words taken from the packages below, whose notices follow.
Ship this file with any program that includes the detector.
`

// writeNotice gathers the licences of the sources, each text once.
func writeNotice(packages string) error {
	var texts []string
	sources := map[string][]string{}
	modules := filepath.Join(packages, "node_modules")
	for _, pattern := range []string{
		"/usr/share/doc/scowl/copyright", "/usr/share/doc/wordnet-base/copyright",
		modules + "/@faker-js/faker/LICENSE", modules + "/@zxcvbn-ts/language-*/LICENSE*", modules + "/@zxcvbn-ts/language-*/NOTICE*",
	} {
		files, err := filepath.Glob(pattern)
		if err != nil || len(files) == 0 {
			return fmt.Errorf("no notice at %s", pattern)
		}
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			text := strings.TrimSpace(string(data))
			if sources[text] == nil {
				texts = append(texts, text)
			}
			sources[text] = append(sources[text], strings.NewReplacer(modules+"/", "npm: ", "/usr/share/doc/", "Debian: ").Replace(filepath.Dir(file)))
		}
	}
	notice := noticeHead
	for _, text := range texts {
		notice += fmt.Sprintf("\n%s\n%s\n\n%s\n", strings.Repeat("=", 78), strings.Join(sources[text], "\n"), text)
	}
	return os.WriteFile("NOTICE", []byte(notice), 0o644)
}
