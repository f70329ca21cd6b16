package ohttp

import (
	"errors"
	"io"

	"tunic/core/base/pool"
)

// window buffers ciphertext and lends it out in runs that may be opened in
// place. A run is valid until the next call.
type window struct {
	source     io.Reader
	buffer     *pool.Buffer
	start, end int
	sourceErr  error
}

// fill reads once, after making room for a run of size bytes.
func (w *window) fill(size int) {
	if old := w.buffer; w.start+size > len(old.Bytes) || w.start == w.end {
		if size > len(old.Bytes) {
			w.buffer = pool.Get(int64(size))
			if size > len(w.buffer.Bytes) { // only the unchunked form gets here
				w.buffer.Release()
				w.buffer = &pool.Buffer{Bytes: make([]byte, 2*size)}
			}
			defer old.Release()
		}
		w.start, w.end = 0, copy(w.buffer.Bytes, old.Bytes[w.start:w.end])
	}
	var n int
	n, w.sourceErr = w.source.Read(w.buffer.Bytes[w.end:])
	w.end += n
}

func (w *window) take(size int) ([]byte, error) {
	for w.end-w.start < size {
		if errors.Is(w.sourceErr, io.EOF) {
			return nil, ErrTruncated
		}
		if w.sourceErr != nil {
			return nil, w.sourceErr
		}
		w.fill(size)
	}
	w.start += size
	return w.buffer.Bytes[w.start-size : w.start], nil
}

func (w *window) ReadByte() (byte, error) {
	run, err := w.take(1)
	if err != nil {
		return 0, err
	}
	return run[0], nil
}

// rest returns everything up to the end of the source.
func (w *window) rest(limit int) ([]byte, error) {
	for {
		switch held := w.end - w.start; {
		case held > limit:
			return nil, ErrChunkTooLarge
		case errors.Is(w.sourceErr, io.EOF):
			return w.take(held)
		case w.sourceErr != nil:
			return nil, w.sourceErr
		default:
			w.fill(held + 1)
		}
	}
}
