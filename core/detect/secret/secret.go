// Package secret finds keys, tokens, passwords and one-time codes.
package secret

import (
	"strings"

	"tunic/core/detect/internal/ascii"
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
	x.Add(pipedPassword, "echo ")
	x.Add(oraclePassword, ":thin:")
	x.Add(loginPair, loginWords...)
	x.Add(shortCode, codeWords...)
	x.Add(seedPhrase, "phrase", "mnemonic")
	x.Add(namedSecret, secretWords...)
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
