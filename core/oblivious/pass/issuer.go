package pass

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cloudflare/circl/oprf"

	"tunic/core/oblivious/invite"
)

const seedPrefix = "tunic-pass-secret1-"

// Seed is the secret behind a card's keys. It prints as "[secret]".
type Seed [32]byte

// NewSeed returns a random seed.
func NewSeed() (seed Seed) {
	rand.Read(seed[:])
	return seed
}

// Format hides the seed from every verb.
func (Seed) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "[secret]") }

// MarshalText returns the seed for a relay's file.
func (s Seed) MarshalText() ([]byte, error) {
	return []byte(seedPrefix + encoding.EncodeToString(s[:])), nil
}

// UnmarshalText reads what MarshalText wrote.
func (s *Seed) UnmarshalText(text []byte) error {
	encoded, ok := strings.CutPrefix(invite.Unwrap(string(text)), seedPrefix)
	seed, err := encoding.DecodeString(encoded)
	if !ok || err != nil || len(seed) != len(s) {
		return errors.New("expected " + seedPrefix + "…, as `tunicd relay passes` writes it")
	}
	*s = Seed(seed)
	return nil
}

// Issuer signs and verifies the passes of one card. It is safe for concurrent use.
type Issuer struct {
	Card *Card

	keys [CardDays]oprf.VerifiableServer
	days map[KeyID]Day
}

// NewIssuer derives the card of the relay that link leads to. The keys depend
// on the rest of the card, so no pass of one card is good under another.
func NewIssuer(seed Seed, link invite.Link, firstDay Day) (*Issuer, error) {
	card := &Card{URL: link.URL, Pin: link.Pin, Value: Value, FirstDay: firstDay}
	host, err := card.host()
	if err != nil {
		return nil, err
	}
	card.challenge = newChallenge(host)
	issuer := &Issuer{Card: card, days: make(map[KeyID]Day, CardDays)}
	for i := range CardDays {
		private, err := oprf.DeriveKey(suite, oprf.VerifiableMode, seed[:], binary.BigEndian.AppendUint16(card.head(), uint16(i)))
		if err != nil {
			return nil, err
		}
		// Public keeps its result, which makes later calls safe to share.
		public, _ := private.Public().MarshalBinary()
		card.keys[i], issuer.keys[i] = publicKey(public), oprf.NewVerifiableServer(suite, private)
		issuer.days[card.keys[i].id()] = firstDay + Day(i)
	}
	return issuer, nil
}

// Blinded is a batch's request that has been found well formed.
type Blinded struct {
	key     oprf.VerifiableServer
	request oprf.EvaluationRequest
}

// ParseRequest checks the request of a batch for day.
func (is *Issuer) ParseRequest(day Day, request []byte) (*Blinded, error) {
	id, ok := is.Card.KeyID(day)
	if !ok {
		return nil, errors.New("the card has no key for " + day.String())
	}
	return parseRequest(is.keys[day-is.Card.FirstDay], id, request, BatchSize)
}

func parseRequest(key oprf.VerifiableServer, id KeyID, request []byte, count int) (*Blinded, error) {
	rest, ok := bytes.CutPrefix(request, requestHead(id))
	if !ok {
		return nil, errors.New("the batch is for another type of token, or another key")
	}
	elements, err := parseElements(rest, count)
	if err != nil {
		return nil, err
	}
	return &Blinded{key, oprf.EvaluationRequest{Elements: elements}}, nil
}

// Sign returns the AmortizedBatchTokenResponse.
func (b *Blinded) Sign() ([]byte, error) {
	evaluation, err := b.key.Evaluate(&b.request)
	if err != nil {
		return nil, err
	}
	proof, err := evaluation.Proof.MarshalBinary()
	return append(appendElements(nil, evaluation.Elements), proof...), err
}

// Verify returns the day of a pass that this Issuer signed.
func (is *Issuer) Verify(p *Pass) (Day, bool) {
	day, ok := is.days[p.KeyID()]
	return day, ok && verify(is.keys[day-is.Card.FirstDay], is.Card.challenge, p)
}

func verify(key oprf.VerifiableServer, challenge []byte, p *Pass) bool {
	// A tenant can have any input signed, so the type and challenge need checking too.
	want := unsigned(p.Nonce(), challenge, p.KeyID())
	return bytes.Equal(want.input(), p.input()) && key.VerifyFinalize(p.input(), p[authenticatorAt:])
}
