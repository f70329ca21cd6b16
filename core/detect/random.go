package detect

// isRandom reports whether text looks generated rather than written.
func isRandom(text string) bool {
	c := classesOf(text)
	if c&letter == 0 || c&(space|high) != 0 {
		return false
	}
	if c&digit == 0 {
		return len(text) >= 12 && wordShare(text) < 0.4 && longestRun(text) >= 10
	}
	return wordShare(text) < 0.55
}

// wordShare is the share of text's letters and digits that are in pronounceable words.
func wordShare(text string) float64 {
	inWords, total := 0, 0
	for i := 0; i < len(text); {
		c := classes[text[i]]
		if c&letter == 0 {
			if i++; c&digit != 0 {
				total++
			}
			continue
		}
		end, rest := i+1, lower
		if c&upper != 0 && end < len(text) && classes[text[end]]&upper != 0 {
			rest = upper
		}
		for end < len(text) && classes[text[end]]&rest != 0 {
			end++
		}
		apart := (i == 0 || classes[text[i-1]]&alnum == 0) && (end == len(text) || classes[text[end]]&alnum == 0)
		if word := text[i:end]; !only(word, hexLetter) && (apart && len(word) <= 4 || len(word) >= 4 && isPronounceable(word)) {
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
		c := toLower(word[i])
		if oneOf(c, "jqxz") {
			rare++
		}
		if oneOf(c, "aeiouy") {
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
		if n++; classes[text[i]]&alnum == 0 {
			n = 0
		}
		longest = max(longest, n)
	}
	return longest
}
