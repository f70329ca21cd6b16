package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

const (
	// maxBlock bounds a private key's block, and so what a stream holds for one.
	maxBlock = 1 << 20
	// maxBlockGap is the most text between two lines of a key: headers, line numbers, quotes.
	maxBlockGap = 256
)

// privateKey finds a PEM block from its first line to its last, or as far as its
// lines go if it is cut short. The first line alone, as code mentions it, is no finding.
func privateKey(s *scan.Scanner, start, i int) {
	if start < s.Done.Block {
		return
	}
	title := s.Run(i, ascii.Alnum|ascii.Blank, 48)
	if name := s.Text[i:title]; !strings.Contains(name, "PRIVATE KEY") && !strings.Contains(name, "Static key") {
		return
	}
	body := s.Run(title, ascii.Dash, 5)
	end, last := keyLines(s, body)
	if end == body {
		return
	}
	if s.Has(last, "-----END ") {
		end = s.Run(s.Run(last+len("-----END "), ascii.Alnum|ascii.Blank, 48), ascii.Dash, 5)
	}
	s.Report(start, end, scan.Secret, "private-key")
	s.Done.Block, s.Done.Token, s.Done.Shape, s.Done.Number = end, end, end, end
}

// puttyKey finds the lines that follow "Private-Lines:" in a PuTTY key file.
func puttyKey(s *scan.Scanner, _, i int) {
	if i < s.Done.Block {
		return
	}
	start := s.Run(s.Run(i, ascii.Digit, 4), ascii.Space, 2)
	if end, _ := keyLines(s, start); end > start {
		s.Report(start, end, scan.Secret, "private-key")
		s.Done.Block = end
	}
}

// keyLines returns the end of the last line of base64 from i on, and where it stopped looking.
func keyLines(s *scan.Scanner, i int) (end, stopped int) {
	end, whole := i, false // whole: the line before was long, so a short one may finish the key
	for limit := i + maxBlock; i < min(end+maxBlockGap, limit) && !s.Ended(i) && !s.Has(i, "-----END ") && !s.Has(i, "-----BEGIN "); {
		next := s.Run(i, ascii.Base64Std, limit-i)
		if next == i {
			i++
			continue
		}
		startsLine := s.Is(i-1, ascii.Space) || s.At(i-1) == '\\'
		endsLine := s.Ended(next) || s.Is(next, ascii.LineBreak) || s.At(next) == '\\'
		alone := startsLine && endsLine
		if next-i >= 40 || alone && (next-i >= 12 || i-end <= 2) && (whole || !ascii.Only(s.Text[i:next], ascii.Lower)) {
			end, whole = next, next-i >= 40
		}
		i = next
	}
	return end, i
}
