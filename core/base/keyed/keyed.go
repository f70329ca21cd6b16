// Package keyed names texts by a short HMAC-SHA256, which can be stored and tells
// nothing of them without the key.
package keyed

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash"
)

// Digest is a keyed hash, or a random name.
type Digest [12]byte

// Random returns a new name.
func Random() (d Digest) {
	rand.Read(d[:])
	return d
}

func (d Digest) MarshalText() ([]byte, error) {
	return base64.RawURLEncoding.AppendEncode(nil, d[:]), nil
}

func (d *Digest) UnmarshalText(text []byte) error {
	decoded, err := base64.RawURLEncoding.DecodeString(string(text))
	if copy(d[:], decoded); err != nil || len(decoded) != len(d) {
		return errors.New("a digest is damaged")
	}
	return nil
}

// Variant returns one of a family of names that d stands for.
func (d Digest) Variant(other Digest, n int) Digest {
	for i := range d {
		d[i] ^= other[i]
	}
	binary.BigEndian.PutUint32(d[:], binary.BigEndian.Uint32(d[:])+uint32(n))
	return d
}

// Hasher makes digests under one key. It is not safe for concurrent use.
type Hasher struct {
	mac    hash.Hash
	buffer [512]byte // spares a copy of each whole text
}

// NewHasher returns a Hasher for a key.
func NewHasher(key []byte) *Hasher { return &Hasher{mac: hmac.New(sha256.New, key)} }

// Of returns the digest of some fields and then a text.
func (h *Hasher) Of(text string, fields ...string) Digest {
	h.Start(fields...)
	h.Write(text)
	return h.Sum()
}

// Start begins a digest of some fields and then whatever is written.
func (h *Hasher) Start(fields ...string) {
	h.mac.Reset()
	h.mac.Write(binary.AppendUvarint(h.buffer[:0], uint64(len(fields))))
	for _, field := range fields {
		h.mac.Write(binary.AppendUvarint(h.buffer[:0], uint64(len(field))))
		h.Write(field)
	}
}

// Write adds to the text.
func (h *Hasher) Write(text string) {
	for text != "" {
		n := copy(h.buffer[:], text)
		h.mac.Write(h.buffer[:n])
		text = text[n:]
	}
}

// Sum returns the digest of what has been written so far.
func (h *Hasher) Sum() Digest { return Digest(h.mac.Sum(h.buffer[:0])) }
