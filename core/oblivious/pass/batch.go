package pass

import (
	"crypto/rand"
	"crypto/sha3"
	"errors"

	"github.com/cloudflare/circl/oprf"
	"github.com/cloudflare/circl/zk/dleq"
)

const (
	// BatchSize is how many passes are drawn at once. It is the same for all, so
	// that it tells nothing.
	BatchSize = 256
	// RequestSize and ResponseSize are the lengths of a batch on the wire.
	RequestSize  = 3 + 2 + BatchSize*elementSize
	ResponseSize = 2 + BatchSize*elementSize + proofSize
)

// ErrProof reports passes that were not made with the card's key for their day.
// With any other key the relay could recognise them.
var ErrProof = errors.New("the relay did not prove that it made the passes with the key on its card")

// BatchSeed stands for a batch's nonces and blinds. Saved before the batch is
// sent, it lets the same request be made again. It links the passes to their
// drawing, so it must go once they are in.
type BatchSeed [32]byte

// NewBatchSeed returns a random seed.
func NewBatchSeed() (seed BatchSeed) {
	rand.Read(seed[:])
	return seed
}

// Batch is passes on their way to being signed.
type Batch struct {
	// Request is the AmortizedBatchTokenRequest.
	Request []byte

	client  oprf.VerifiableClient
	blinded *oprf.FinalizeData
	passes  []Pass
}

// NewBatch blinds BatchSize passes for a day of the card.
func (c *Card) NewBatch(day Day, seed BatchSeed) (*Batch, error) {
	key, ok := c.key(day)
	if !ok {
		return nil, errors.New("the card has no key for " + day.String())
	}
	random := sha3.NewCSHAKE256(nil, []byte("tunic pass batch"))
	_, _ = random.Write(seed[:])
	nonces, blinds := make([]Nonce, BatchSize), make([]oprf.Blind, BatchSize)
	for i := range nonces {
		var blind [64]byte
		_, _ = random.Read(nonces[i][:])
		_, _ = random.Read(blind[:])
		blinds[i] = suite.Group().HashToScalar(blind[:], []byte("tunic pass blind"))
	}
	return newBatch(key, c.challenge, nonces, blinds)
}

func newBatch(key publicKey, challenge []byte, nonces []Nonce, blinds []oprf.Blind) (*Batch, error) {
	var public oprf.PublicKey
	if err := public.UnmarshalBinary(suite, key[:]); err != nil {
		return nil, errors.New("the card holds a key that is not valid")
	}
	b := &Batch{client: oprf.NewVerifiableClient(suite, &public), passes: make([]Pass, len(nonces))}
	inputs := make([][]byte, len(nonces))
	for i, nonce := range nonces {
		b.passes[i] = unsigned(nonce, challenge, key.id())
		inputs[i] = b.passes[i].input()
	}
	blinded, request, err := b.client.DeterministicBlind(inputs, blinds)
	if err != nil {
		return nil, err
	}
	b.blinded, b.Request = blinded, appendElements(requestHead(key.id()), request.Elements)
	return b, nil
}

// Finish checks the relay's response and unblinds it. Its only error is ErrProof.
func (b *Batch) Finish(response []byte) ([]Pass, error) {
	proofAt := len(response) - proofSize
	if proofAt < 0 {
		return nil, ErrProof
	}
	var proof dleq.Proof
	elements, err := parseElements(response[:proofAt], len(b.passes))
	if err != nil || proof.UnmarshalBinary(suite.Group(), response[proofAt:]) != nil {
		return nil, ErrProof
	}
	authenticators, err := b.client.Finalize(b.blinded, &oprf.Evaluation{Elements: elements, Proof: &proof})
	if err != nil {
		return nil, ErrProof
	}
	for i, authenticator := range authenticators {
		copy(b.passes[i][authenticatorAt:], authenticator)
	}
	return b.passes, nil
}
