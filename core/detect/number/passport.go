package number

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// The widths of the machine-readable lines of an identity card, a visa and a passport.
const cardLine, visaLine, passportLine = 30, 36, 44

// AddTriggers adds the signs at which the rule for a travel document starts.
func AddTriggers(x *scan.Triggers) { x.Add(machineLines, "<<<") }

func inMachineLine(s *scan.Scanner, i int) bool {
	return s.Is(i, ascii.Upper|ascii.Digit) || s.At(i) == '<'
}

// MachineLineStart moves back from i over what may be a document's machine-readable line.
func MachineLineStart(s *scan.Scanner, i int) int {
	for stop := i - passportLine; i > stop && inMachineLine(s, i-1); {
		i--
	}
	return i
}

// machineLines finds the machine-readable line with fillers at i, and the next one, which may have none.
// They hold the owner's name, number and birth date.
func machineLines(s *scan.Scanner, i, _ int) {
	if s.At(i-1) == '<' {
		return
	}
	lineEnd := func(start int) (end int) {
		for end = start; end <= start+passportLine && inMachineLine(s, end); {
			end++
		}
		return end
	}
	start := MachineLineStart(s, i)
	end := lineEnd(start)
	width := end - start
	if width != cardLine && width != visaLine && width != passportLine || len(strings.Trim(s.Text[start:end], "<")) < len("P<D<<LI<<AN") {
		return
	}
	s.Report(start, end, scan.IDNumber, "machine-readable")
	if next := s.LineEnd(end); next > end && lineEnd(next)-next == width {
		s.Report(next, next+width, scan.IDNumber, "machine-readable")
	}
}
