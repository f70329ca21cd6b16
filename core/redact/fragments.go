package redact

import (
	"encoding/base64"
	"encoding/hex"
	"hash/maphash"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tunic/core/detect"
	"tunic/core/release"
)

const (
	// blockLength is that of the fixed blocks into which a secret is cut. Sliding
	// windows would let a model guess a key a byte at a time.
	blockLength = 8
	// shortestPart is the shortest stretch between punctuation that counts.
	shortestPart = 5
	// longestFragment bounds a piece. Anything longer holds a whole block.
	longestFragment = 2 * blockLength
	// shellBreaks are where a shell cuts a word, so that an error quotes the rest.
	shellBreaks = " \t&;|<>()$`'\"\\"
)

// fragments are the pieces of secrets, as hashes.
type fragments struct {
	starts filter
	// prefixes has a bit for each length of a piece with some first four bytes.
	prefixes map[uint32]uint32
	hashes   map[uint64]struct{}
}

var fragmentSeed = maphash.MakeSeed()

// add cuts up one line of a secret.
func (f *fragments) add(line string) {
	secret := line[detect.PublicPrefix(line):]
	for _, form := range []string{secret, reverse(secret)} {
		telling := tellingBytes(secret)
		if form != secret {
			slices.Reverse(telling)
		}
		for at := 0; at+blockLength <= len(form); at += blockLength {
			if slices.Contains(telling[at:at+blockLength], true) {
				f.addPiece(form[at : at+blockLength])
			}
		}
	}
	for _, separates := range []func(rune) bool{
		func(r rune) bool { return strings.ContainsRune(shellBreaks, r) },
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) },
	} {
		for part := range strings.FieldsFuncSeq(secret, separates) {
			// In a long key every stretch lies in some block, and short ones are many.
			long := len(part) >= max(shortestPart, min(len(secret)/4, blockLength))
			if long && len(part) <= longestFragment && slices.Contains(tellingBytes(part), true) {
				f.addPiece(part)
			}
		}
	}
	if len(secret) < blockLength {
		f.addPiece(reverse(secret))
	}
	f.addEncodings(secret)
}

// addEncodings adds blocks that each hold as much of the secret as a plain one.
func (f *fragments) addEncodings(secret string) {
	addBlocks := func(encoded string, length int) {
		if len(encoded) < length && len(encoded) >= blockLength {
			f.addPiece(encoded)
		}
		for ; len(encoded) >= length; encoded = encoded[length:] {
			f.addPiece(encoded[:length])
		}
	}
	if escaped := url.QueryEscape(secret); escaped != secret {
		addBlocks(escaped, longestFragment)
		addBlocks(release.InURL(secret), longestFragment)
	}
	digits := hex.EncodeToString([]byte(secret))
	addBlocks(digits, 2*blockLength)
	addBlocks(strings.ToUpper(digits), 2*blockLength)
	// What stands before the secret shifts its base64 in one of three ways.
	for shift := 0; shift < 3 && shift < len(secret); shift++ {
		whole := []byte(secret[shift:])
		whole = whole[:len(whole)/3*3]
		addBlocks(base64.StdEncoding.EncodeToString(whole), 12)
		addBlocks(base64.URLEncoding.EncodeToString(whole), 12)
	}
}

// tellingBytes marks the bytes of a secret that are not part of an everyday word
// or a short number: "developm" is no piece of development-key-7Hq2.
func tellingBytes(secret string) []bool {
	telling := make([]bool, len(secret))
	for _, word := range appendFields(nil, secret, span{0, len(secret)}, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		text := secret[word.start:word.end]
		mixed := strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit)
		if mixed || !detect.Ordinary(text) {
			for i := word.start; i < word.end; i++ {
				telling[i] = true
			}
		}
	}
	return telling
}

func reverse(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func (f *fragments) addPiece(piece string) {
	if len(piece) < shortestPart || !utf8.ValidString(piece) || detect.Ordinary(piece) || strings.Count(piece, piece[:1]) == len(piece) {
		return
	}
	if f.hashes == nil {
		f.hashes, f.prefixes = map[uint64]struct{}{}, map[uint32]uint32{}
	}
	f.hashes[maphash.String(fragmentSeed, piece)] = struct{}{}
	f.prefixes[uint32(prefixOf(piece))] |= 1 << len(piece)
	if f.starts.resize(len(f.prefixes)) {
		for prefix := range f.prefixes {
			f.starts.add(uint64(prefix))
		}
	}
	f.starts.add(prefixOf(piece))
}

// find appends where pieces stand. Merge widens each to the token around it.
func (f *fragments) find(found []Hit, text string) []Hit {
	for at := 0; f.hashes != nil && at+shortestPart <= len(text); at++ {
		prefix := prefixOf(text[at:])
		if !f.starts.mayHold(prefix) {
			continue
		}
		lengths := f.prefixes[uint32(prefix)]
		for length := min(longestFragment, len(text)-at); lengths != 0 && length >= shortestPart; length-- {
			if lengths&(1<<length) == 0 {
				continue
			}
			_, known := f.hashes[maphash.String(fragmentSeed, text[at:at+length])]
			if known && (length >= blockLength || standsAlone(text, at, at+length)) {
				found = append(found, Hit{Start: int32(at), End: int32(at + length), Source: Fragment, Category: detect.Secret, Rule: "piece of a secret"})
				at += length / 2 // the next block may start where this one ends
				break
			}
		}
	}
	return found
}
