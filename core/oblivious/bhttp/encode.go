// Package bhttp reads and writes Binary HTTP (RFC 9292). It reads both forms.
// It writes requests with known lengths, and responses with indeterminate ones
// so that they can begin before their status is known.
package bhttp

import (
	"maps"
	"net/http"
	"net/textproto"
	"slices"
	"strings"
)

// Framing indicators, RFC 9292 section 3.3.
const (
	knownRequest = iota
	knownResponse
	indeterminateRequest
	indeterminateResponse
)

// Request is the part of a request that precedes its content.
type Request struct {
	Method, Scheme, Authority, Path string
	Header                          http.Header
}

// AppendRequest appends a request up to its content, which has size bytes. The
// message is complete after the content, and may be padded with zeros.
func AppendRequest(dst []byte, r Request, size int) []byte {
	dst = append(dst, knownRequest)
	for _, part := range [...]string{r.Method, r.Scheme, r.Authority, r.Path} {
		dst = appendSized(dst, part)
	}
	var scratch [512]byte
	dst = appendSized(dst, appendFields(scratch[:0], r.Header))
	return AppendVarint(dst, size)
}

// StartResponse appends the first byte of a response.
func StartResponse(dst []byte) []byte { return append(dst, indeterminateResponse) }

// AppendStatus appends a status and its fields. Any number of 1xx statuses may
// precede the final one.
func AppendStatus(dst []byte, status int, header http.Header) []byte {
	return append(appendFields(AppendVarint(dst, status), header), 0)
}

// AppendChunk appends a piece of a response's content.
func AppendChunk(dst, content []byte) []byte {
	if len(content) == 0 {
		return dst // a length of zero would end the content
	}
	return appendSized(dst, content)
}

// AppendEnd ends a response's content and appends its trailer. Zeros may follow.
func AppendEnd(dst []byte, trailer http.Header) []byte {
	return append(appendFields(append(dst, 0), trailer), 0)
}

// appendFields sorts by name, so that the order says nothing about the sender.
func appendFields(dst []byte, header http.Header) []byte {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		lower := strings.ToLower(name)
		for _, value := range header[name] {
			dst = appendSized(appendSized(dst, lower), textproto.TrimString(value))
		}
	}
	return dst
}

func appendSized[T string | []byte](dst []byte, value T) []byte {
	return append(AppendVarint(dst, len(value)), value...)
}
