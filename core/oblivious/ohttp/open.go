package ohttp

import (
	"bytes"
	"errors"
	"io"
	"math"

	"tunic/core/base/pool"
	"tunic/core/oblivious/bhttp"
)

var (
	// ErrForged reports a chunk that is changed, misplaced or from another message.
	ErrForged = errors.New("a sealed chunk failed authentication")
	// ErrTruncated reports a message that ends before its final chunk.
	ErrTruncated = errors.New("the sealed message is cut off")
	// ErrChunkTooLarge reports a chunk past MaxChunk.
	ErrChunkTooLarge = errors.New("a sealed chunk is larger than 16 KiB")

	errReleased = errors.New("read of a released message")
)

// Reader is the plaintext of a message. It yields only authenticated bytes,
// and io.EOF only after the final chunk.
type Reader struct {
	// OnChunk, if set, is told the length of each chunk that opens.
	OnChunk func(size int)

	sequence
	window
	form  Form
	plain []byte // opened in place and not yet read
	err   error
	ahead bytes.Reader // spares Buffered an allocation
}

func newReader(source io.Reader, size int64, form Form) *Reader {
	return &Reader{window: window{source: source, buffer: pool.Get(size)}, form: form}
}

// Release gives up the Reader's buffer. It must not run during a Read.
func (r *Reader) Release() {
	r.buffer.Release()
	r.window, r.plain, r.err = window{}, nil, errReleased
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.plain) == 0 && len(p) > 0 {
		if n, err := r.open(p); n > 0 || err != nil {
			return n, err
		}
	}
	n := copy(p, r.plain)
	r.plain = r.plain[n:]
	return n, nil
}

// Buffered returns a number of bytes that can be read without waiting for the source.
func (r *Reader) Buffered() int {
	if r.err != nil || r.form == Whole {
		return len(r.plain)
	}
	r.ahead.Reset(r.buffer.Bytes[r.start:r.end])
	if size, err := bhttp.ReadVarint(&r.ahead); err == nil && size > tagLen && size <= int64(r.ahead.Len()) {
		return len(r.plain) + int(size) - tagLen
	}
	return len(r.plain)
}

// ReadByte returns the next byte.
func (r *Reader) ReadByte() (byte, error) {
	for len(r.plain) == 0 {
		if _, err := r.open(nil); err != nil {
			return 0, err
		}
	}
	next := r.plain[0]
	r.plain = r.plain[1:]
	return next, nil
}

// WriteTo writes the rest of the plaintext to w with no copy.
func (r *Reader) WriteTo(w io.Writer) (written int64, err error) {
	for err == nil {
		var n int
		n, err = w.Write(r.plain)
		written, r.plain = written+int64(n), r.plain[n:]
		if err == nil {
			_, err = r.open(nil)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return written, err
}

// open opens the next chunk: straight into p if it fits, returning its length,
// and otherwise in place, as r.plain.
func (r *Reader) open(p []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	sealed, last, err := r.chunk()
	if err != nil {
		r.err = err
		return 0, err
	}
	var aad []byte
	if last {
		aad, r.err = r.form.finalAAD(), io.EOF
	}
	direct := len(p) >= len(sealed)-tagLen
	if !direct {
		p = sealed
	}
	plain, err := r.aead.Open(p[:0], r.next(), sealed, aad)
	if err != nil || len(plain) == 0 && !last {
		r.err = ErrForged
		return 0, r.err
	}
	if r.OnChunk != nil {
		r.OnChunk(len(plain))
	}
	if direct {
		return len(plain), nil
	}
	r.plain = plain
	return 0, nil
}

func (r *Reader) chunk() (sealed []byte, last bool, err error) {
	if r.form == Whole {
		sealed, err = r.rest(math.MaxInt) // the caller limits the source
		return sealed, true, err
	}
	size, err := bhttp.ReadVarint(&r.window)
	switch {
	case err != nil:
		return nil, false, err
	case size > MaxChunk+tagLen:
		return nil, false, ErrChunkTooLarge
	case size == 0:
		sealed, err = r.rest(MaxChunk + tagLen)
		return sealed, true, err
	}
	sealed, err = r.take(int(size))
	return sealed, false, err
}
