package shape

import (
	"bytes"
	"encoding/binary"
	"io"

	"tunic/core/oblivious/bhttp"
)

// Filler is a chunk of content that holds one SSE comment line. A stock client
// ignores it, and the sidecar drops it by its first bytes without parsing.
const (
	fillerTag    = ":tunic-filler"
	fillerPrefix = 4 // its length always takes the four-byte form
	minFiller    = fillerPrefix + len(fillerTag) + 1
)

var spaces = bytes.Repeat([]byte{' '}, DefaultSize)

// appendFiller brings out up to size bytes. Where the gap is too small for a
// comment, the comment runs over into the next cell.
func appendFiller(out []byte, size int) []byte {
	if len(out) >= size {
		return out
	}
	length := max(size-len(out), minFiller) - fillerPrefix
	out = append(binary.BigEndian.AppendUint32(out, uint32(length)|2<<30), fillerTag...)
	for left := length - len(fillerTag) - 1; left > 0; left -= len(spaces) {
		out = append(out, spaces[:min(left, len(spaces))]...)
	}
	return append(out, '\n')
}

// appendEvents splits a chunk that would otherwise be taken for filler.
func appendEvents(out, events []byte) []byte {
	if bytes.HasPrefix(events, []byte(fillerTag)) {
		out, events = bhttp.AppendChunk(out, events[:1]), events[1:]
	}
	return bhttp.AppendChunk(out, events)
}

// Unfilled is the content of a stream without its filler.
type Unfilled struct {
	content *bhttp.Content
	start   [len(fillerTag)]byte
	unread  []byte // of start
	left    int64  // of the current chunk, after start
}

// Unfill returns content as the provider sent it.
func Unfill(content *bhttp.Content) *Unfilled { return &Unfilled{content: content} }

func (u *Unfilled) Read(p []byte) (int, error) {
	for len(u.unread) == 0 && u.left == 0 && len(p) > 0 {
		if err := u.nextChunk(p); err != nil {
			return 0, err
		}
	}
	n := copy(p, u.unread)
	if u.unread = u.unread[n:]; n == len(p) || u.left == 0 {
		return n, nil
	}
	more, err := u.content.Read(p[n:])
	u.left -= int64(more)
	return n + more, err
}

func (u *Unfilled) nextChunk(scratch []byte) error {
	size, err := u.content.Next()
	if err != nil {
		return err
	}
	start := u.start[:min(size, int64(len(u.start)))]
	if _, err := io.ReadFull(u.content, start); err != nil {
		return err
	}
	if size -= int64(len(start)); string(start) != fillerTag {
		u.unread, u.left = start, size
		return nil
	}
	for size > 0 && err == nil {
		var n int
		n, err = u.content.Read(scratch)
		size -= int64(n)
	}
	return err
}
