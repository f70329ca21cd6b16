package wire

import "sync"

const (
	// smallBuffer holds a few cells, or a whole message of the smallest size.
	// It is what a stream keeps while it waits.
	smallBuffer = 8 << 10
	// largeBuffer holds four full chunks with their framing and a header.
	largeBuffer = 66 << 10
)

var smallBuffers, largeBuffers sync.Pool

// Buffer is pooled scratch space with arbitrary contents.
type Buffer struct {
	Bytes []byte
	pool  *sync.Pool
}

// GetBuffer returns a buffer suited to moving size bytes (negative if unknown).
// It may be shorter than size.
func GetBuffer(size int64) *Buffer {
	pool, length := &smallBuffers, smallBuffer
	if size > smallBuffer {
		pool, length = &largeBuffers, largeBuffer
	}
	if pooled, ok := pool.Get().(*Buffer); ok {
		return pooled
	}
	return &Buffer{make([]byte, length), pool}
}

// Release returns b, which may be nil, to its pool.
func (b *Buffer) Release() {
	if b != nil && b.pool != nil {
		b.pool.Put(b)
	}
}
