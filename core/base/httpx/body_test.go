package httpx

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"
)

func TestReadReturnsAllOrRefuses(t *testing.T) {
	const limit = trustedSize + 1000
	for _, length := range []int{0, 1, 511, 512, 513, trustedSize + 1, limit, limit + 1} {
		data := bytes.Repeat([]byte{'x'}, length)
		for _, size := range []int64{-1, 0, int64(length) / 2, int64(length)} {
			for _, source := range []io.Reader{Body(data), iotest.HalfReader(bytes.NewReader(data))} {
				got, err := ReadBody(source, size, limit)
				if length > limit && !errors.Is(err, ErrTooLarge) || length <= limit && (err != nil || !bytes.Equal(got, data)) {
					t.Errorf("%d bytes said to be %d: got %d, %v", length, size, len(got), err)
				}
			}
		}
	}
}

func TestADeclaredExcessIsRefusedUnread(t *testing.T) {
	if _, err := ReadBody(iotest.ErrReader(io.ErrClosedPipe), 11, 10); !errors.Is(err, ErrTooLarge) {
		t.Fatalf("got %v", err)
	}
}
