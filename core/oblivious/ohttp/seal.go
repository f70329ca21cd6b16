package ohttp

import (
	"io"
	"slices"

	"tunic/core/oblivious/bhttp"
)

const (
	// MaxChunk is the most plaintext in a chunk: what every receiver must accept.
	MaxChunk = 16 << 10
	tagLen   = 16
)

// Sealer seals one message, a chunk at a time.
type Sealer struct {
	sequence
	form   Form
	prefix []byte // the header or nonce, until it has gone out
}

// AppendChunk appends plain as the next chunk, after the message's header if
// it is the first. Only the last chunk may be empty, and none may be longer
// than MaxChunk.
func (s *Sealer) AppendChunk(dst, plain []byte, last bool) []byte {
	dst, aad := s.frame(dst, len(plain), last)
	return s.aead.Seal(dst, s.next(), plain, aad)
}

// frame appends what precedes a chunk's ciphertext and makes room for that.
func (s *Sealer) frame(dst []byte, size int, last bool) (framed, aad []byte) {
	dst = append(slices.Grow(dst, len(s.prefix)+s.sealedLen(size, last)), s.prefix...)
	s.prefix = nil
	switch {
	case !last:
		return bhttp.AppendVarint(dst, size+tagLen), nil
	case s.form == Chunked:
		dst = append(dst, 0)
	}
	return dst, s.form.finalAAD()
}

func (s *Sealer) sealedLen(size int, last bool) int {
	switch {
	case !last:
		return bhttp.VarintLen(size+tagLen) + size + tagLen
	case s.form == Chunked:
		return 1 + size + tagLen
	}
	return size + tagLen
}

// Message is all the rest of a message, sealed as it is read.
type Message struct {
	sealer *Sealer
	parts  [][]byte
	plain  int // still to seal, padding included
	unread int
	spill  []byte // a chunk that did not fit the reader's buffer
	buffer []byte
}

// Finish returns the parts, followed by zeros up to size bytes, as the rest of
// the message. The lengths of its chunks depend on size alone.
func (s *Sealer) Finish(size int, parts ...[]byte) *Message {
	full := 0
	if s.form == Chunked {
		full = max(size-1, 0) / MaxChunk
	}
	sealed := len(s.prefix) + full*s.sealedLen(MaxChunk, false) + s.sealedLen(size-full*MaxChunk, true)
	return &Message{sealer: s, parts: parts, plain: size, unread: sealed}
}

// Len returns the number of sealed bytes not yet read.
func (m *Message) Len() int { return m.unread }

// Header returns what a message that is still unread starts with: for a
// request, the key's identifiers and the KEM's ciphertext.
func (m *Message) Header() []byte { return m.sealer.prefix }

// Read fills p, or returns the end of the message.
func (m *Message) Read(p []byte) (n int, err error) {
	if m.unread == 0 {
		return 0, io.EOF
	}
	for n < len(p) && n < m.unread {
		if len(m.spill) == 0 {
			size, last := m.plain, true
			if m.sealer.form == Chunked && size > MaxChunk {
				size, last = MaxChunk, false
			}
			if len(p)-n >= len(m.sealer.prefix)+m.sealer.sealedLen(size, last) {
				n += len(m.appendChunk(p[n:n], size, last))
				continue
			}
			m.buffer = m.appendChunk(m.buffer[:0], size, last)
			m.spill = m.buffer
		}
		copied := copy(p[n:], m.spill)
		m.spill = m.spill[copied:]
		n += copied
	}
	m.unread -= n
	return n, nil
}

func (m *Message) appendChunk(dst []byte, size int, last bool) []byte {
	dst, aad := m.sealer.frame(dst, size, last)
	m.plain -= size
	return m.sealer.aead.Seal(dst, m.sealer.next(), m.gather(dst[len(dst):][:size]), aad)
}

// gather returns the next len(scratch) bytes of plaintext. It copies them into
// scratch only if they are not in one piece.
func (m *Message) gather(scratch []byte) []byte {
	rest := scratch
	for len(m.parts) > 0 && len(rest) > 0 {
		part := m.parts[0]
		if len(rest) == len(scratch) && len(part) >= len(rest) {
			m.parts[0] = part[len(rest):]
			return part[:len(rest)]
		}
		n := copy(rest, part)
		if rest, m.parts[0] = rest[n:], part[n:]; n == len(part) {
			m.parts = m.parts[1:]
		}
	}
	clear(rest)
	return scratch
}
