package ohttp

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"io"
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

// Sender is the client's side of one exchange. It can be made ahead of time.
type Sender struct {
	// Request seals the request.
	Request *Sealer
	responseSecret
}

// NewSender runs the KEM, which is most of the cost of a small request.
func (k *PublicKey) NewSender() (*Sender, error) {
	setup, err := k.hpke().NewSender(k.key, k.info(Chunked))
	if err != nil {
		return nil, err
	}
	enc, context, err := setup.Setup(rand.Reader)
	if err != nil {
		return nil, err
	}
	secret, request, err := splitContext(Chunked, k.aead, enc, context)
	if err != nil {
		return nil, err
	}
	return &Sender{&Sealer{sequence: request, prefix: append(k.header(), enc...)}, secret}, nil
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
	responseSecret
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
	enc, err := r.Request.take(key.suite.kem().Scheme().CiphertextSize())
	if err != nil {
		return err
	}
	setup, err := key.hpke().NewReceiver(key.key, key.info(form))
	if err != nil {
		return err
	}
	context, err := setup.Setup(enc)
	if err != nil {
		return ErrKey
	}
	if r.responseSecret, r.Request.sequence, err = splitContext(form, key.aead, bytes.Clone(enc), context); err != nil {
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
