package ohttp

import (
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/cloudflare/circl/hpke"
)

// chunkSealer seals the chunks of one message in order. It appends to dst,
// whose spare capacity plain may occupy.
type chunkSealer interface {
	seal(dst, plain, aad []byte) []byte
}

// chunkOpener opens them in order. The result may be written over sealed.
type chunkOpener interface {
	open(sealed, aad []byte) ([]byte, error)
}

type requestSealer struct{ context hpke.Sealer }

func (s requestSealer) seal(dst, plain, aad []byte) []byte {
	sealed, err := s.context.Seal(plain, aad)
	if err != nil {
		panic(err) // only after 2⁹⁶ chunks
	}
	return append(dst, sealed...)
}

type requestOpener struct{ context hpke.Opener }

func (o requestOpener) open(sealed, aad []byte) ([]byte, error) { return o.context.Open(sealed, aad) }

const nonceLen = 12

// responseCipher is AES-GCM with a chunk counter XORed into its nonce.
type responseCipher struct {
	aead        cipher.AEAD
	base, nonce [nonceLen]byte
	counter     uint64
}

func (c *responseCipher) seal(dst, plain, aad []byte) []byte {
	return c.aead.Seal(dst, c.next(), plain, aad)
}

func (c *responseCipher) open(sealed, aad []byte) ([]byte, error) {
	return c.aead.Open(sealed[:0], c.next(), sealed, aad)
}

func (c *responseCipher) next() []byte {
	c.nonce = c.base
	binary.BigEndian.PutUint64(c.nonce[4:], binary.BigEndian.Uint64(c.base[4:])^c.counter)
	c.counter++
	return c.nonce[:]
}

// exchange is what both ends hold for the response once the KEM has run.
type exchange struct {
	form   Form
	aead   hpke.AEAD
	enc    []byte
	secret []byte // as long as the response nonce
}

func newExchange(form Form, aead hpke.AEAD, enc []byte, context hpke.Context) exchange {
	return exchange{form, aead, enc, context.Export([]byte(form.label("response")), max(aead.KeySize(), nonceLen))}
}

// response derives the response's cipher (RFC 9458, section 4.4).
func (e exchange) response(nonce []byte) (*responseCipher, error) {
	prk, err := hkdf.Extract(sha256.New, e.secret, slices.Concat(e.enc, nonce))
	if err != nil {
		return nil, err
	}
	key, err := hkdf.Expand(sha256.New, prk, "key", int(e.aead.KeySize()))
	if err != nil {
		return nil, err
	}
	base, err := hkdf.Expand(sha256.New, prk, "nonce", nonceLen)
	if err != nil {
		return nil, err
	}
	gcm, err := e.aead.New(key)
	return &responseCipher{aead: gcm, base: [nonceLen]byte(base)}, err
}
