package pool

import (
	"bytes"
	"testing"
)

func TestReleaseLeavesNothingBehind(t *testing.T) {
	for _, size := range []int64{-1, 1 << 20} {
		buffer := Get(size)
		held := buffer.Bytes
		copy(held[len(held)-6:], "prompt")
		buffer.Release()
		if bytes.Contains(held, []byte("prompt")) {
			t.Errorf("a buffer for %d bytes keeps its text", size)
		}
	}
}
