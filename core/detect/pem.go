package detect

import "strings"

const (
	// maxBlock bounds a private key's block, and so what a stream holds for one.
	maxBlock = 1 << 20
	// maxBlockGap is the most text between two lines of a key: headers, line numbers, quotes.
	maxBlockGap = 256
)

// privateKey finds a PEM block from its first line to its last, or as far as its
// lines go if it is cut short. The first line alone, as code mentions it, is no finding.
func (s *scanner) privateKey(start, i int) {
	if start < s.done.block {
		return
	}
	title := s.run(i, alnum|blank, 48)
	if name := s.text[i:title]; !strings.Contains(name, "PRIVATE KEY") && !strings.Contains(name, "Static key") {
		return
	}
	body := s.run(title, dash, 5)
	end, last := s.keyLines(body)
	if end == body {
		return
	}
	if s.has(last, "-----END ") {
		end = s.run(s.run(last+len("-----END "), alnum|blank, 48), dash, 5)
	}
	s.report(start, end, Secret, "private-key")
	s.done.block, s.done.token, s.done.shape, s.done.number = end, end, end, end
}

// puttyKey finds the lines that follow "Private-Lines:" in a PuTTY key file.
func (s *scanner) puttyKey(_, i int) {
	if i < s.done.block {
		return
	}
	start := s.run(s.run(i, digit, 4), space, 2)
	if end, _ := s.keyLines(start); end > start {
		s.report(start, end, Secret, "private-key")
		s.done.block = end
	}
}

// keyLines returns the end of the last line of base64 from i on, and where it stopped looking.
func (s *scanner) keyLines(i int) (end, stopped int) {
	end, whole := i, false // whole: the line before was long, so a short one may finish the key
	for limit := i + maxBlock; i < min(end+maxBlockGap, limit) && !s.ended(i) && !s.has(i, "-----END ") && !s.has(i, "-----BEGIN "); {
		next := s.run(i, base64Std, limit-i)
		if next == i {
			i++
			continue
		}
		startsLine := s.is(i-1, space) || s.at(i-1) == '\\'
		endsLine := s.ended(next) || s.is(next, lineBreak) || s.at(next) == '\\'
		alone := startsLine && endsLine
		if next-i >= 40 || alone && (next-i >= 12 || i-end <= 2) && (whole || !only(s.text[i:next], lower)) {
			end, whole = next, next-i >= 40
		}
		i = next
	}
	return end, i
}
