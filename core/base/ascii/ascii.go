// Package ascii sorts bytes into classes, and has the small tests on text that scanners are made of.
package ascii

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Class is a set of kinds of byte.
type Class uint16

// The classes.
const (
	Digit Class = 1 << iota
	Upper
	Lower
	HexLetter
	Underscore
	Dash
	Dot
	Blank     // space and tab
	LineBreak // CR and LF
	Base64Sign
	Quote
	High // part of a character beyond ASCII
	Punctuation

	Letter    = Upper | Lower
	Alnum     = Letter | Digit
	Hex       = Digit | HexLetter
	WordByte  = Alnum | Underscore
	URLSafe   = WordByte | Dash
	Base64Std = Alnum | Base64Sign
	Space     = Blank | LineBreak
)

// Classes holds the class of each byte.
var Classes = func() (table [256]Class) {
	for c, members := range map[Class]string{
		Digit: "0123456789", Upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", Lower: "abcdefghijklmnopqrstuvwxyz",
		HexLetter: "abcdefABCDEF", Underscore: "_", Dash: "-", Dot: ".", Blank: " \t", LineBreak: "\r\n",
		Base64Sign: "+/=", Quote: "\"'`", Punctuation: "!#$%&()*+,-./:;<=>?@[\\]^_{|}~",
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	for b := utf8.RuneSelf; b < len(table); b++ {
		table[b] = High
	}
	return table
}()

// Is reports whether b is of class c.
func Is(b byte, c Class) bool { return Classes[b]&c != 0 }

// Count returns how many bytes of text are of class c.
func Count(text string, c Class) (n int) {
	for i := range len(text) {
		if Is(text[i], c) {
			n++
		}
	}
	return n
}

// ToLower lowers an ASCII capital.
func ToLower(b byte) byte {
	if b-'A' < 26 {
		return b | 0x20
	}
	return b
}

// OneOf reports whether b is in set.
func OneOf(b byte, set string) bool {
	for i := range len(set) { // sets are short, so a loop beats a call
		if set[i] == b {
			return true
		}
	}
	return false
}

// SetOf makes a table of bytes, for where OneOf is too slow.
func SetOf(members string) (set [256]bool) {
	for _, b := range []byte(members) {
		set[b] = true
	}
	return set
}

// ClassesOf is the union of the classes of the bytes of text.
func ClassesOf(text string) (c Class) {
	for i := range len(text) {
		c |= Classes[text[i]]
	}
	return c
}

// Only reports whether every byte of text is of class c.
func Only(text string, c Class) bool {
	for i := range len(text) {
		if Classes[text[i]]&c == 0 {
			return false
		}
	}
	return true
}

// Unhex returns the value of a hexadecimal digit.
func Unhex(b byte) byte {
	if b <= '9' {
		return b - '0'
	}
	return ToLower(b) - 'a' + 10
}

// AnyByte lists all bytes.
var AnyByte = BytesOf(0)

// BytesOf lists the bytes of class c, or all bytes for 0.
func BytesOf(c Class) string {
	var members []byte
	for b, of := range Classes {
		if c == 0 || of&c != 0 {
			members = append(members, byte(b))
		}
	}
	return string(members)
}

// BothCases lists b in lower and upper case.
func BothCases(b byte) string {
	if Classes[b]&Letter == 0 {
		return string([]byte{b})
	}
	return string([]byte{b | 0x20, b &^ 0x20})
}

// Decimal is the value of a few digits.
func Decimal(digits []byte) (value int) {
	for _, d := range digits {
		value = value*10 + int(d-'0')
	}
	return value
}

// IsYear reports whether digits are a year from 1900 to 2099.
func IsYear(digits []byte) bool {
	return len(digits) == 4 && 1900 <= Decimal(digits) && Decimal(digits) < 2100
}

// ToLowerString lowers the ASCII capitals of text.
func ToLowerString(text string) string {
	if ClassesOf(text)&Upper == 0 {
		return text
	}
	lowered := []byte(text)
	for i, b := range lowered {
		lowered[i] = ToLower(b)
	}
	return string(lowered)
}

// ContainsFold reports whether text holds one of the lower-case words, in any ASCII case.
func ContainsFold(text string, words ...string) bool {
	text = ToLowerString(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
