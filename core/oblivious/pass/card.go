package pass

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	"golang.org/x/crypto/cryptobyte"

	"tunic/core/oblivious/invite"
)

const (
	// CardDays is how many days a card has keys for.
	CardDays = 366
	// MaxCard bounds a card's bytes.
	MaxCard = 16 << 10
	// Value is what the passes of a new card are worth, in estimated tokens.
	Value = 32 << 10

	cardVersion       = 1
	fingerprintPrefix = "tunic-card1-"
)

var encoding = base64.RawURLEncoding.Strict()

// Fingerprint is the SHA-256 of a card. Users who hold the same one cannot be
// told apart by key or by address.
type Fingerprint [sha256.Size]byte

func (f Fingerprint) String() string { return fingerprintPrefix + encoding.EncodeToString(f[:]) }

// ParseFingerprint reads a fingerprint as it was pasted.
func ParseFingerprint(text string) (Fingerprint, error) {
	encoded, ok := strings.CutPrefix(invite.Unwrap(text), fingerprintPrefix)
	if !ok {
		return Fingerprint{}, errors.New("this is not a card's fingerprint, which starts with " + fingerprintPrefix)
	}
	sum, err := encoding.DecodeString(encoded)
	if err != nil || len(sum) != len(Fingerprint{}) {
		return Fingerprint{}, errors.New("the card's fingerprint is cut short or changed; copy all of it again")
	}
	return Fingerprint(sum), nil
}

type publicKey [elementSize]byte

func (k publicKey) id() KeyID { return sha256.Sum256(k[:]) }

// Card is all that a relay could otherwise vary from tenant to tenant: where it
// is, what a pass is worth, and each day's key. It must not be changed.
type Card struct {
	URL      string
	Pin      invite.Pin
	Value    int // of one pass, in estimated tokens
	FirstDay Day

	challenge []byte
	keys      [CardDays]publicKey
}

// LastDay is the last day that the card has a key for.
func (c *Card) LastDay() Day { return c.FirstDay + CardDays - 1 }

// KeyID names a day's key, if the card has one.
func (c *Card) KeyID(day Day) (KeyID, bool) {
	key, ok := c.key(day)
	return key.id(), ok
}

func (c *Card) key(day Day) (publicKey, bool) {
	if day < c.FirstDay || day > c.LastDay() {
		return publicKey{}, false
	}
	return c.keys[day-c.FirstDay], true
}

// Link returns the way to the relay, with no token.
func (c *Card) Link() invite.Link { return invite.Link{Kind: invite.ToRelay, URL: c.URL, Pin: c.Pin} }

// Fingerprint returns the hash of Encode.
func (c *Card) Fingerprint() Fingerprint { return sha256.Sum256(c.Encode()) }

// Encode returns the card as the relay serves it.
func (c *Card) Encode() []byte {
	encoded := c.head()
	for i := range c.keys {
		encoded = append(encoded, c.keys[i][:]...)
	}
	return encoded
}

// head is the card without its keys.
func (c *Card) head() []byte {
	var b cryptobyte.Builder
	b.AddUint8(cardVersion)
	b.AddUint16(Type)
	b.AddUint32(uint32(c.Value))
	b.AddUint32(uint32(c.FirstDay))
	for _, field := range []string{c.URL, string(c.Pin), string(c.challenge)} {
		addField(&b, field)
	}
	return b.BytesOrPanic() // check has bounded the fields
}

func addField(b *cryptobyte.Builder, field string) {
	b.AddUint16LengthPrefixed(func(b *cryptobyte.Builder) { b.AddBytes([]byte(field)) })
}

// ParseCard reads what Encode wrote.
func ParseCard(encoded []byte) (*Card, error) {
	var (
		s                       = cryptobyte.String(encoded)
		version                 uint8
		tokenType               uint16
		value, firstDay         uint32
		address, pin, challenge cryptobyte.String
	)
	if !s.ReadUint8(&version) || version != cardVersion || !s.ReadUint16(&tokenType) || tokenType != Type {
		return nil, errors.New("the card is of a kind that this version of Tunic does not know")
	}
	whole := s.ReadUint32(&value) && s.ReadUint32(&firstDay) &&
		s.ReadUint16LengthPrefixed(&address) && s.ReadUint16LengthPrefixed(&pin) && s.ReadUint16LengthPrefixed(&challenge)
	if !whole || len(s) != CardDays*elementSize || len(encoded) > MaxCard || value == 0 || value > 1<<24 || firstDay > 1<<20 {
		return nil, errors.New("the card is damaged")
	}
	c := &Card{URL: string(address), Pin: invite.Pin(pin), Value: int(value), FirstDay: Day(firstDay), challenge: bytes.Clone(challenge)}
	for i := range c.keys {
		s.CopyBytes(c.keys[i][:])
	}
	if _, err := c.host(); err != nil {
		return nil, err
	}
	return c, nil
}

// host returns the relay's host and port, if sidecars can use that address.
func (c *Card) host() (string, error) {
	if len(c.URL) > 1024 {
		return "", errors.New("the relay's URL is longer than 1,024 bytes")
	}
	if err := c.Link().CheckAddress(); err != nil {
		return "", err
	}
	address, _ := url.Parse(c.URL)
	if strings.HasSuffix(strings.TrimRight(strings.ToLower(address.Hostname()), "."), ".onion") {
		return "", errors.New("the relay must not be an onion service: Tor shares its descriptor between circuits, which could link them")
	}
	return address.Host, nil
}

// newChallenge returns RFC 9577's TokenChallenge for a relay that is both issuer and origin.
func newChallenge(host string) []byte {
	var b cryptobyte.Builder
	b.AddUint16(Type)
	addField(&b, host)
	b.AddUint8(0) // no redemption context
	addField(&b, host)
	return b.BytesOrPanic()
}
