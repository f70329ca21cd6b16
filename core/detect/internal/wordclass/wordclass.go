// Package wordclass says how a word is used on the web: how often, in which language,
// with which capitals, and among which other words. It is drawn from word vectors, and
// so knows many words that no list of names holds.
package wordclass

import (
	_ "embed"
	"encoding/binary"

	"tunic/core/detect/internal/lexicon"
)

// Class is a packed Entry. It is zero for an unknown word.
type Class uint32

// Sense is what a word means when it is no person's name.
type Sense uint8

// The senses.
const (
	Common Sense = iota
	Place
	Brand
	Proper // a people, a month, an event or the like
)

// Language is where a word is far more frequent than elsewhere.
type Language uint8

// The languages.
const (
	Shared Language = iota
	English
	German
	OtherLanguage
)

// Usage is how one group of languages uses a word. It is zero if none of them does.
type Usage uint8

// NewUsage packs a Usage.
func NewUsage(person, capitals int, sense Sense) Usage {
	return Usage(person | capitals<<3 | int(sense)<<6)
}

// Person is how much the word is used like a person's name, from 1 to 7.
func (u Usage) Person() int { return int(u & 7) }

// Capitals is how often the word has a capital, from 0 (hardly ever) to 6, or 7 for an abbreviation.
func (u Usage) Capitals() int { return int(u >> 3 & 7) }

// Sense returns the word's likeliest other meaning.
func (u Usage) Sense() Sense { return Sense(u >> 6) }

// Entry is all that the table says of a word.
type Entry struct {
	English, Foreign Usage
	Cluster          uint8 // shared by words that stand in the same places; 0 for none
	Language         Language
	Rarity           uint8 // from 0, for the few hundred most frequent words, to 3
	Given            bool  // more like a given name than a family name
	CommonGiven      bool  // as the lexicon says; repeated here to save most words a second look-up
}

// Pack returns e as a Class.
func (e Entry) Pack() Class {
	c := Class(e.English) | Class(e.Foreign)<<8 | Class(e.Cluster)<<16 | Class(e.Language)<<24 | Class(e.Rarity)<<26
	if e.Given {
		c |= 1 << 28
	}
	if e.CommonGiven {
		c |= 1 << 29
	}
	return c
}

// English returns Entry.English.
func (c Class) English() Usage { return Usage(c) }

// Foreign returns Entry.Foreign.
func (c Class) Foreign() Usage { return Usage(c >> 8) }

// Cluster returns Entry.Cluster.
func (c Class) Cluster() uint8 { return uint8(c >> 16) }

// Language returns Entry.Language.
func (c Class) Language() Language { return Language(c >> 24 & 3) }

// Rarity returns Entry.Rarity.
func (c Class) Rarity() uint8 { return uint8(c >> 26 & 3) }

// Given returns Entry.Given.
func (c Class) Given() bool { return c&(1<<28) != 0 }

// CommonGiven returns Entry.CommonGiven.
func (c Class) CommonGiven() bool { return c&(1<<29) != 0 }

// A slot is a fingerprint of two bytes and a Class, little-endian. An empty one is zero.
const (
	slotSize   = 6
	bucketSize = 8 * slotSize
	buckets    = 1 << 16
	// The table starts with single slots for the most frequent words, which so stay in the processor's cache.
	frontSlots = 1 << 12
)

//go:embed table.bin
var table string

func place(k lexicon.Key) (front, bucket int, fingerprint uint16) {
	mixed := uint64(k^k>>29) * 0x9e3779b97f4a7c15
	return int(mixed>>20%frontSlots) * slotSize, frontSlots*slotSize + int(mixed>>32%buckets)*bucketSize, uint16(mixed>>48) | 1
}

// Of returns the class of a word. About one unknown word in 3,600 is taken for a known one.
func Of(k lexicon.Key) Class {
	front, bucket, fingerprint := place(k)
	if slot := table[front : front+slotSize]; fingerprintIn(slot) == fingerprint {
		return classIn(slot)
	}
	for slots := table[bucket : bucket+bucketSize]; len(slots) >= slotSize; slots = slots[slotSize:] {
		if fingerprintIn(slots) == fingerprint {
			return classIn(slots)
		}
	}
	return 0
}

func fingerprintIn(slot string) uint16 { return uint16(slot[0]) | uint16(slot[1])<<8 }

func classIn(slot string) Class {
	return Class(slot[2]) | Class(slot[3])<<8 | Class(slot[4])<<16 | Class(slot[5])<<24
}

// Encode returns the table for words, which come in order of importance. A word whose bucket is full is left out.
func Encode(words []lexicon.Key, classOf func(lexicon.Key) Class) []byte {
	encoded := make([]byte, frontSlots*slotSize+buckets*bucketSize)
	for _, k := range words {
		front, bucket, fingerprint := place(k)
		slots := encoded[bucket : bucket+bucketSize]
		if binary.LittleEndian.Uint16(encoded[front:]) == 0 {
			slots = encoded[front:]
		}
		for ; len(slots) > 0; slots = slots[slotSize:] {
			if binary.LittleEndian.Uint16(slots) == 0 {
				binary.LittleEndian.PutUint16(slots, fingerprint)
				binary.LittleEndian.PutUint32(slots[2:], uint32(classOf(k)))
				break
			}
		}
	}
	return encoded
}
