package relay

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync"

	"tunic/core/base/pool"
	"tunic/core/oblivious/wire"
)

// inOnePiece is the size up to which a request gets a slice of its own.
const inOnePiece = 16 << 10

// spool is a whole sealed request. The relay forwards none of it before it has
// all, because the pace of an upload would tell the exit about a tenant's line.
// A large one is kept in pooled blocks, taken as its bytes arrive.
type spool struct {
	size  int
	small []byte

	mu     sync.Mutex // net/http may call Close beside a Read
	blocks []*pool.Buffer
	offset int // into blocks[0]
	unread int
}

func readSpool(source io.Reader, declared int64) (*spool, error) {
	s := &spool{}
	var n int
	var err error
	if declared >= 0 && declared <= inOnePiece {
		s.small = make([]byte, declared+1) // one more, to see the end
		s.size, err = readAtLeast(source, s.small, len(s.small))
		s.small = s.small[:s.size]
	} else {
		for err == nil {
			block := pool.Get(wire.MaxSealedRequest)
			n, err = readAtLeast(source, block.Bytes, len(block.Bytes))
			s.blocks, s.size = append(s.blocks, block), s.size+n
		}
	}
	if s.unread = s.size; errors.Is(err, io.EOF) {
		err = nil
	}
	return s, err
}

func (s *spool) firstByte() byte {
	if s.small != nil {
		return s.small[0]
	}
	return s.blocks[0].Bytes[0]
}

func (s *spool) reader() io.Reader {
	if s.small != nil {
		return bytes.NewReader(s.small)
	}
	return s
}

func (s *spool) Read(p []byte) (n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unread == 0 {
		return 0, io.EOF
	}
	if len(s.blocks) == 0 {
		return 0, http.ErrBodyReadAfterClose
	}
	for p = p[:min(len(p), s.unread)]; n < len(p); {
		copied := copy(p[n:], s.blocks[0].Bytes[s.offset:])
		n += copied
		if s.offset += copied; s.offset == len(s.blocks[0].Bytes) {
			s.blocks[0].Release()
			s.blocks[0], s.blocks, s.offset = nil, s.blocks[1:], 0
		}
	}
	if s.unread -= n; s.unread == 0 {
		s.release() // HTTP/2 calls Close only when the response has ended
	}
	return n, nil
}

func (s *spool) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release()
	return nil
}

func (s *spool) release() {
	for _, block := range s.blocks {
		block.Release()
	}
	s.blocks = nil
}
