package invite

import (
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"unique"
)

// TokenPrefix starts every token made here, so that scanners can spot one.
const TokenPrefix = "tunic-token-"

const redacted = "[token]"

// Token is a bearer credential. It prints as "[token]", also as an unexported
// field of another value. Tokens can be compared with ==; the zero Token is none.
type Token struct{ secret unique.Handle[string] }

// NewToken returns a token with 128 bits of randomness or more.
func NewToken() Token { return TokenFrom(TokenPrefix + strings.ToLower(rand.Text())) }

// TokenFrom wraps a secret that was kept elsewhere, such as in a keychain.
func TokenFrom(secret string) Token {
	if secret == "" {
		return Token{}
	}
	return Token{unique.Make(secret)}
}

// Reveal returns the secret, for a header or a keychain.
func (t Token) Reveal() string {
	if t == (Token{}) {
		return ""
	}
	return t.secret.Value()
}

// Format hides the secret from every verb.
func (Token) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// LogValue hides the secret from slog.
func (Token) LogValue() slog.Value { return slog.StringValue(redacted) }

// FitsHeader reports whether secret is made of visible ASCII characters only,
// so that it reaches a server as it was written.
func FitsHeader(secret string) bool {
	return secret != "" && !strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' })
}
