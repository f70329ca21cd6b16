// Package secret finds keys, tokens, passwords and one-time codes.
package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// AddTriggers adds the words at which the rules for secrets start.
func AddTriggers(x *scan.Triggers) {
	for _, v := range vendors() {
		x.Add(v.find, ascii.ToLowerString(v.prefix))
	}
	x.Add(privateKey, "-----begin ")
	x.Add(puttyKey, "private-lines: ")
	x.Add(urlCredentials, "://", `:\/\/`)
	x.Add(webToken, "eyj")
	x.Add(webKey, `"kty"`)
	x.Add(schemeCredentials, "bearer ", "basic ")
	x.Add(commandPassword, passwordCommands...)
	x.Add(literalSecret, "--from-literal")
	x.Add(pipedPassword, "echo ")
	x.Add(oraclePassword, ":thin:")
	x.Add(loginPair, loginWords...)
	x.Add(shortCode, codeWords...)
	x.Add(seedPhrase, "phrase", "mnemonic")
	x.Add(namedSecret, secretWords...)
	x.Add(manifestKind, "kind:", `kind"`, `kind\"`, "kind'")
	x.Add(manifestData, "data:", `data":`, `data\":`, `data" :`, "data':")
	x.Add(pairedValue, "value")
	x.Add(generatedPassword, "random_password", "random_string")
	x.Add(generatedResult, "result")
	x.Add(passwordFirst, afterPasswords...)
	x.Add(clientSecret, "7q~", "8q~", "9q~")
	x.Add(anyPort, ":*:")
	x.Add(foreignSecret, foreignPasswordWords...)
}

// PublicPrefix returns the length of the part of a key that all keys of its format share, or 0.
func PublicPrefix(key string) int {
	longest := 0
	for _, v := range vendors() {
		if strings.HasPrefix(key, v.prefix) && len(key) >= len(v.prefix)+v.length {
			longest = max(longest, len(v.prefix))
		}
	}
	return longest
}

// Reach returns the earliest start of a secret whose trigger is at or after i.
func Reach(s *scan.Scanner, i int) int { return min(passwordStart(s, i), valueStart(s, i)) }

// IsName reports whether a column or a JSON member of this name holds secrets.
func IsName(name string) bool {
	kind := secrecyOfKey(name)
	return kind >= tokenName || kind == maybeSecret && ascii.ContainsFold(name, "key", "hash")
}
