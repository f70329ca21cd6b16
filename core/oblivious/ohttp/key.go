// Package ohttp seals and opens Oblivious HTTP messages (RFC 9458) in their
// chunked form (draft-ietf-ohai-chunked-ohttp). A client starts from
// [PublicKey.NewSender], a gateway from [Receive]. A gateway can
// also answer the unchunked form, which stock clients use for short requests.
package ohttp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/cloudflare/circl/hpke"
	"github.com/cloudflare/circl/kem"
)

// Suite is the KEM of an exit's keys. Both go with HKDF-SHA256 and AES-256-GCM.
type Suite uint8

// The suites. The zero value is the default.
const (
	XWing Suite = iota
	X25519
)

// ParseSuite reads a suite's name. The empty name is the default.
func ParseSuite(name string) (Suite, error) {
	switch strings.ToLower(name) {
	case "", "x-wing", "xwing":
		return XWing, nil
	case "x25519":
		return X25519, nil
	}
	return 0, fmt.Errorf("unknown suite %q: use x-wing or x25519", name)
}

func (s Suite) String() string {
	if s == X25519 {
		return "X25519"
	}
	return "X-Wing"
}

// MarshalText is String in lower case.
func (s Suite) MarshalText() ([]byte, error) { return []byte(strings.ToLower(s.String())), nil }

// UnmarshalText is ParseSuite.
func (s *Suite) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSuite(string(text))
	return err
}

func (s Suite) kem() hpke.KEM {
	if s == X25519 {
		return hpke.KEM_X25519_HKDF_SHA256
	}
	return hpke.KEM_XWING
}

// SeedSize is the size of the secret that a key is derived from.
const SeedSize = 32

// ErrConfig reports a key configuration that is malformed or of another suite.
var ErrConfig = errors.New("the key configuration is malformed or of an unknown suite")

// params is what the first seven bytes of a request name.
type params struct {
	id    byte
	suite Suite
	aead  hpke.AEAD
}

const headerLen = 7

func (p params) header() []byte {
	header := binary.BigEndian.AppendUint16([]byte{p.id}, uint16(p.suite.kem()))
	return p.appendSymmetric(header)
}

func (p params) appendSymmetric(dst []byte) []byte {
	dst = binary.BigEndian.AppendUint16(dst, uint16(hpke.KDF_HKDF_SHA256))
	return binary.BigEndian.AppendUint16(dst, uint16(p.aead))
}

func (p params) hpke() hpke.Suite { return hpke.NewSuite(p.suite.kem(), hpke.KDF_HKDF_SHA256, p.aead) }

func (p params) info(form Form) []byte {
	return append(append([]byte(form.label("request")), 0), p.header()...)
}

// PublicKey is a gateway's key as a client holds it.
type PublicKey struct {
	params
	key kem.PublicKey
}

// ParseConfig reads a key configuration (RFC 9458, section 3.1) and picks the
// first AES-GCM cipher that it offers.
func ParseConfig(config []byte) (*PublicKey, error) {
	if len(config) < 3 {
		return nil, ErrConfig
	}
	k := &PublicKey{params: params{id: config[0]}}
	switch hpke.KEM(binary.BigEndian.Uint16(config[1:])) {
	case XWing.kem():
	case X25519.kem():
		k.suite = X25519
	default:
		return nil, ErrConfig
	}
	scheme := k.suite.kem().Scheme()
	end := 3 + scheme.PublicKeySize()
	if len(config) < end+2 {
		return nil, ErrConfig
	}
	offers := config[end+2:]
	key, err := scheme.UnmarshalBinaryPublicKey(config[3:end])
	if err != nil || len(offers) != int(binary.BigEndian.Uint16(config[end:])) || len(offers)%4 != 0 {
		return nil, ErrConfig
	}
	for k.key = key; len(offers) > 0; offers = offers[4:] {
		kdf := hpke.KDF(binary.BigEndian.Uint16(offers))
		k.aead = hpke.AEAD(binary.BigEndian.Uint16(offers[2:]))
		if kdf == hpke.KDF_HKDF_SHA256 && (k.aead == hpke.AEAD_AES256GCM || k.aead == hpke.AEAD_AES128GCM) {
			return k, nil
		}
	}
	return nil, ErrConfig
}

// Algorithms names the KEM, KDF and cipher, for people.
func (k *PublicKey) Algorithms() string {
	return fmt.Sprintf("%v, HKDF-SHA256, AES-%d-GCM", k.suite, 8*k.aead.KeySize())
}

// PrivateKey opens requests. It is safe for concurrent use.
type PrivateKey struct {
	params
	key    kem.PrivateKey
	config []byte
}

// DeriveKey returns the key that a random seed stands for.
func DeriveKey(id byte, suite Suite, seed [SeedSize]byte) (*PrivateKey, error) {
	public, private := suite.kem().Scheme().DeriveKeyPair(seed[:])
	encoded, err := public.MarshalBinary()
	if err != nil {
		return nil, err
	}
	k := &PrivateKey{params: params{id, suite, hpke.AEAD_AES256GCM}, key: private}
	k.config = k.appendSymmetric(append(append(k.header()[:3], encoded...), 0, 4))
	return k, nil
}

// Config returns the key configuration that clients need.
func (k *PrivateKey) Config() []byte { return k.config }
