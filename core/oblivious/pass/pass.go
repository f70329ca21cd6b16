// Package pass is the blind tokens of anonymous mode: Privacy Pass type 5
// (VOPRF over ristretto255) in amortized batches, after RFC 9577 and
// draft-ietf-privacypass-batched-tokens. A sidecar blinds a Batch, the relay's
// Issuer signs it, and the Card says which key that must be done with. Nothing
// here can decrypt.
package pass

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/cloudflare/circl/oprf"
)

// Type is the Privacy Pass token type.
const Type = 0x0005

// The layout of a pass.
const (
	nonceAt         = 2
	challengeAt     = nonceAt + len(Nonce{})
	keyIDAt         = challengeAt + sha256.Size
	authenticatorAt = keyIDAt + len(KeyID{})
	// Size is the length of a pass.
	Size = authenticatorAt + 64
)

var suite = oprf.SuiteRistretto255

// Nonce is what makes a pass unique.
type Nonce [32]byte

// KeyID is the SHA-256 of a day's public key.
type KeyID [sha256.Size]byte

// Pass is RFC 9577's Token. Whoever holds it can spend it, so it prints as "[pass]".
type Pass [Size]byte

// Nonce returns the part that the relay records when p is spent.
func (p *Pass) Nonce() Nonce { return Nonce(p[nonceAt:challengeAt]) }

// KeyID names the key that p was issued under.
func (p *Pass) KeyID() KeyID { return KeyID(p[keyIDAt:authenticatorAt]) }

// Format hides the pass from every verb.
func (Pass) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[pass]") }

// input is the part that is blinded and signed.
func (p *Pass) input() []byte { return p[:authenticatorAt] }

// unsigned returns a pass that lacks only its authenticator.
func unsigned(nonce Nonce, challenge []byte, key KeyID) (p Pass) {
	digest := sha256.Sum256(challenge)
	binary.BigEndian.PutUint16(p[:], Type)
	copy(p[nonceAt:], nonce[:])
	copy(p[challengeAt:], digest[:])
	copy(p[keyIDAt:], key[:])
	return p
}

// Join returns the passes end to end, as a deposit carries them.
func Join(passes []Pass) []byte {
	joined := make([]byte, 0, len(passes)*Size)
	for i := range passes {
		joined = append(joined, passes[i][:]...)
	}
	return joined
}

// Split reads what Join wrote.
func Split(joined []byte) ([]Pass, error) {
	if len(joined)%Size != 0 {
		return nil, errors.New("a pass is cut short")
	}
	passes := make([]Pass, len(joined)/Size)
	for i := range passes {
		passes[i] = Pass(joined[i*Size:])
	}
	return passes, nil
}
