package ohttp

import (
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/cloudflare/circl/hpke"
)

const nonceLen = 12

// sequence is the cipher of one message. Requests (RFC 9180, section 5.2) and
// responses both XOR a chunk counter into a base nonce.
type sequence struct {
	aead        cipher.AEAD
	base, nonce [nonceLen]byte
	counter     uint64
}

func newSequence(aead hpke.AEAD, key, base []byte) (sequence, error) {
	gcm, err := aead.New(key)
	return sequence{aead: gcm, base: [nonceLen]byte(base)}, err
}

func (c *sequence) next() []byte {
	c.nonce = c.base
	binary.BigEndian.PutUint64(c.nonce[4:], binary.BigEndian.Uint64(c.base[4:])^c.counter)
	c.counter++
	return c.nonce[:]
}

// responseSecret is what both ends hold for the response once the KEM has run.
type responseSecret struct {
	form   Form
	aead   hpke.AEAD
	enc    []byte
	secret []byte // as long as the response nonce
}

// splitContext returns the response's secret and the request's cipher.
// circl allocates for every chunk that it seals or opens. So the key and base
// nonce that it derived are taken from the context's documented serialization,
// and the context itself is dropped unused.
func splitContext(form Form, aead hpke.AEAD, enc []byte, context hpke.Context) (responseSecret, sequence, error) {
	state, err := context.MarshalBinary()
	if err != nil {
		return responseSecret{}, sequence{}, err
	}
	// It ends in key, base nonce and sequence number, each after a length byte.
	keyLen := int(aead.KeySize())
	tail := state[len(state)-(1+keyLen+2*(1+nonceLen)):]
	if int(tail[0]) != keyLen || tail[1+keyLen] != nonceLen {
		return responseSecret{}, sequence{}, errors.New("circl serializes HPKE contexts in an unknown way")
	}
	request, err := newSequence(aead, tail[1:][:keyLen], tail[2+keyLen:][:nonceLen])
	secret := context.Export([]byte(form.label("response")), uint(max(keyLen, nonceLen)))
	return responseSecret{form, aead, enc, secret}, request, err
}

// response derives the response's cipher (RFC 9458, section 4.4).
func (e responseSecret) response(nonce []byte) (sequence, error) {
	prk, err := hkdf.Extract(sha256.New, e.secret, slices.Concat(e.enc, nonce))
	if err != nil {
		return sequence{}, err
	}
	key, err := hkdf.Expand(sha256.New, prk, "key", int(e.aead.KeySize()))
	if err != nil {
		return sequence{}, err
	}
	base, err := hkdf.Expand(sha256.New, prk, "nonce", nonceLen)
	if err != nil {
		return sequence{}, err
	}
	return newSequence(e.aead, key, base)
}
