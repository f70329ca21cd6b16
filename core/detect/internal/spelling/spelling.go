// Package spelling tells text that a generator made from words that somebody wrote.
package spelling

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// IsRandom reports whether text looks generated rather than written.
func IsRandom(text string) bool {
	c := ascii.ClassesOf(text)
	if c&ascii.Letter == 0 || c&(ascii.Space|ascii.High) != 0 {
		return false
	}
	if len(text) >= 16 && (c&ascii.Letter == ascii.Letter || digitRuns(text) >= 2) && LongestRun(text) >= 16 && !ReadsAsWords(text) {
		return true
	}
	if c&ascii.Digit == 0 {
		return len(text) >= 12 && WordShare(text) < 0.4 && LongestRun(text) >= 10 || len(text) >= 24 && ascii.Only(text, ascii.Base64Std) && IsScrambled(text)
	}
	return WordShare(text) < 0.55
}

// WordShare is the share of text's letters and digits that are in pronounceable words.
func WordShare(text string) float64 {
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

// LongestRun is the length of the longest run of letters and digits.
func LongestRun(text string) (longest int) {
	n := 0
	for i := range len(text) {
		if n++; ascii.Classes[text[i]]&ascii.Alnum == 0 {
			n = 0
		}
		longest = max(longest, n)
	}
	return longest
}

// ReadsAsWords reports whether text is a name in code: most of its letters make words that the lexicon knows.
// Unlike WordShare it is seldom fooled by random letters that happen to be pronounceable.
func ReadsAsWords(text string) bool {
	inWords, total, pieces := 0, 0, 0
	for rest := text[:min(len(text), scan.MaxToken)]; ; pieces++ {
		var word string
		if rest, word = words.Pop(rest); word == "" {
			break
		}
		kind := lexicon.KeyOf(word).Kind()
		if len(word) >= 7 && kind&(lexicon.Word|lexicon.RareWord) != 0 || word == "Hmac" {
			return true
		}
		if total += len(word); len(word) >= 4 && kind&(lexicon.Word|lexicon.Product) != 0 || len(word) == 3 && kind&lexicon.CommonWord != 0 {
			inWords += len(word)
		}
	}
	// Random letters change case every two or three, while a name of abbreviations does so less often.
	return inWords*2 > total || total >= 16 && pieces*5 <= total && ascii.ClassesOf(text)&ascii.Letter == ascii.Letter && WordShare(text) > 0.7
}

// digitRuns counts the runs of digits in text.
func digitRuns(text string) (n int) {
	for i := range len(text) {
		if ascii.Classes[text[i]]&ascii.Digit != 0 && (i == 0 || ascii.Classes[text[i-1]]&ascii.Digit == 0) {
			n++
		}
	}
	return n
}

// IsScrambled reports whether text changes its letter case as a generator does, and no name in code or path would.
func IsScrambled(text string) bool {
	upper, lower, rises := 0, 0, 0
	for i := range len(text) {
		if ascii.Classes[text[i]]&ascii.Lower != 0 {
			lower++
		} else if ascii.Classes[text[i]]&ascii.Upper != 0 {
			if upper++; i > 0 && ascii.Classes[text[i-1]]&ascii.Lower != 0 {
				rises++
			}
		}
	}
	return len(text) >= 12 && rises >= 2 && upper*10 >= (upper+lower)*3 && !ReadsAsWords(text)
}
