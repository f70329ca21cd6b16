package httpx

import (
	"errors"
	"io"
	"net"
	"slices"
)

const (
	// MaxRequest bounds a request as the tool sends it, and again once decoded.
	MaxRequest = 32 << 20
	// MaxForwarded bounds a request after redaction, since a label can be
	// longer than its value.
	MaxForwarded = 48 << 20
	// MaxResponse bounds an unstreamed answer once decoded.
	MaxResponse = 64 << 20
)

// trustedSize is the most memory set aside on the word of a Content-Length.
const trustedSize = 1280 << 10

// ErrTooLarge reports a body past its limit.
var ErrTooLarge = errors.New("body is too large")

// held lets go of its parts once they are read, so that a request is not kept
// for as long as its answer streams.
type held struct{ net.Buffers }

func (*held) Close() error { return nil }

func (h *held) size() (size int64) {
	for _, part := range h.Buffers {
		size += int64(len(part))
	}
	return size
}

// Body returns parts, end to end, as a body. The caller must not change them afterwards.
func Body(parts ...[]byte) io.ReadCloser {
	return &held{slices.DeleteFunc(slices.Clone(parts), func(part []byte) bool { return len(part) == 0 })}
}

// ReadBody returns all of r, which is expected to hold size bytes (negative if
// unknown). A body made by Body is handed over as it is, so the result must be
// treated as read-only.
func ReadBody(r io.Reader, size, limit int64) ([]byte, error) {
	if r == nil {
		return nil, nil
	}
	if size > limit {
		return nil, ErrTooLarge
	}
	if h, ok := r.(*held); ok && len(h.Buffers) == 1 {
		if h.size() > limit {
			return nil, ErrTooLarge
		}
		data := h.Buffers[0]
		h.Buffers = nil
		return data, nil
	}
	// One byte to spare lets the last Read report the end without a regrowth.
	data := make([]byte, 0, min(max(size, 511), trustedSize)+1)
	for {
		n, err := r.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case int64(len(data)) > limit:
			return nil, ErrTooLarge
		case err == io.EOF:
			return data, nil
		case err != nil:
			return nil, err
		case len(data) == cap(data):
			room := min(4*int64(len(data)), limit)
			if size >= int64(len(data)) {
				room = size
			}
			data = append(make([]byte, 0, room+1), data...)
		}
	}
}
