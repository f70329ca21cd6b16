package relay

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"testing"
	"testing/iotest"
	"time"

	"tunic/core/oblivious/wire"
)

// The linter's rule covers this package's own imports; this covers theirs.
// crypto/tls brings crypto/hpke along, so that one is left to the linter.
func TestNothingThatCanDecryptIsLinked(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil || !bytes.Contains(deps, []byte("tunic/core/oblivious/keyset")) {
		t.Fatalf("go list: %v", err)
	}
	if found := regexp.MustCompile(`circl|tunic/core/oblivious/ohttp|tunic/server/(exit|replay)`).Find(deps); found != nil {
		t.Fatalf("the relay depends on %s", found)
	}
}

func TestSpoolReturnsWhatItRead(t *testing.T) {
	for _, size := range []int{1, inOnePiece, inOnePiece + 1, 66<<10 - 1, 66 << 10, 66<<10 + 1, 200_000} {
		want := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want)
		for _, declared := range []int64{int64(size), -1} {
			s, err := readSpool(iotest.HalfReader(bytes.NewReader(want)), declared)
			if err != nil || s.size != size || s.firstByte() != want[0] {
				t.Fatalf("%d bytes, declared %d: %v", size, declared, err)
			}
			if got, err := io.ReadAll(s.reader()); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%d bytes, declared %d: got %d, %v", size, declared, len(got), err)
			}
		}
	}
}

func TestWaitingCostsNextToNothing(t *testing.T) {
	const heartbeats = 40 * 20 // bytes in ten minutes
	if got := wire.StreamTokens(heartbeats, 10*time.Minute); got != 200 {
		t.Errorf("ten minutes of heartbeats cost %d tokens", got)
	}
}
