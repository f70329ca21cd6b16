package delta

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func roundTrip(t testing.TB, diff func(dst, base, text []byte) []byte, base, text []byte) (patchSize int) {
	t.Helper()
	patch := diff(nil, base, text)
	if got, err := Apply(nil, base, patch, len(text)); err != nil || !bytes.Equal(got, text) {
		t.Fatalf("%d bytes came back as %d, %v", len(text), len(got), err)
	}
	if _, err := Apply(nil, base, patch, len(text)-1); err == nil && len(text) > 0 {
		t.Fatal("the limit was passed")
	}
	return len(patch)
}

func noise(random *rand.Rand, size int) []byte {
	text := make([]byte, size)
	for i := range text {
		text[i] = 'a' + byte(random.IntN(26))
	}
	return text
}

func TestBlocksCostTheEditsAndLittleMore(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		file := noise(random, 9000) // read twice, as agents do
		base := slices.Concat(noise(random, random.IntN(50_000)), file, noise(random, 30_000), file, noise(random, 1000))
		text, added, edits := slices.Clone(base), 0, 1+random.IntN(8)
		for range edits {
			at, fresh := random.IntN(len(text)), noise(random, random.IntN(2000))
			text = slices.Replace(text, at, min(at+random.IntN(4000), len(text)), fresh...)
			added += len(fresh)
		}
		// The two copies of the file are cut into blocks differently, so a match
		// with the wrong one costs another edit.
		if size := roundTrip(t, Blocks, base, text); size > added+(2*edits+1)*2*blockSize {
			t.Errorf("seed %d: %d bytes for %d edits that add %d", seed, size, edits, added)
		}
	}
}

func TestAGuessAtEarlierTextCostsTheSameRightOrWrong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	base := noise(random, 100_000)
	right := roundTrip(t, Blocks, base, slices.Concat(base, base[5000:9000]))
	wrong := roundTrip(t, Blocks, base, slices.Concat(base, noise(random, 4000)))
	if right != wrong {
		t.Errorf("a right guess takes %d bytes and a wrong one %d", right, wrong)
	}
}

func TestMembersCostTheValuesThatChanged(t *testing.T) {
	for _, layout := range []string{
		`data: {"id":"chatcmpl-0123456789","n":%d,"choices":[{"index":0,"delta":{"content":%q},"finish_reason":null}]}`,
		`data: {"id": "chatcmpl-0123456789", "n": %d, "choices": [{"index": 0, "delta": {"content": %q}, "finish_reason": null}]}`,
	} {
		previous := fmt.Appendf(nil, layout, 97, "start")
		for i, token := range []string{",", " word", `,"name`, "", "a, ", "\n"} {
			event := fmt.Appendf(nil, layout, 98+i, token)
			if size := roundTrip(t, Members, previous, event); size > len(token)+24 {
				t.Errorf("%d bytes for %s", size, event)
			}
			previous = event
		}
	}
}

func FuzzPatches(f *testing.F) {
	f.Add([]byte(`{"a":1,"name":"b"}`), []byte(`{"a":22,"name":"b"}`))
	f.Add(bytes.Repeat([]byte("ab"), 600), append([]byte{1, 'x', 3, 2}, bytes.Repeat([]byte("ab"), 700)...))
	f.Fuzz(func(t *testing.T, base, text []byte) {
		roundTrip(t, Blocks, base, text)
		roundTrip(t, Members, base, text)
		if got, _ := Apply(nil, base, text, 1000); len(got) > 1000 {
			t.Fatalf("got %d bytes", len(got))
		}
	})
}

func BenchmarkBlocks(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	base := noise(random, 1<<20)
	for name, text := range map[string][]byte{
		"a turn":    slices.Concat(base[:1000], base[1040:990_000], noise(random, 8<<10), base[990_000:]),
		"unrelated": noise(random, 1<<20),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Blocks(nil, base, text)
			}
		})
	}
}
