package main

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tunic/core/detect/person/tagger"
)

var extensions = map[string]string{"go": ".go", "java": ".java", "python": ".py", "rust": ".rs", "typescript": ".ts", "translations": ".po"}

const (
	runsPerLanguage = 40_000
	bytesPerFile    = 24 << 10
	repeatsPerRun   = 4 // so that "String" leaves room for the rest
	codeWeight      = 0.6
)

// mayNamePeople matches the lines in which code is likely to name a real person, or to use one as an example.
var mayNamePeople = regexp.MustCompile(`(?i)copyright|\(c\)|©|author|\w@\w|thanks|credit|contribut|\bby\s+(?-i:[A-Z][a-z.]+ [A-Z])|et al|todo\(|` +
	`\b(19|20)\d\d\b|\b(alice|bob|carol|charlie|john|jane|dave|david|mary|doe|smith)\b|name\W{1,4}(?-i:[A-Z][a-z]+)\W`)

// codeExamples returns runs of words from source code, as ones that name no person.
func codeExamples(dir string, random *rand.Rand) (examples []example, err error) {
	languages, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, language := range languages {
		files, err := sourceFiles(filepath.Join(dir, language.Name()), extensions[language.Name()])
		if err != nil {
			return nil, err
		}
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		enough, seen := len(examples)+runsPerLanguage, map[string]int{}
		for _, file := range files {
			if len(examples) >= enough {
				break
			}
			data, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			text := string(data[:min(len(data), bytesPerFile)])
			if filepath.Ext(file) == ".po" {
				text = extract(translation, text)
			} else if random.IntN(3) == 0 { // as people write of code
				text = extract(commentLine, text)
			}
			examples = append(examples, fileExamples(text, seen)...)
		}
	}
	return examples, nil
}

var (
	translation = regexp.MustCompile(`(?m)^(?:msgstr(?:\[\d])? )?"([^"\\%]{12,})"$`)
	commentLine = regexp.MustCompile(`(?m)^\s*(?://[/!]?|\*|#) (.*)$`)
)

// extract returns the first group of each match, one a line.
func extract(pattern *regexp.Regexp, text string) string {
	var lines strings.Builder
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		lines.WriteString(match[1] + "\n")
	}
	return lines.String()
}

func fileExamples(text string, seen map[string]int) (examples []example) {
	for _, tokens := range tagger.Runs(text) {
		start, end := tokens[0].Start, tokens[len(tokens)-1].End
		if seen[text[start:end]] >= repeatsPerRun {
			continue
		}
		seen[text[start:end]]++
		line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:start], '\n')+1:], "\n")
		if len(line) > 200 || mayNamePeople.MatchString(line) {
			continue
		}
		allowed := only(tagger.Other)
		if strings.Contains(line, "//") || strings.ContainsAny(line, `#*"'`) || !strings.ContainsAny(line, "(){}=;") {
			allowed = anyLabel &^ only(tagger.Person)
		}
		examples = append(examples, example{tokens, slices.Repeat([]labelSet{allowed}, len(tokens)), codeWeight})
	}
	return examples
}

// sourceFiles lists the files in the projects under dir, each of which may be a link.
func sourceFiles(dir, extension string) (files []string, err error) {
	projects, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		err := filepath.WalkDir(filepath.Join(dir, project.Name())+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == extension {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}
