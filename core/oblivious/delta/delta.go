// Package delta writes a text as its difference from an earlier one, the base.
// It is no compressor: a text is never matched against itself, so the size of a
// patch does not tell whether one part of a text repeats another.
//
// A patch is a run of steps. Each is a length and that many new bytes, and then
// a length to copy from the base with, unless that is zero, the offset to copy
// from. Numbers are unsigned LEB128.
package delta

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed reports a patch that does not fit its base, or its limit.
var ErrMalformed = errors.New("the patch is malformed")

// Apply appends the text that patch makes of base, which may have at most limit
// bytes. dst must not overlap base.
func Apply(dst, base, patch []byte, limit int) ([]byte, error) {
	limit = len(dst) + max(limit, 0)
	for len(patch) > 0 {
		var fresh, copied, offset int
		var ok bool
		if fresh, patch, ok = number(patch, limit-len(dst)); !ok || fresh > len(patch) {
			return nil, ErrMalformed
		}
		dst = append(dst, patch[:fresh]...)
		if copied, patch, ok = number(patch[fresh:], min(len(base), limit-len(dst))); !ok {
			return nil, ErrMalformed
		}
		if copied == 0 {
			continue
		}
		if offset, patch, ok = number(patch, len(base)-copied); !ok {
			return nil, ErrMalformed
		}
		dst = append(dst, base[offset:offset+copied]...)
	}
	return dst, nil
}

func number(patch []byte, most int) (value int, rest []byte, ok bool) {
	read, size := binary.Uvarint(patch)
	if size <= 0 || read > uint64(most) {
		return 0, nil, false
	}
	return int(read), patch[size:], true
}

// writer makes a patch of text from the places where it matches the base.
type writer struct {
	patch, text []byte
	written     int // how much of text the patch covers
	// The latest match is held back, because the next may continue it.
	at, offset, length int
}

// match notes that length bytes of the text, from at, stand at offset in the base.
func (w *writer) match(at, offset, length int) {
	if at != w.at+w.length || offset != w.offset+w.length {
		w.flush()
		w.at, w.offset = at, offset
	}
	w.length += length
}

func (w *writer) flush() {
	if w.length > 0 {
		w.appendFresh(w.at)
		w.patch = binary.AppendUvarint(binary.AppendUvarint(w.patch, uint64(w.length)), uint64(w.offset))
		w.written, w.length = w.at+w.length, 0
	}
}

func (w *writer) appendFresh(end int) {
	w.patch = append(binary.AppendUvarint(w.patch, uint64(end-w.written)), w.text[w.written:end]...)
}

func (w *writer) finish() []byte {
	w.flush()
	if w.written < len(w.text) {
		w.appendFresh(len(w.text))
		w.patch = append(w.patch, 0)
	}
	return w.patch
}
