package pass

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cloudflare/circl/oprf"

	"tunic/core/oblivious/invite"
)

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

// vector is one of the ten ristretto255 vectors of draft-ietf-privacypass-batched-tokens (IETF).
type vector struct {
	SkS, PkS               []hexBytes
	Nonces, Blinds, Tokens []hexBytes
	Challenge              []hexBytes `json:"token_challenge"`
	Request                []hexBytes `json:"token_request"`
	Response               []hexBytes `json:"token_response"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func vectors() (all []vector) {
	err := json.Unmarshal(must(os.ReadFile("testdata/vectors.json")), &all)
	return must(all, err)
}

func (v vector) batch() *Batch {
	var nonces []Nonce
	var blinds []oprf.Blind
	for i, nonce := range v.Nonces {
		blind := suite.Group().NewScalar()
		nonces, blinds = append(nonces, Nonce(nonce)), append(blinds, must(blind, blind.UnmarshalBinary(v.Blinds[i])))
	}
	return must(newBatch(publicKey(v.PkS[0]), v.Challenge[0], nonces, blinds))
}

func (v vector) key() oprf.VerifiableServer {
	private := new(oprf.PrivateKey)
	return oprf.NewVerifiableServer(suite, must(private, private.UnmarshalBinary(suite, v.SkS[0])))
}

func (v vector) parse(request []byte) (*Blinded, error) {
	return parseRequest(v.key(), publicKey(v.PkS[0]).id(), request, len(v.Nonces))
}

func TestTheDraftsVectors(t *testing.T) {
	all := vectors()
	if len(all) != 10 {
		t.Fatalf("%d vectors", len(all))
	}
	for n, v := range all {
		if !bytes.Equal(v.batch().Request, v.Request[0]) {
			t.Errorf("vector %d: the request differs", n)
		}
		// The proof is random, so ours is checked by use.
		ours := must(must(v.parse(v.Request[0])).Sign())
		if end := len(ours) - proofSize; len(ours) != len(v.Response[0]) || !bytes.Equal(ours[:end], v.Response[0][:end]) {
			t.Errorf("vector %d: the response differs", n)
		}
		for _, response := range [][]byte{v.Response[0], ours} {
			for i, p := range must(v.batch().Finish(response)) {
				if !bytes.Equal(p[:], v.Tokens[i]) || !verify(v.key(), v.Challenge[0], &p) {
					t.Errorf("vector %d: token %d differs or does not verify", n, i)
				}
			}
		}
	}
	if want := all[1].Challenge[0]; !bytes.Equal(bytes.Replace(newChallenge("issuer.example"), []byte("\x00\x00\x0eissuer"), []byte("\x00\x00\x0eorigin"), 1), want) {
		t.Error("the challenge is not laid out as the draft's")
	}
}

const firstDay = Day(20820)

var (
	relay  = invite.Link{URL: "https://relay.example"}
	issuer = sync.OnceValue(func() *Issuer { return must(NewIssuer(Seed{1}, relay, firstDay)) })
)

func TestAPassIsGoodOnlyAsIssued(t *testing.T) {
	batch := must(issuer().Card.NewBatch(firstDay+7, BatchSeed{2}))
	response := must(must(issuer().ParseRequest(firstDay+7, batch.Request)).Sign())
	if len(batch.Request) != RequestSize || len(response) != ResponseSize {
		t.Errorf("sizes %d and %d", len(batch.Request), len(response))
	}
	passes := must(Split(Join(must(batch.Finish(response)))))
	p := passes[BatchSize-1]
	if day, ok := issuer().Verify(&p); !ok || day != firstDay+7 {
		t.Fatalf("day %v, %v", day, ok)
	}
	for _, part := range [][]byte{p[nonceAt:challengeAt], p[authenticatorAt:][:32]} {
		if bytes.Contains(slices.Concat(batch.Request, response), part) {
			t.Error("the relay saw part of the pass as it was drawn")
		}
	}
	for i := range p {
		changed := p
		changed[i] ^= 1
		if _, ok := issuer().Verify(&changed); ok {
			t.Errorf("byte %d can be changed", i)
		}
	}
	moved := must(NewIssuer(Seed{1}, invite.Link{URL: "https://relay.example/b"}, firstDay))
	if _, ok := moved.Verify(&p); ok {
		t.Error("the pass is good under another card with the same seed")
	}
	if text := fmt.Sprintf("%v %x %v", passes[:1], p, Seed{1}); text != "[[pass]] [pass] [secret]" {
		t.Errorf("printed as %s", text)
	}
}

func TestAnotherKeyOrAChangedResponseIsRefused(t *testing.T) {
	all := vectors()
	v := all[0]
	marked := must(v.parse(v.Request[0]))
	marked.key = all[1].key()
	if _, err := v.batch().Finish(must(marked.Sign())); !errors.Is(err, ErrProof) {
		t.Errorf("another key: %v", err)
	}
	batch := v.batch()
	for i := range v.Response[0] {
		changed := bytes.Clone(v.Response[0])
		changed[i] ^= 0x80
		if _, err := batch.Finish(changed); !errors.Is(err, ErrProof) {
			t.Errorf("byte %d changed: %v", i, err)
		}
	}
}

func TestTheIdentityIsNotSigned(t *testing.T) {
	v := vectors()[0]
	request := bytes.Clone(v.Request[0])
	clear(request[len(request)-elementSize:])
	if _, err := v.parse(request); err == nil {
		t.Error("it was accepted")
	}
}

// The same seed must give the same card in every release: users hold its fingerprint.
func TestTheCardOfVersion1(t *testing.T) {
	stored := must(os.ReadFile("testdata/v1.card"))
	card := must(ParseCard(stored))
	if !bytes.Equal(issuer().Card.Encode(), stored) || card.URL != relay.URL || card.Value != 32768 || card.LastDay().String() != "2028-01-02" {
		t.Errorf("%s, %d, %s", card.URL, card.Value, card.LastDay())
	}
	pasted := " \u200b“" + card.Fingerprint().String() + "”\r\n"
	if must(ParseFingerprint(pasted)) != issuer().Card.Fingerprint() {
		t.Error("the fingerprint differs")
	}
}

func TestACardNamesNoOnionServiceOrOpenLine(t *testing.T) {
	for address, want := range map[string]string{"https://abc.ONION.:443": "onion", "http://relay.example": "plain HTTP"} {
		card := *issuer().Card
		card.URL = address
		if _, err := ParseCard(card.Encode()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestWhenADayIsGood(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		since       time.Duration
		draw, spend bool
	}{
		{-3*day - 6*time.Minute, false, false}, {-3 * day, true, false}, {-6 * time.Minute, true, false},
		{-4 * time.Minute, true, true}, {day + 59*time.Minute, true, true}, {day + time.Hour, false, false},
	} {
		if now := firstDay.Start().Add(c.since); firstDay.DrawableAt(now) != c.draw || firstDay.SpendableAt(now) != c.spend {
			t.Errorf("wrong at %v", c.since)
		}
	}
}

func FuzzCard(f *testing.F) {
	f.Add(issuer().Card.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if card, err := ParseCard(data); err == nil && !bytes.Equal(card.Encode(), data) {
			t.Error("one card has two encodings")
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add(issuer().Card.Fingerprint().String())
	f.Add(string(must(Seed{1}.MarshalText())))
	f.Add("2027-01-02")
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := ParseFingerprint(text); err == nil && got.String() != invite.Unwrap(text) {
			t.Error("one fingerprint has two spellings")
		}
		var seed Seed
		if seed.UnmarshalText([]byte(text)) == nil && string(must(seed.MarshalText())) != invite.Unwrap(text) {
			t.Error("one seed has two spellings")
		}
		var day Day
		if day.UnmarshalText([]byte(text)) == nil && day.String() != text {
			t.Error("one day has two spellings")
		}
	})
}

func FuzzBatch(f *testing.F) {
	v := vectors()[0]
	batch := v.batch()
	f.Add([]byte(v.Request[0]))
	f.Add([]byte(v.Response[0]))
	f.Fuzz(func(t *testing.T, data []byte) {
		if blinded, err := v.parse(data); err == nil && !bytes.Equal(appendElements(data[:3:3], blinded.request.Elements), data) {
			t.Error("one request has two encodings")
		}
		if _, err := batch.Finish(data); err == nil && !bytes.Equal(data, v.Response[0]) {
			t.Error("a forged response was accepted")
		}
	})
}

func FuzzDeposit(f *testing.F) {
	id, _ := issuer().Card.KeyID(firstDay)
	f.Add(Join([]Pass{unsigned(Nonce{}, issuer().Card.challenge, id)}))
	f.Fuzz(func(t *testing.T, data []byte) {
		passes, err := Split(data)
		if err == nil && !bytes.Equal(Join(passes), data) {
			t.Error("one deposit has two encodings")
		}
		for _, p := range passes {
			if _, ok := issuer().Verify(&p); ok {
				t.Error("a forged pass was accepted")
			}
		}
	})
}
