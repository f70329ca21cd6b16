package secret

import "tunic/core/detect/internal/ascii"

// isRandom reports whether text looks generated rather than written.
func isRandom(text string) bool {
	c := ascii.ClassesOf(text)
	if c&ascii.Letter == 0 || c&(ascii.Space|ascii.High) != 0 {
		return false
	}
	if c&ascii.Digit == 0 {
		return len(text) >= 12 && wordShare(text) < 0.4 && longestRun(text) >= 10
	}
	return wordShare(text) < 0.55
}

// wordShare is the share of text's letters and digits that are in pronounceable words.
func wordShare(text string) float64 {
	inWords, total := 0, 0
	for i := 0; i < len(text); {
		c := ascii.Classes[text[i]]
		if c&ascii.Letter == 0 {
			if i++; c&ascii.Digit != 0 {
				total++
			}
			continue
		}
		end, rest := i+1, ascii.Lower
		if c&ascii.Upper != 0 && end < len(text) && ascii.Classes[text[end]]&ascii.Upper != 0 {
			rest = ascii.Upper
		}
		for end < len(text) && ascii.Classes[text[end]]&rest != 0 {
			end++
		}
		apart := (i == 0 || ascii.Classes[text[i-1]]&ascii.Alnum == 0) && (end == len(text) || ascii.Classes[text[end]]&ascii.Alnum == 0)
		if word := text[i:end]; !ascii.Only(word, ascii.HexLetter) && (apart && len(word) <= 4 || len(word) >= 4 && isPronounceable(word)) {
			inWords += len(word)
		}
		total += end - i
		i = end
	}
	return float64(inWords) / float64(max(total, 1))
}

func isPronounceable(word string) bool {
	vowels, consonants, rare := 0, 0, 0
	for i := range len(word) {
		c := ascii.ToLower(word[i])
		if ascii.OneOf(c, "jqxz") {
			rare++
		}
		if ascii.OneOf(c, "aeiouy") {
			vowels, consonants = vowels+1, 0
		} else if consonants++; consonants > 4 {
			return false
		}
	}
	return vowels*5 >= len(word) && rare*4 < len(word)+1
}

// longestRun is the length of the longest run of letters and digits.
func longestRun(text string) (longest int) {
	n := 0
	for i := range len(text) {
		if n++; ascii.Classes[text[i]]&ascii.Alnum == 0 {
			n = 0
		}
		longest = max(longest, n)
	}
	return longest
}
