package account

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

var (
	networks = words.Set("twitter instagram insta ig tiktok telegram discord snapchat snap threads bluesky venmo")
	// handleLinks may stand between a network's name and a handle.
	handleLinks = words.Set("is at as handle username account name")
)

// Handle finds the name at start, after the @ of "my Instagram is @lotte.vb". Without a network's name, an @ is more often code.
func Handle(s *scan.Scanner, at, start int) {
	const longest = 32
	if !ascii.OneOf(s.At(at-1), " :(") || !followsNetwork(s, at) {
		return
	}
	name := strings.TrimRight(s.Text[start:s.Run(start, ascii.WordByte|ascii.Dot, longest)], ".")
	if end := start + len(name); len(name) > 2 && !ascii.OneOf(s.At(end), "/(-") {
		s.Report(start, end, scan.User, "handle")
	}
}

func followsNetwork(s *scan.Scanner, i int) bool {
	for range 3 {
		end := s.SkipBack(i, ": ", " (", " - ", ":", " ")
		i = s.RunBack(end, ascii.Letter, words.MaxLength)
		if word := s.Text[i:end]; !words.LookUp(handleLinks, word) {
			return words.LookUp(networks, word)
		}
	}
	return false
}
