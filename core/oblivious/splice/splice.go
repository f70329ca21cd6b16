// Package splice lets a request reuse the body of an earlier one, its base. The
// exit keeps the base under a key that only the sidecar remembers, and can read
// it again only when the next request brings that key.
package splice

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"tunic/core/oblivious/delta"
)

// Fields inside the seal.
const (
	// KeepField asks the exit to keep the request's body under a Secret.
	KeepField = "Tunic-Keep-As"
	// BaseField holds the Secret of the base, in a request whose content is a patch.
	BaseField = "Tunic-Base"
	// KeptField, in a response, says that the request's body was kept.
	KeptField = "Tunic-Kept"
)

const (
	// PathPrefix stands before the path of a request whose content is a patch,
	// so that an exit that knows no splicing refuses it as an unknown route.
	PathPrefix = "/tunic-splice"
	// CodeBaseMissing is the sealed refusal of a patch that cannot be applied.
	CodeBaseMissing = "base_missing"
	// Overhead is what Seal adds to a body.
	Overhead = 16
)

// ErrMismatch reports a patch that does not make the body that it describes.
var ErrMismatch = errors.New("the patch does not fit its base")

// Handle names a kept body.
type Handle [16]byte

// Secret finds and opens one kept body. It is never used for a second.
type Secret struct {
	Handle Handle
	key    [32]byte
}

// NewSecret returns a random Secret.
func NewSecret() (s Secret) {
	rand.Read(s.Handle[:])
	rand.Read(s.key[:])
	return s
}

// Encode returns s as the value of a field.
func (s Secret) Encode() string {
	return base64.RawURLEncoding.EncodeToString(slices.Concat(s.Handle[:], s.key[:]))
}

// ParseSecret reads what Encode wrote.
func ParseSecret(field string) (s Secret, ok bool) {
	raw, err := base64.RawURLEncoding.DecodeString(field)
	if err != nil || len(raw) != len(s.Handle)+len(s.key) {
		return s, false
	}
	copy(s.key[:], raw[copy(s.Handle[:], raw):])
	return s, true
}

// A key seals one body, so the nonce can be fixed.
var nonce [12]byte

func (s Secret) aead() cipher.AEAD {
	block, _ := aes.NewCipher(s.key[:]) // neither call fails for a key of this size
	gcm, _ := cipher.NewGCM(block)
	return gcm
}

// Seal appends body, encrypted.
func (s Secret) Seal(dst, body []byte) []byte { return s.aead().Seal(dst, nonce[:], body, s.Handle[:]) }

// Open decrypts in place what Seal wrote.
func (s Secret) Open(sealed []byte) ([]byte, error) {
	return s.aead().Open(sealed[:0], nonce[:], sealed, s.Handle[:])
}

// Base and patch are each authenticated, so the checksum has only a mistake to
// catch. SHA-256 at both ends would cost more than the rest of the splice.
var castagnoli = crc32.MakeTable(crc32.Castagnoli)

const patchHeader = 8

// Patch returns the size and checksum of body, and its difference from base.
func Patch(base, body []byte) []byte {
	patch := binary.BigEndian.AppendUint32(nil, uint32(len(body)))
	patch = binary.BigEndian.AppendUint32(patch, crc32.Checksum(body, castagnoli))
	return delta.Blocks(patch, base, body)
}

// Size returns the size of the body that patch claims to make.
func Size(patch []byte) int {
	if len(patch) < patchHeader {
		return 0
	}
	return int(binary.BigEndian.Uint32(patch))
}

// Rebuild returns the body that Patch was given. That is never longer than base
// and patch together, so a small request cannot take much memory.
func Rebuild(base, patch []byte) ([]byte, error) {
	size := Size(patch)
	if size <= 0 || size > len(base)+len(patch) {
		return nil, ErrMismatch
	}
	body, err := delta.Apply(make([]byte, 0, size), base, patch[patchHeader:], size)
	if err != nil || len(body) != size || crc32.Checksum(body, castagnoli) != binary.BigEndian.Uint32(patch[4:]) {
		return nil, ErrMismatch
	}
	return body, nil
}
