package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
)

// tables is what a run has printed. In the page, each follows a comment with its name.
type tables struct {
	page    string
	latest  string
	printed map[string]string
}

var report = tables{printed: map[string]string{}}

func marker(name string) string { return "<!-- make bench: " + name + " -->\n" }

func table(name string, columns ...string) {
	fmt.Printf("\n%s", marker(name))
	report.latest = name
	row(columns...)
	report.print("|" + strings.Repeat("---|", len(columns)) + "\n")
}

func row(cells ...string) { report.print("| " + strings.Join(cells, " | ") + " |\n") }

func (t *tables) print(line string) {
	fmt.Print(line)
	t.printed[t.latest] += line
}

func (t *tables) updatePage() {
	if t.page == "" {
		return
	}
	text := string(must(os.ReadFile(t.page)))
	for name, rows := range t.printed {
		old := regexp.MustCompile(regexp.QuoteMeta(marker(name)) + `(\|.*\n)*`)
		if !old.MatchString(text) {
			panic(fmt.Errorf("%s has no place for the table %s", t.page, name))
		}
		text = old.ReplaceAllLiteralString(text, marker(name)+rows)
	}
	check(os.WriteFile(t.page, []byte(text), 0o644))
}
