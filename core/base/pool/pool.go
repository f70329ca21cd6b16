// Package pool lends out the buffers that messages pass through.
package pool

import "sync"

const (
	// smallBuffer holds a few cells, or a whole message of the smallest size.
	// It is what a stream keeps while it waits.
	smallBuffer = 8 << 10
	// largeBuffer holds four full chunks with their framing and a header.
	largeBuffer = 66 << 10
)

var smallBuffers, largeBuffers sync.Pool

// Buffer is borrowed scratch space.
type Buffer struct {
	Bytes []byte
	pool  *sync.Pool
}

// Get returns a buffer suited to moving size bytes (negative if unknown).
// It may be shorter than size.
func Get(size int64) *Buffer {
	pool, length := &smallBuffers, smallBuffer
	if size > smallBuffer {
		pool, length = &largeBuffers, largeBuffer
	}
	if pooled, ok := pool.Get().(*Buffer); ok {
		return pooled
	}
	return &Buffer{make([]byte, length), pool}
}

// Release clears b, which may have held a prompt, and gives it back. b may be nil.
func (b *Buffer) Release() {
	if b != nil && b.pool != nil {
		clear(b.Bytes)
		b.pool.Put(b)
	}
}
