package shape

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"tunic/core/base/sse"
)

func compactSizes(t *testing.T, script func(io.Writer) error) (sizes []int) {
	for _, send := range runAs(t, Cells{}, true, script) {
		sizes = append(sizes, len(send))
	}
	return sizes
}

func expand(t *testing.T, stream string) string {
	sends := runAs(t, Cells{}, true, func(w io.Writer) error {
		_, err := io.WriteString(w, stream)
		return err
	})
	got, err := io.ReadAll(Expand(Unfill(content(t, sends))))
	if err != nil {
		t.Fatal(err)
	}
	return string(got)
}

func TestCompactEventsComeBackByteForByte(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		var want strings.Builder
		sends := runAs(t, Cells{}, true, func(w io.Writer) error {
			for i := range random.IntN(40) {
				text := []string{
					fmt.Sprintf("data: {\"n\":%d,\"text\":%q,\"done\":false}\n\n", i, strings.Repeat(`,"a`, random.IntN(4))),
					event(random.IntN(20_000)), fillerTag + "\ndata: real\n\n", "event: a\r\ndata: b\r\n\r\n", ":\n\n",
				}[random.IntN(8)%5]
				want.WriteString(text)
				_, _ = io.WriteString(w, text)
				time.Sleep(time.Duration(random.IntN(70)) * time.Millisecond)
			}
			return nil
		})
		if err := iotest.TestReader(Expand(iotest.HalfReader(Unfill(content(t, sends)))), []byte(want.String())); err != nil {
			t.Fatalf("seed %d: %.200v", seed, err)
		}
	}
}

func TestOnlyTheProvidersPaddingIsDropped(t *testing.T) {
	for sent, want := range map[string]string{
		`{"delta":"a","obfuscation":"Zx81"}`:       `{"delta":"a"}`,
		`{"delta":"a","obfuscation":"","index":0}`: `{"delta":"a","index":0}`,
		`{"delta":{"text":"a  "}      }   `:        `{"delta":{"text":"a  "}}`,
		`{"args":{"a":1,"obfuscation":"none"}}`:    "",
		`{"text":",\"obfuscation\":\"x\""}`:        "",
		`{"a":1,"obfuscation":"quote \" inside"}`:  "",
		`{ not JSON }`: "",
		"{\"a\":1,\ndata: \"obfuscation\":\"two lines\" }": "",
	} {
		if got := expand(t, "event: e\ndata: "+sent+"\n\n"); got != "event: e\ndata: "+cmp.Or(want, sent)+"\n\n" {
			t.Errorf("%s became %q", sent, got)
		}
	}
}

func TestALargeEventIsOneBurstAndLeavesTheRateAlone(t *testing.T) {
	sizes := compactSizes(t, func(w io.Writer) error {
		time.Sleep(175 * time.Millisecond)
		_, err := io.WriteString(w, event(39_000))
		time.Sleep(150 * time.Millisecond)
		return err
	})
	if want := []int{1024, 1024, 1024, 256, 40 << 10, 256, 256, 4096}; !slices.Equal(sizes, want) {
		t.Fatalf("bytes per send: %v", sizes)
	}
}

func TestARunOfLargeEventsRaisesTheRateAndHidesTheirRhythm(t *testing.T) {
	sizes := compactSizes(t, func(w io.Writer) error {
		for i := range 20 {
			time.Sleep(time.Duration(110+i%3*40) * time.Millisecond)
			_, _ = io.WriteString(w, "data: "+strings.Repeat(string(rune('a'+i)), 1500)+"\n\n")
		}
		return nil
	})
	if steady := slices.Compact(sizes[len(sizes)/2 : len(sizes)-1]); len(steady) != 1 {
		t.Fatalf("the second half went as %v", steady)
	}
}

func TestStreamsTickTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first := newClock(DefaultInterval)
		time.Sleep(17 * time.Millisecond)
		second := newClock(DefaultInterval)
		for late := range 3 {
			if a, b := <-first.C, <-second.C; !a.Equal(b) {
				t.Fatalf("ticks at %v and %v", a, b)
			}
			first.wind(1)
			time.Sleep(time.Duration(late) * 20 * time.Millisecond)
			second.wind(1)
		}
	})
}

func FuzzExpand(f *testing.F) {
	var e encoder
	f.Add(slices.Concat(bytes.Clone(e.encode(sse.Event{Raw: []byte(event(30))})), e.encode(sse.Event{Raw: []byte(event(31))})))
	f.Fuzz(func(t *testing.T, compact []byte) {
		whole, wholeErr := io.ReadAll(Expand(bytes.NewReader(compact)))
		pieces, err := io.ReadAll(Expand(iotest.OneByteReader(bytes.NewReader(compact))))
		if !bytes.Equal(whole, pieces) || !errors.Is(err, wholeErr) {
			t.Fatalf("got %q, %v and %q, %v", whole, wholeErr, pieces, err)
		}
	})
}
