package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"tunic/core/detect"
)

// commentProse returns the long comments of Go's source: some megabytes of real English.
func commentProse(code []string) (texts []string) {
	for _, file := range code {
		var prose strings.Builder
		for line := range strings.Lines(file) {
			if comment, ok := strings.CutPrefix(strings.TrimLeft(line, "\t"), "// "); ok && strings.Count(comment, " ") >= 8 {
				prose.WriteString(comment)
			}
		}
		texts = append(texts, prose.String())
	}
	return texts
}

// speed returns MB/s on one core. It reads all texts five times over and counts each
// at its fastest, which leaves out the time that other programs had the core.
func speed(d *detect.Detector, texts []string) float64 {
	fastest := make([]time.Duration, len(texts))
	for round := range 5 {
		for i, text := range texts {
			started := time.Now()
			d.Find("", text)
			if took := time.Since(started); round == 0 || took < fastest[i] {
				fastest[i] = took
			}
		}
	}
	var total time.Duration
	for _, took := range fastest {
		total += took
	}
	return megabytes(texts) / total.Seconds()
}

func printSpeed(out io.Writer, sets []set, s source) error {
	everything, err := detect.New(detect.Options{})
	if err != nil {
		return err
	}
	noNames, err := detect.New(detect.Options{Off: []detect.Category{detect.Person, detect.Address}})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "\nMB/s on one core\tEverything on\tTarget\tWithout PERSON and ADDRESS")
	row := func(name string, texts []string) {
		all, some := speed(everything, texts), speed(noNames, texts)
		fmt.Fprintf(out, "%s\t%.0f\t%s\t%.0f\n", name, all, verdict(all >= 40, "≥ 40"), some)
	}
	row("code: Go's source", s.code)
	row("prose: its comments", commentProse(s.code))
	var dense []string
	for _, set := range sets {
		for _, one := range set.samples {
			dense = append(dense, one.Text)
		}
	}
	fmt.Fprintf(out, "the labelled sets, dense with values\t%.0f\t\t%.0f\n", speed(everything, dense), speed(noNames, dense))
	return nil
}

// printSize gives this program's size, which bounds what the detector adds to any other.
func printSize(out io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	mb := float64(info.Size()) / 1e6
	fmt.Fprintf(out, "This whole program\t%.1f MB\t%s\n", mb, verdict(mb <= 15, "≤ 15"))
	return nil
}
