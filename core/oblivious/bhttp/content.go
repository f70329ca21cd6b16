package bhttp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
)

// Content is the content of a message. Read returns io.EOF only once the
// trailer, the padding and the end of the source have been read as well.
type Content struct {
	// Trailer is set when Read returns io.EOF.
	Trailer http.Header

	decoder
	left    int64 // of the current chunk
	started bool
	err     error
}

// Next returns how many bytes remain of the current chunk, moving on to the
// next one if none do. Content of known length is a single chunk.
func (c *Content) Next() (int64, error) {
	if c.left == 0 && c.err == nil {
		c.err = c.advance()
	}
	return c.left, c.err
}

func (c *Content) advance() (err error) {
	first := !c.started
	c.started = true
	if first || !c.known {
		c.left, err = ReadVarint(c.source)
		if c.left > 0 {
			return nil
		}
		if err != nil && (!first || !errors.Is(err, io.EOF)) {
			return midway(err)
		}
	}
	c.room = MaxHead
	if c.Trailer, err = c.fields(); err != nil {
		return err
	}
	if _, err := io.Copy(padding{}, c.source); err != nil {
		return err
	}
	return io.EOF
}

func (c *Content) Read(p []byte) (int, error) {
	left, err := c.Next()
	if err != nil {
		return 0, err
	}
	n, err := c.source.Read(p[:min(int64(len(p)), left)])
	c.left -= int64(n)
	if err != nil && (!errors.Is(err, io.EOF) || c.left > 0) {
		c.err = midway(err)
	}
	return n, c.err
}

// padding is a Writer that accepts only zeros.
type padding struct{}

func (padding) Write(p []byte) (int, error) {
	if bytes.Count(p, []byte{0}) != len(p) {
		return 0, ErrMalformed
	}
	return len(p), nil
}
