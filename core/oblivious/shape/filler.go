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
	filler  int64  // the same, if that chunk is filler
}

// Unfill returns content as the provider sent it.
func Unfill(content *bhttp.Content) *Unfilled { return &Unfilled{content: content} }

func (u *Unfilled) Read(p []byte) (int, error) {
	for len(u.unread) == 0 && u.left == 0 && len(p) > 0 {
		if err := u.advance(p); err != nil {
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

// Ready passes over the filler that has arrived, and reports whether a Read would
// then return at once. arrived gives how much of the message can be read without waiting.
func (u *Unfilled) Ready(scratch []byte, arrived func() int) bool {
	const chunkStart = 8 + len(fillerTag) // with the longest length
	for len(u.unread) == 0 && u.left == 0 {
		if size := arrived(); size == 0 || size < chunkStart && u.filler == 0 {
			return false
		}
		if u.advance(scratch) != nil {
			return true // the content gives its error again
		}
	}
	return u.left == 0 || arrived() > 0
}

// advance drops some filler, or else starts on the next chunk.
func (u *Unfilled) advance(scratch []byte) error {
	if u.filler > 0 {
		n, err := u.content.Read(scratch)
		u.filler -= int64(n)
		return err
	}
	size, err := u.content.Next()
	if err != nil {
		return err
	}
	start := u.start[:min(size, int64(len(u.start)))]
	if _, err := io.ReadFull(u.content, start); err != nil {
		return err
	}
	if size -= int64(len(start)); string(start) == fillerTag {
		u.filler = size
	} else {
		u.unread, u.left = start, size
	}
	return nil
}
