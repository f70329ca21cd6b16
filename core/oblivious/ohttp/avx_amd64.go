package ohttp

import (
	"bytes"
	"crypto"
	"crypto/sha256"
	"hash"
)

// circl's ML-KEM leaves the AVX registers dirty. On some processors SHA-256 is
// so slow in that state that HPKE's key schedule costs as much as the KEM. The
// only place to step in between the two is where circl asks for a hash, so the
// standard SHA-256 is registered again, with a VZEROUPPER in front.
func init() {
	crypto.RegisterHash(crypto.SHA256, func() hash.Hash {
		clearVectorState()
		return sha256.New()
	})
}

var vectorWidth [64]byte

// clearVectorState calls a standard function that ends in VZEROUPPER.
func clearVectorState() int { return bytes.IndexByte(vectorWidth[:], 1) }
