package ohttp

import (
	"bytes"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// schedule is HPKE's key schedule in base mode (RFC 9180, section 5.1) for one
// key and form. A test holds it to circl's, which is not used here because it
// allocates for every chunk and leaves no place to call clearVectorState.
type schedule struct {
	params
	form    Form
	label   string // "HPKE-v1" and suite_id
	context string // key_schedule_context, the same for every request
}

func newSchedule(p params, form Form) schedule {
	s := schedule{params: p, form: form, label: "HPKE-v1" + "HPKE" + string(p.header()[1:])}
	const modeBase = 0
	s.context = string(slices.Concat([]byte{modeBase}, s.extract(nil, "psk_id_hash", nil), s.extract(nil, "info_hash", p.info(form))))
	return s
}

// begin returns the exchange, and the request's cipher, that follow from a KEM run.
func (s schedule) begin(enc, shared []byte) (exchange, sequence, error) {
	clearVectorState()
	keyLen := int(s.aead.KeySize())
	secret := s.extract(shared, "secret", nil)
	exporter := s.expand(secret, "exp", s.context, sha256.Size)
	exported := s.expand(exporter, "sec", s.form.label("response"), max(keyLen, nonceLen))
	request, err := newSequence(s.aead, s.expand(secret, "key", s.context, keyLen), s.expand(secret, "base_nonce", s.context, nonceLen))
	return exchange{s.form, s.aead, enc, exported}, request, err
}

// extract is LabeledExtract.
func (s schedule) extract(salt []byte, label string, ikm []byte) []byte {
	return derived(hkdf.Extract(sha256.New, append([]byte(s.label+label), ikm...), salt))
}

// expand is LabeledExpand.
func (s schedule) expand(prk []byte, label, info string, size int) []byte {
	prefix := binary.BigEndian.AppendUint16(nil, uint16(size))
	return derived(hkdf.Expand(sha256.New, prk, string(prefix)+s.label+label+info, size))
}

// derived unwraps a result of HKDF, which fails only for lengths far from these.
func derived(key []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return key
}

var vectorWidth [64]byte

// clearVectorState runs VZEROUPPER on x86-64, by way of a standard function
// that ends with it. circl's ML-KEM leaves the AVX registers dirty, and in that
// state SHA-256 is so slow that the key schedule costs as much as the KEM.
func clearVectorState() int { return bytes.IndexByte(vectorWidth[:], 1) }
