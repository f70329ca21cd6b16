package provider

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"slices"

	"tunic/core/base/httpx"
	"tunic/core/dialect"
)

// saltField keeps prefix caches apart in vLLM, and in servers that follow it.
const saltField = "cache_salt"

// Salting says whether an account gets a cache_salt.
type Salting uint8

// The choices.
const (
	SaltIfTaken Salting = iota // unless the server is known to refuse it, or does
	SaltAlways
	SaltNever
)

// salt is the members, as JSON, that a request can get.
type salt struct {
	ours string // empty if the request needs none
	own  string // the client's, which ours includes
}

// takeSalt moves the client's own salt out of the request. Left there, it would
// let one caller choose another's.
func (d *delivery) takeSalt() {
	request, caller := d.request, d.caller
	if task := request.API.Task; caller.Secret == nil || task != dialect.Converse && task != dialect.Complete || request.API.Dialect.Kind() == dialect.Gemini {
		return
	}
	mac := hmac.New(sha256.New, caller.Secret)
	mac.Write([]byte(saltField))
	if caller.PerConversation {
		name := d.conversation()
		mac.Write(name[:])
	}
	if root := request.Doc.Root(); root.Get(saltField).IsSet() {
		own := root.Get(saltField)
		d.salt.own = `"` + saltField + `":` + string(request.Doc.Render(own.Start(), own.End()))
		mac.Write([]byte(own.Raw()))
	}
	request.Doc.Root().Remove(request.Doc.Root().Get(saltField))
	d.salt.ours = `"` + saltField + `":"` + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)) + `"`
}

// saltKey is what a refusal of the salt is remembered for. A proxy has other
// servers behind other models.
type saltKey struct{ path, model string }

func (d *delivery) saltKey() saltKey { return saltKey{d.request.API.Path, d.request.Model} }

func (a *account) takesSalt(key saltKey) bool {
	if a.Salting != SaltIfTaken {
		return a.Salting == SaltAlways
	}
	_, refused := a.refusedSalt.Get(key)
	return !refused && !a.quirkOf(nil).noSalt
}

// refusesSalt reports whether a refusal is of the salt, and so of a request that did not run.
func (a *account) refusesSalt(got answer) bool {
	return a.Salting == SaltIfTaken && bytes.Contains(got.refusal, []byte(saltField)) &&
		(got.StatusCode == http.StatusBadRequest || got.StatusCode == http.StatusUnprocessableEntity)
}

// bodyWith returns a JSON object with one more member, which may be empty.
func bodyWith(object []byte, member string) (body io.ReadCloser, size int) {
	var tail []byte
	if member != "" {
		object = bytes.TrimRight(object[:bytes.LastIndexByte(object, '}')], " \t\r\n")
		if object[len(object)-1] != '{' {
			tail = append(tail, ',')
		}
		tail = append(append(tail, member...), '}')
	}
	if size = len(object) + len(tail); size <= smallBody { // net/http sends this type in one write with the head
		return io.NopCloser(bytes.NewReader(slices.Concat(object, tail))), size
	}
	return httpx.Body(object, tail), size
}
