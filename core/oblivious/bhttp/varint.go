package bhttp

import (
	"encoding/binary"
	"errors"
	"io"
)

// AppendVarint appends v in the shortest form of RFC 9000, section 16.
func AppendVarint(dst []byte, v int) []byte {
	switch {
	case v < 1<<6:
		return append(dst, byte(v))
	case v < 1<<14:
		return binary.BigEndian.AppendUint16(dst, uint16(v)|1<<14)
	case v < 1<<30:
		return binary.BigEndian.AppendUint32(dst, uint32(v)|2<<30)
	}
	return binary.BigEndian.AppendUint64(dst, uint64(v)|3<<62)
}

// VarintLen returns the number of bytes that AppendVarint appends for v.
func VarintLen(v int) int {
	var scratch [8]byte
	return len(AppendVarint(scratch[:0], v))
}

// ReadVarint reads an integer in any of its forms. It returns io.EOF only if r
// ends before the first byte.
func ReadVarint(r io.ByteReader) (int64, error) {
	first, err := r.ReadByte()
	if err != nil {
		return 0, err
	}
	v := int64(first & 0x3f)
	for range 1<<(first>>6) - 1 {
		next, err := r.ReadByte()
		if err != nil {
			return 0, midway(err)
		}
		v = v<<8 | int64(next)
	}
	return v, nil
}

// midway converts the end of input at a place where a message cannot end.
func midway(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
