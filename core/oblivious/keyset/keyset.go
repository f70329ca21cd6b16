// Package keyset is the signed list of short-lived public keys that an exit
// accepts, and the identity that signs it. Nothing here can decrypt.
package keyset

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"time"
)

const (
	version = 1
	// signedAs keeps a signature on a key set from meaning anything else.
	signedAs  = "tunic key set\x00"
	headerLen = 1 + 8 + 8

	// MaxKeys is the current key and the one before it. More would let an exit
	// sort users into more groups.
	MaxKeys = 2
	// MaxSize bounds a signed set. Two X-Wing keys take 2.5 KiB.
	MaxSize = 8 << 10
	// MaxSkew is how far a user's clock may be from the exit's.
	MaxSkew = 5 * time.Minute
	// MaxPeriod bounds the time between rotations.
	MaxPeriod = 24 * time.Hour
)

var (
	// ErrMalformed reports bytes that are no key set of this version.
	ErrMalformed = errors.New("not a key set that this version can read")
	// ErrSignature reports a set that the exit key did not sign.
	ErrSignature = errors.New("the key set is not signed by the exit key")
)

// Config is one encoded key configuration (RFC 9458, section 3.1).
type Config []byte

// ID returns the key identifier.
func (c Config) ID() byte { return c[0] }

// Digest names the whole configuration, where ID could be used twice.
func (c Config) Digest() string {
	sum := sha256.Sum256(c)
	return base64.RawURLEncoding.EncodeToString(sum[:16])
}

// Set is the keys that an exit accepts, newest first. Senders use the first.
type Set struct {
	Issued time.Time // when the first key was made
	Period time.Duration
	Keys   []Config
}

// Renews returns when the exit moves on to another key.
func (s Set) Renews() time.Time { return s.Issued.Add(s.Period) }

// Expires returns when the exit drops the first key.
func (s Set) Expires() time.Time { return s.Issued.Add(2 * s.Period) }

// ValidAt reports whether s is current, by a clock that is within MaxSkew.
func (s Set) ValidAt(now time.Time) bool {
	return now.After(s.Issued.Add(-MaxSkew)) && now.Before(s.Renews().Add(MaxSkew))
}

// Has reports whether s lists key.
func (s Set) Has(key Config) bool {
	return slices.ContainsFunc(s.Keys, func(c Config) bool { return bytes.Equal(c, key) })
}

// AppendKeys appends the keys as application/ohttp-keys (RFC 9458, section 3.2).
func (s Set) AppendKeys(dst []byte) []byte {
	for _, key := range s.Keys {
		dst = append(binary.BigEndian.AppendUint16(dst, uint16(len(key))), key...)
	}
	return dst
}

// Sign encodes and signs s. The same set always gives the same bytes.
func (i Identity) Sign(s Set) []byte {
	data := binary.BigEndian.AppendUint64([]byte{version}, uint64(s.Issued.UnixMicro()))
	data = binary.BigEndian.AppendUint64(data, uint64(s.Period.Microseconds()))
	data = s.AppendKeys(data)
	return append(data, ed25519.Sign(*i.private, append([]byte(signedAs), data...))...)
}

// Verify returns the set in signed if k signed it. The caller checks ValidAt.
func (k ExitKey) Verify(signed []byte) (Set, error) {
	set, err := ParseUnverified(signed)
	if err != nil {
		return Set{}, err
	}
	end := len(signed) - ed25519.SignatureSize
	if k.IsZero() || !ed25519.Verify(k.public[:], append([]byte(signedAs), signed[:end]...), signed[end:]) {
		return Set{}, ErrSignature
	}
	return set, nil
}

// ParseUnverified is for a relay, which seals nothing to the keys that it reads.
func ParseUnverified(signed []byte) (Set, error) {
	if len(signed) < headerLen+ed25519.SignatureSize || len(signed) > MaxSize || signed[0] != version {
		return Set{}, ErrMalformed
	}
	issued, period := int64(binary.BigEndian.Uint64(signed[1:])), int64(binary.BigEndian.Uint64(signed[9:]))
	if issued < 0 || period <= 0 || period > MaxPeriod.Microseconds() {
		return Set{}, ErrMalformed
	}
	set := Set{Issued: time.UnixMicro(issued), Period: time.Duration(period) * time.Microsecond}
	for rest := signed[headerLen : len(signed)-ed25519.SignatureSize]; len(rest) > 0; {
		if len(rest) < 2 {
			return Set{}, ErrMalformed
		}
		end := 2 + int(binary.BigEndian.Uint16(rest))
		if end == 2 || end > len(rest) {
			return Set{}, ErrMalformed
		}
		set.Keys, rest = append(set.Keys, Config(rest[2:end:end])), rest[end:]
	}
	if len(set.Keys) == 0 || len(set.Keys) > MaxKeys {
		return Set{}, ErrMalformed
	}
	return set, nil
}
