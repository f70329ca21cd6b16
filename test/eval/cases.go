package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"tunic/core/detect"
)

// passes reports whether a case's findings take all that must be hidden, and nothing that must be kept.
func (s sample) passes(d *detect.Detector) bool {
	var left strings.Builder
	end := 0
	for _, f := range d.Find("", s.Text) {
		left.WriteString(s.Text[end:f.Start] + "[]")
		end = f.End
	}
	left.WriteString(s.Text[end:])
	survives := func(part string) bool { return strings.Contains(left.String(), part) }
	return !slices.ContainsFunc(s.Hide, survives) && !slices.ContainsFunc(s.Keep, func(part string) bool { return !survives(part) })
}

// printCases counts the cases that pass, and names the kinds of those that do not.
func printCases(out io.Writer, d *detect.Detector, sets []set) {
	passed, all, failed := 0, 0, map[string]bool{}
	for _, set := range sets {
		for _, one := range set.samples {
			if one.Kind == "" {
				continue
			}
			if all++; one.passes(d) {
				passed++
			} else {
				failed[one.Kind] = true
			}
		}
	}
	if all > 0 {
		fmt.Fprintf(out, "\nCases that pass\t%d of %d\t%s\n", passed, all, strings.Join(slices.Sorted(maps.Keys(failed)), " "))
	}
}
