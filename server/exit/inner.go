package exit

import (
	"net/http"
	"net/url"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
)

// inner is the request inside the seal.
type inner struct {
	method  string
	target  *url.URL
	header  http.Header // without Tunic's own fields
	content []byte

	isPatch, wantsKeep bool
	base, keepAs       splice.Secret
	compact            bool
}

// readInner reads to the authenticated end: no part of a request that was
// cut off or changed reaches the provider.
func readInner(plain *ohttp.Reader) (*inner, *fault.Error) {
	head, content, err := bhttp.ReadRequest(plain)
	if err != nil {
		return nil, unreadable(err)
	}
	size, _ := content.Next() // Read reports the same error
	data, err := httpx.ReadBody(content, size, httpx.MaxForwarded)
	if err != nil {
		return nil, unreadable(err)
	}
	path, isPatch := strings.CutPrefix(head.Path, splice.PathPrefix)
	target, err := url.ParseRequestURI(path)
	if err != nil || !strings.HasPrefix(path, "/") {
		return nil, fault.New(fault.Exit, http.StatusBadRequest, "bad_request", "the sealed request has no valid path")
	}
	if strings.EqualFold(head.Header.Get("Expect"), "100-continue") { // RFC 9458, section 5.1
		return nil, fault.New(fault.Exit, http.StatusExpectationFailed, "bad_request", "a sealed request cannot expect 100-continue")
	}
	target.Scheme, target.Host = "https", wire.Authority
	in := &inner{method: head.Method, target: target, header: head.Header, content: data, isPatch: isPatch}
	in.base, _ = splice.ParseSecret(head.Header.Get(splice.BaseField)) // a bad one finds no base
	in.keepAs, in.wantsKeep = splice.ParseSecret(head.Header.Get(splice.KeepField))
	in.compact = head.Header.Get(shape.EventsField) == shape.Compact
	for _, field := range [...]string{"Host", splice.BaseField, splice.KeepField, shape.EventsField} {
		delete(in.header, field)
	}
	return in, nil
}

// request returns the request as the provider is to get it.
func (in *inner) request() *http.Request {
	return &http.Request{
		Method: in.method, URL: in.target, Host: wire.Authority, Header: in.header,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Body: httpx.Body(in.content), ContentLength: int64(len(in.content)),
	}
}
