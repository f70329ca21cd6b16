// Command train fits the tagger's weights to labelled sets, to text that it generates from
// the grammars beside it, and to source code. The same input gives the same weights.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	sets := flag.String("sets", "", "a folder of labelled .jsonl.gz sets")
	sources := flag.String("sources", "", "the folder that sources.sh filled")
	out := flag.String("out", "", "the file to write the weights to")
	holdOut := flag.Bool("hold-out", false, "leave a fifth of each set out, and print the scores on it")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*sets, *sources, *out, *holdOut); err != nil {
		log.Fatal(err)
	}
}

func run(setsDir, sources, out string, holdOut bool) error {
	sets, err := readSets(setsDir)
	if err != nil {
		return err
	}
	var heldOut []set
	if holdOut {
		sets, heldOut = split(sets)
	}
	random := rand.New(rand.NewPCG(1, 1))
	pools, err := readPools(filepath.Join(sources, "faker.json"), sets)
	if err != nil {
		return err
	}
	g, err := newGenerator(grammars, pools, random)
	if err != nil {
		return err
	}
	code, err := codeExamples(filepath.Join(sources, "code"), random)
	if err != nil {
		return err
	}
	labelled, generated := setExamples(sets, g), g.examples()
	fmt.Printf("runs of words: %d labelled, %d generated, %d from code\n", len(labelled), len(generated), len(code))
	model := fit(slices.Concat(labelled, generated, code), random)
	if holdOut {
		if err := printScores(os.Stdout, model, heldOut); err != nil {
			return err
		}
	}
	if out == "" {
		return nil
	}
	return os.WriteFile(out, []byte(model), 0o644)
}
