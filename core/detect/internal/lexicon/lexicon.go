// Package lexicon says what kinds of word a word can be. Its table is used as it
// lies in the binary, so it costs nothing at start-up.
package lexicon

import (
	_ "embed"
	"encoding/binary"
	"maps"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:generate go run ./build

// Kind is a set of facts about a word or phrase.
type Kind uint16

// The facts. A word may have many: "Mark" is a given name and an everyday word.
const (
	Given        Kind = 1 << iota // a given name somewhere
	CommonGiven                   // a widespread one
	Family                        // a family name somewhere
	CommonFamily                  // a widespread one
	Word                          // an English word, more often than it is a name
	CommonWord                    // an everyday one
	RareWord                      // in large dictionaries only, or an everyday word of another language
	Place
	Proper  // a month, language, nationality, organisation or the like
	Product // software, a brand, or a person that an algorithm is named for
	Famous  // a public figure

	kindBits = iota
	kindMask = 1<<kindBits - 1
)

// Key is the hash of a word or phrase, without regard to case or accents.
type Key uint64

// Empty is the Key of no text.
const Empty Key = 14695981039346656037

// AddASCII is Add for an ASCII letter.
func (k Key) AddASCII(c byte) Key { return (k ^ Key(c|0x20)) * 1099511628211 }

// Add returns the Key of the text with r appended.
func (k Key) Add(r rune) Key {
	switch {
	case r < utf8.RuneSelf:
		return k.AddASCII(byte(r))
	case r == '’':
		return k.AddASCII('\'')
	case int(r) < len(unaccented):
		r = unaccented[r]
	case 'а' <= r && r <= 'я': // already in lower case
	case unicode.IsMark(r):
		return k
	default:
		r = unicode.ToLower(r)
	}
	return (k ^ Key(r)) * 1099511628211
}

// AddText returns the Key of the text with more appended.
func (k Key) AddText(more string) Key {
	for _, r := range more {
		if r < utf8.RuneSelf { // Add is too long to be inlined
			k = k.AddASCII(byte(r))
		} else {
			k = k.Add(r)
		}
	}
	return k
}

// KeyOf returns the Key of text.
func KeyOf(text string) Key { return Empty.AddText(text) }

// unaccented maps each Latin letter to its plain lower-case form.
var unaccented = func() (plain [0x250]rune) {
	for r := range rune(len(plain)) {
		plain[r], _ = utf8.DecodeRuneInString(norm.NFD.String(string(unicode.ToLower(r))))
	}
	plain['Ł'], plain['ł'], plain['Ø'], plain['ø'], plain['Đ'], plain['đ'], plain['ı'] = 'l', 'l', 'o', 'o', 'd', 'd', 'i'
	return plain
}()

// table is a hash table with linear probing. A slot is four bytes, little-endian: a
// Kind in the low bits and a fingerprint of the Key above it. An empty slot is zero.
//
//go:embed table.bin
var table string

func (k Key) place(slots int) (slot int, fingerprint uint32) {
	mixed := uint64(k^k>>29) * 0x9e3779b97f4a7c15
	return int(mixed >> 32 * uint64(slots) >> 32), uint32(mixed) &^ kindMask
}

// Kind returns what is known of the word. About one unknown word in a million is taken for a known one.
func (k Key) Kind() Kind {
	slots := len(table) / 4
	for slot, fingerprint := k.place(slots); ; slot++ {
		if slot == slots {
			slot = 0
		}
		b := table[4*slot : 4*slot+4]
		entry := uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
		if entry == 0 || entry&^kindMask == fingerprint {
			return Kind(entry & kindMask)
		}
	}
}

// Encode returns the table for a set of words. The same words give the same bytes.
func Encode(words map[Key]Kind) []byte {
	slots := len(words)*3/2 + 1
	encoded := make([]byte, 4*slots)
	keys := slices.Sorted(maps.Keys(words))
	for _, everyday := range []bool{true, false} { // everyday words go first, to be found at the first probe
		for _, k := range keys {
			if words[k] == 0 || (words[k]&CommonWord != 0) != everyday {
				continue
			}
			slot, fingerprint := k.place(slots)
			for binary.LittleEndian.Uint32(encoded[4*slot:]) != 0 {
				slot = (slot + 1) % slots
			}
			binary.LittleEndian.PutUint32(encoded[4*slot:], fingerprint|uint32(words[k]))
		}
	}
	return encoded
}
