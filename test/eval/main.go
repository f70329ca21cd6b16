// Command eval measures detection: accuracy on labelled sets, false findings in Go's
// source tree, speed and cost.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"text/tabwriter"
	"time"

	"tunic/core/detect"
)

func main() {
	corpora := flag.String("corpora", "", "a folder of labelled .jsonl sets")
	mistakes := flag.String("mistakes", "", "list the mistakes for this category on even lines, and nothing else")
	tree := flag.String("tree", "", "list the findings in the text files under this folder, and nothing else")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*corpora, detect.Category(*mistakes), *tree); err != nil {
		log.Fatal(err)
	}
}

func run(corpora string, mistakes detect.Category, tree string) error {
	started := time.Now()
	d, err := detect.New(detect.Options{})
	if err != nil {
		return err
	}
	d.Find("", "Write to Anna Weber at anna@example.org.")
	startUp := time.Since(started)
	if tree != "" {
		return listFindings(d, tree)
	}
	sets, err := readSets(corpora)
	if err != nil {
		return err
	}
	if mistakes != "" {
		listMistakes(d, sets, mistakes)
		return nil
	}
	code, err := goSource()
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	printAccuracy(out, d, sets)
	printCases(out, d, sets)
	printQuiet(out, d, code)
	if err := printSpeed(out, sets, code); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nStart-up\t%.1f ms\t%s\n", startUp.Seconds()*1000, verdict(startUp <= 50*time.Millisecond, "≤ 50"))
	if err := printSize(out); err != nil {
		return err
	}
	return out.Flush()
}

func verdict(met bool, target string) string {
	if met {
		return target + ": met"
	}
	return target + ": MISSED"
}
