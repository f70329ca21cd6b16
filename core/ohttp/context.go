package ohttp

import (
	"bytes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/cloudflare/circl/hpke"
)

// Form is the encapsulation of an exchange.
type Form uint8

// The forms.
const (
	Chunked Form = iota
	Whole        // RFC 9458 itself: each message is sealed in one piece
)

func (f Form) label(direction string) string {
	if f == Whole {
		return "message/bhttp " + direction
	}
	return "message/bhttp chunked " + direction
}

// finalAAD is the associated data of a message's last piece.
func (f Form) finalAAD() []byte {
	if f == Whole {
		return nil
	}
	return []byte("final")
}

// ErrKey reports a request that is not sealed to the key that it names.
var ErrKey = errors.New("the request is not sealed to this key")

const nonceLen = 12

// sequence is the cipher of one message. Requests (RFC 9180, section 5.2) and
// responses both XOR a chunk counter into a base nonce.
type sequence struct {
	aead    cipher.AEAD
	base    [nonceLen]byte
	nonce   [nonceLen]byte
	counter uint64
}

func newSequence(aead hpke.AEAD, key, base []byte) (sequence, error) {
	gcm, err := aead.New(key)
	return sequence{aead: gcm, base: [nonceLen]byte(base)}, err
}

func (s *sequence) next() []byte {
	s.nonce = s.base
	binary.BigEndian.PutUint64(s.nonce[4:], binary.BigEndian.Uint64(s.base[4:])^s.counter)
	s.counter++
	return s.nonce[:]
}

// exchange is what both ends hold once the KEM has run.
type exchange struct {
	form   Form
	aead   hpke.AEAD
	enc    []byte
	secret []byte // exported for the response
}

// response derives the response's cipher (RFC 9458, section 4.4).
func (e exchange) response(nonce []byte) (sequence, error) {
	prk := derived(hkdf.Extract(sha256.New, e.secret, slices.Concat(e.enc, nonce)))
	key := derived(hkdf.Expand(sha256.New, prk, "key", int(e.aead.KeySize())))
	return newSequence(e.aead, key, derived(hkdf.Expand(sha256.New, prk, "nonce", nonceLen)))
}

// Sender is the client's side of one exchange. It can be made ahead of time.
type Sender struct {
	// Request seals the request.
	Request *Sealer
	exchange
}

// NewSender runs the KEM, which is most of the cost of a small request.
func (k *PublicKey) NewSender() (*Sender, error) {
	enc, shared, err := k.suite.kem().Scheme().Encapsulate(k.key)
	if err != nil {
		return nil, err
	}
	exchange, request, err := k.schedule.begin(enc, shared)
	if err != nil {
		return nil, err
	}
	return &Sender{&Sealer{sequence: request, prefix: append(k.header(), enc...)}, exchange}, nil
}

// OpenResponse reads the start of the response from source, which is expected
// to hold size bytes (negative if unknown).
func (s *Sender) OpenResponse(source io.Reader, size int64) (*Reader, error) {
	r := newReader(source, size, Chunked)
	nonce, err := r.take(len(s.secret))
	if err == nil {
		r.sequence, err = s.response(nonce)
	}
	if err != nil {
		r.Release()
		return nil, err
	}
	return r, nil
}

// Receiver is the gateway's side of one exchange.
type Receiver struct {
	// Request is the plaintext of the request.
	Request *Reader
	exchange
}

// Receive opens the first chunk of a request, so that the Receiver stands for
// a message really sealed to one of the keys. find returns the key with an
// identifier, or an error to pass on. size is as for OpenResponse. The caller
// limits the length of source.
func Receive(source io.Reader, size int64, form Form, find func(id byte) (*PrivateKey, error)) (*Receiver, error) {
	r := &Receiver{Request: newReader(source, size, form)}
	if err := r.start(form, find); err != nil {
		r.Request.Release()
		return nil, err
	}
	return r, nil
}

func (r *Receiver) start(form Form, find func(id byte) (*PrivateKey, error)) error {
	header, err := r.Request.take(headerLen)
	if err != nil {
		return err
	}
	key, err := find(header[0])
	if err != nil {
		return err
	}
	if !bytes.Equal(header, key.header()) {
		return ErrKey
	}
	scheme := key.suite.kem().Scheme()
	enc, err := r.Request.take(scheme.CiphertextSize())
	if err != nil {
		return err
	}
	shared, err := scheme.Decapsulate(key.key, enc)
	if err != nil {
		return ErrKey
	}
	if r.exchange, r.Request.sequence, err = key.schedules[form].begin(bytes.Clone(enc), shared); err != nil {
		return err
	}
	if _, err = r.Request.open(nil); errors.Is(err, ErrForged) {
		return ErrKey
	}
	return err
}

// Mark identifies the request among all that were sealed to its key. Both KEMs
// hash the encapsulated key into the secret, so no other spelling of it opens.
func (r *Receiver) Mark() [16]byte {
	sum := sha256.Sum256(r.enc)
	return [16]byte(sum[:])
}

// Respond returns the Sealer of the response.
func (r *Receiver) Respond() (*Sealer, error) {
	nonce := make([]byte, len(r.secret))
	rand.Read(nonce)
	return r.respondWith(nonce)
}

func (r *Receiver) respondWith(nonce []byte) (*Sealer, error) {
	response, err := r.response(nonce)
	return &Sealer{sequence: response, form: r.form, prefix: nonce}, err
}
