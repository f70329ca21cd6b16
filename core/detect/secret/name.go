package secret

import (
	"slices"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// secrecy is how surely a name says that its value is secret.
type secrecy uint8

const (
	notSecret   secrecy = iota
	maybeSecret         // "key": only a long random value counts
	tokenName           // "api_key": any value that is not a word counts
	secretName          // "secret": in configuration, any value counts
	passwordName
)

// secretWords are the triggers. Each is a part of some word in secretNames.
var secretWords = []string{"pass", "pwd", "pswd", "pw:", "pw ", "pw=", "_pw", "secret", "token", "key", "auth", "cred",
	"psk", "pin ", "pin:", "pin=", "_pin", "cookie", "session", "sig=", "signature", "_api", "bearer"}

var secretNames = words.Table(map[secrecy]string{
	passwordName: "password passwords passwd passphrase passcode pass pwd pswd pw psk pin passwort requirepass masterauth userpwd storepass keypass",
	secretName:   "secret secrets secretkey",
	tokenName: `token tokens apikey apikeys accesskey authkey appkey privatekey authtoken accesstoken apitoken
		credential credentials creds cred authorization`,
	maybeSecret: "key keys auth authentication oauth cookie session sessionid sig signature api bearer",
})

var (
	// keyKinds make a key a credential; openKinds make a key or token none.
	keyKinds = words.Set(`api access private secret auth app master license licence encryption signing account subscription
		client consumer shared service admin activation product recovery application`)
	openKinds = words.Set(`public pub publishable primary foreign sort partition cache idempotency row object host site page
		next continuation sync max min total input output ssh gpg pgp dedup translation`)
	// sameThing may follow a name and leave its meaning; aboutIt names a property of the secret.
	sameThing = words.Set("value val str string text plain confirm confirmation again new old prod production dev test staging local base b data")
	aboutIt   = words.Set(`id ids name names file path dir url uri type length len size count field label policy prefix header param env var ref
		arn version format pattern regex error message hint prompt mode method algorithm alg usage index expiry expires at endpoint fingerprint`)
	// notPasswords go before "pass" or "pin" where those mean something else.
	notPasswords = words.Set(`first second third last next one single multi render compiler must should will to can all tests test
		boarding by low high proxy fastcgi uwsgi grpc gpio led the a each this`)
)

// secrecyOf judges an identifier, or the last words of a phrase.
func secrecyOf(name string) secrecy {
	ceiling := passwordName
	for range 4 {
		rest, word := words.Pop(name)
		kind := words.LookUp(secretNames, word)
		if kind == notSecret && len(word) > len("secret") && word != "libsecret" { // PGPASSWORD, clientsecret
			for _, ending := range []string{"password", "passwd", "secret", "token", "apikey"} {
				if len(word) > len(ending) && strings.EqualFold(word[len(word)-len(ending):], ending) {
					kind = secretNames[ending]
				}
			}
		}
		if kind != notSecret {
			return min(ceiling, qualified(kind, word, rest))
		}
		if word == "" || words.LookUp(aboutIt, word) && !ascii.ContainsFold(rest, "session") {
			break
		}
		if !words.LookUp(sameThing, word) {
			ceiling = maybeSecret
		}
		name = rest
	}
	return notSecret
}

// qualified adjusts a word's secrecy for the word before it.
func qualified(kind secrecy, word, rest string) secrecy {
	_, before := words.Pop(rest)
	switch {
	case kind == passwordName:
		if len(word) <= len("pass") && words.LookUp(notPasswords, before) {
			return notSecret
		}
	case kind != secretName && words.LookUp(openKinds, before):
		return notSecret
	case kind == secretName && (strings.HasSuffix(rest, "existing") || strings.HasSuffix(rest, "Pull")):
		return maybeSecret // in a Helm chart these name a secret
	case kind == maybeSecret && strings.EqualFold(before, "secret"):
		return secretName
	case kind == maybeSecret && words.LookUp(keyKinds, before):
		return tokenName
	}
	return kind
}

// secrecyOfKey judges the name of a JSON member or a column, which may be in another language.
func secrecyOfKey(name string) secrecy {
	name = name[max(0, len(name)-2*scan.MaxName):]
	if kind := secrecyOf(name); kind != notSecret || len(name) < len("senha") {
		return kind
	}
	if slices.ContainsFunc(foreignPasswordWords, func(word string) bool {
		return len(name) >= len(word) && strings.EqualFold(name[len(name)-len(word):], word)
	}) {
		return passwordName
	}
	return notSecret
}
