package vault

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
)

// A log is a header and then frames. docs/formats.md describes both.
const (
	magic           = "tunic vault "
	version         = magic + "1\n"
	headerLength    = len(version) + 16
	frameHeadLength = 8
)

var (
	errDamaged = errors.New("it is damaged")
	errNewer   = errors.New("it was written by a newer Tunic")
)

// newHeader names a new file at random, so that others can tell it from the last.
func newHeader() []byte { return []byte(version + rand.Text()[:headerLength-len(version)]) }

func checkHeader(header []byte) error {
	switch text := string(header); {
	case len(text) == headerLength && strings.HasPrefix(text, version):
		return nil
	case len(text) == headerLength && strings.HasPrefix(text, magic) && text[len(magic)] > '1' && text[len(magic)] <= '9':
		return errNewer
	}
	return errDamaged
}

// place binds a frame to its file and its offset.
func place(header []byte, offset int64) []byte {
	return binary.BigEndian.AppendUint64(bytes.Clone(header), uint64(offset))
}

// seal appends frames for entries to bytes that are to stand at an offset.
func (l *log) seal(frames, header []byte, offset int64, entries [][]byte) []byte {
	size := 0
	for _, entry := range entries {
		size += frameHeadLength + len(entry) + l.aead.Overhead()
	}
	frames = slices.Grow(frames, size)
	for _, entry := range entries {
		at := offset + int64(len(frames))
		frames = binary.BigEndian.AppendUint32(frames, uint32(len(entry)+l.aead.Overhead()))
		frames = binary.BigEndian.AppendUint32(frames, crc32.ChecksumIEEE(frames[len(frames)-4:]))
		frames = l.aead.Seal(frames, nil, entry, place(header, at))
	}
	return frames
}

// open returns the entries in the whole frames that data starts with, and their
// length. What is left is being written, or its writer was killed.
func (l *log) open(header []byte, offset int64, data []byte) (entries [][]byte, length int, err error) {
	for len(data)-length >= frameHeadLength {
		rest := data[length:]
		if crc32.ChecksumIEEE(rest[:4]) != binary.BigEndian.Uint32(rest[4:]) {
			if len(bytes.Trim(rest, "\x00")) == 0 {
				break // a power cut can leave a file longer than what reached it
			}
			return nil, 0, errDamaged
		}
		end := frameHeadLength + int(binary.BigEndian.Uint32(rest))
		if end > len(rest) {
			break
		}
		entry, err := l.aead.Open(nil, nil, rest[frameHeadLength:end], place(header, offset+int64(length)))
		if err != nil {
			return nil, 0, errDamaged
		}
		entries, length = append(entries, entry), length+end
	}
	return entries, length, nil
}
