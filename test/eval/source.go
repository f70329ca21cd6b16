package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tunic/core/detect"
)

// readTree returns the text files under root that keep accepts, outside folders named testdata.
func readTree(root string, keep func(path string) bool) (texts []string, err error) {
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() || !keep(path) {
			return nil
		}
		data, err := os.ReadFile(path)
		if !bytes.Contains(data, []byte{0}) {
			texts = append(texts, string(data))
		}
		return err
	})
	return texts, err
}

// source is Go's own source tree.
type source struct{ code, tests []string }

func goSource() (s source, err error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return s, fmt.Errorf("go env GOROOT: %w", err)
	}
	dir := filepath.Join(strings.TrimSpace(string(root)), "src")
	isTest := func(path string) bool { return strings.HasSuffix(path, "_test.go") }
	if s.code, err = readTree(dir, func(path string) bool { return strings.HasSuffix(path, ".go") && !isTest(path) }); err != nil {
		return s, err
	}
	s.tests, err = readTree(dir, isTest)
	return s, err
}

func megabytes(texts []string) (mb float64) {
	for _, text := range texts {
		mb += float64(len(text)) / 1e6
	}
	return mb
}

func printQuiet(out io.Writer, d *detect.Detector, s source) {
	fmt.Fprintln(out, "\nGo's source\tMB\tFindings per MB\tTarget\tBy category")
	row := func(name string, texts []string) {
		counts, total := map[detect.Category]int{}, 0
		for _, text := range texts {
			for _, f := range d.Find("", text) {
				counts[f.Category]++
				total++
			}
		}
		rate := float64(total) / megabytes(texts)
		fmt.Fprintf(out, "%s\t%.1f\t%.1f\t%s\t%v\n", name, megabytes(texts), rate, verdict(rate <= 30, "≤ 30"), strings.TrimPrefix(fmt.Sprint(counts), "map"))
	}
	row("without tests", s.code)
	row("with _test.go files", append(s.tests, s.code...))
}

func listFindings(d *detect.Detector, root string) error {
	texts, err := readTree(root, func(string) bool { return true })
	total := 0
	for _, text := range texts {
		for _, f := range d.Find("", text) {
			total++
			fmt.Printf("%s %s %q\n", f.Category, f.Rule, excerpt(text, f.Start, f.End))
		}
	}
	fmt.Fprintf(os.Stderr, "%d findings in %.1f MB\n", total, megabytes(texts))
	return err
}
