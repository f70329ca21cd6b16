// Package invite is the links that join Tunic's parts. A link holds an address,
// a token and, for a self-signed server, the pin of its certificate.
//
// In version 1 a link is its kind's prefix, "1-", and then unpadded base64url of
// URL LF token LF pin, followed by the big-endian CRC-32 of those bytes.
package invite

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// MaxLink bounds a link's text; real ones have about 200 bytes.
const MaxLink = 4096

const version = "1-"

// Kind says who gives a link to whom. Its value is the link's prefix.
type Kind string

// The kinds.
const (
	ToRelay Kind = "tunic-invite"   // from a relay's operator to a user
	ToExit  Kind = "tunic-exitlink" // from an exit's operator to a relay's
	ToDial  Kind = "tunic-dial"     // from a relay's operator to an exit behind NAT
)

var descriptions = map[Kind]string{
	ToRelay: "a user's invite (from `tunicd relay invite`)",
	ToExit:  "a link to an exit (from `tunicd exit invite`)",
	ToDial:  "a dial link (from `tunicd relay dial`)",
}

var (
	encoding   = base64.RawURLEncoding.Strict()
	errDamaged = errors.New("the link is cut short or changed; copy all of it again")
)

// Link is the way to one server. Printing it does not show the token.
type Link struct {
	Kind  Kind
	URL   string // with no slash at the end; empty for an exit that dials the relay
	Token Token
	Pin   Pin // empty if the system's authorities vouch for the server
}

// Encode returns the link's text, which holds the token.
func (l Link) Encode() string {
	payload := []byte(l.URL + "\n" + l.Token.Reveal() + "\n" + string(l.Pin))
	payload = binary.BigEndian.AppendUint32(payload, crc32.ChecksumIEEE(payload))
	return string(l.Kind) + version + encoding.EncodeToString(payload)
}

// Unwrap returns a pasted link or key without the spaces, line breaks, invisible
// marks and enclosing quotes that mail, chat programs and .env files add.
func Unwrap(text string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, text), "\"'`<>“”‘’")
}

// Parse reads a link of the wanted kind, as it was pasted. Errors never quote the text.
func Parse(want Kind, text string) (Link, error) {
	if len(text) > MaxLink {
		return Link{}, fmt.Errorf("a link has at most %d bytes", MaxLink)
	}
	text = Unwrap(text)
	rest, ok := strings.CutPrefix(text, string(want))
	if !ok {
		return Link{}, wrongKind(want, text)
	}
	encoded, ok := strings.CutPrefix(rest, version)
	if !ok {
		return Link{}, errors.New("the link is damaged, or was made by a newer Tunic")
	}
	payload, err := encoding.DecodeString(encoded)
	end := len(payload) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(payload[:end]) != binary.BigEndian.Uint32(payload[end:]) {
		return Link{}, errDamaged
	}
	fields := strings.Split(string(payload[:end]), "\n")
	if len(fields) != 3 || !FitsHeader(fields[1]) {
		return Link{}, errDamaged
	}
	link := Link{Kind: want, URL: fields[0], Token: TokenFrom(fields[1]), Pin: Pin(fields[2])}
	if want != ToExit || link.URL != "" {
		if err := link.CheckAddress(); err != nil {
			return Link{}, err
		}
	}
	return link, nil
}

func wrongKind(want Kind, text string) error {
	if text == "" {
		return fmt.Errorf("expected %s, and found nothing", descriptions[want])
	}
	for kind, description := range descriptions {
		if strings.HasPrefix(text, string(kind)) {
			return fmt.Errorf("this is %s, not %s", description, descriptions[want])
		}
	}
	return fmt.Errorf("this is not %s, which starts with %s%s", descriptions[want], want, version)
}

// CheckAddress reports whether the link's URL and pin can be followed.
func (l Link) CheckAddress() error {
	if err := CheckURL(l.URL); err != nil {
		return err
	}
	if l.Pin != "" && !strings.HasPrefix(l.URL, "https://") {
		return errors.New("a certificate pin needs an https:// URL")
	}
	return l.Pin.check()
}

// CheckURL reports whether address can be a server's: https, or http on loopback.
func CheckURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil, u.Hostname() == "", !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://"):
		return errors.New("the URL must look like https://host:port")
	case !FitsHeader(address):
		return errors.New("the URL must be ASCII with no spaces; write an international name in its xn-- form")
	case !reachablePort(u.Port()):
		return errors.New("the URL's port must be from 1 to 65535")
	case u.User != nil, strings.ContainsAny(address, "?#"):
		return errors.New("the URL must have no user, query or fragment")
	case u.Scheme == "http" && !Loopback(u.Hostname()):
		return fmt.Errorf("plain HTTP is refused off loopback; use https://%s", u.Host)
	}
	return nil
}

func reachablePort(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil && number > 0
}

// Loopback reports whether host, a name or an address, is this machine's alone.
func Loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
