package shape

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"tunic/core/base/sse"
	"tunic/core/oblivious/bhttp"
)

func TestPadded(t *testing.T) {
	for size, want := range map[int]int{
		0: 4096, 4096: 4096, 4097: 8192, 16385: 20480, 32768: 32768, 32769: 40960, 1 << 20: 1 << 20, 1<<20 + 1: 1<<20 + 1<<18,
	} {
		if got := Padded(size); got != want {
			t.Errorf("Padded(%d) = %d, want %d", size, got, want)
		}
	}
}

func TestCheckRefusesOddCells(t *testing.T) {
	for _, cells := range []Cells{{Size: -1}, {Size: 100}, {Size: 16<<10 + 1}, {Interval: -1}, {Interval: time.Minute}} {
		if _, err := cells.Check(); err == nil {
			t.Errorf("%+v passes", cells)
		}
	}
}

// run returns each Send of a stream whose events script writes.
func run(t *testing.T, cells Cells, script func(io.Writer) error) [][]byte {
	return runAs(t, cells, false, script)
}

func runAs(t *testing.T, cells Cells, compact bool, script func(io.Writer) error) (sends [][]byte) {
	synctest.Test(t, func(t *testing.T) {
		out, in := io.Pipe()
		go func() { in.CloseWithError(script(in)) }()
		cells, err := cells.Check()
		if compact {
			cells = cells.Compact()
		}
		err = errors.Join(err, Stream{
			Cells: cells, Head: bhttp.AppendStatus(bhttp.StartResponse(nil), http.StatusOK, nil), Events: out,
			Trailer: func(err error) http.Header { return http.Header{"Failed": {err.Error()}} },
			Send: func(cells []byte, _ bool) error {
				sends = append(sends, bytes.Clone(cells))
				return nil
			},
		}.Run(t.Context()))
		if err != nil {
			t.Fatal(err)
		}
	})
	return sends
}

func content(t *testing.T, sends [][]byte) *bhttp.Content {
	_, _, content, err := bhttp.ReadResponse(bytes.NewReader(slices.Concat(sends...)))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func event(size int) string { return "data: " + strings.Repeat("x", size) + "\n\n" }

func eventData(stream io.Reader) (data []string) {
	for events := sse.NewReader(stream); ; {
		next, err := events.Next()
		if err != nil {
			return data
		}
		if next.Data != nil {
			data = append(data, string(next.Name)+string(next.Data))
		}
	}
}

func TestAnyStreamSurvivesAsWholeCells(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		cells := Cells{Size: 256, Off: seed%10 == 0}
		var want strings.Builder
		sends := run(t, cells, func(w io.Writer) error {
			for range random.IntN(30) {
				text := []string{
					event(random.IntN(20) + 225), event(random.IntN(3000)), fillerTag + "\ndata: real\n\n", "event: a\r\ndata: b\r\n\r\n", ":\n\n",
				}[random.IntN(5)]
				want.WriteString(text)
				for cut := random.IntN(len(text)); text != ""; cut = len(text) {
					_, _ = io.WriteString(w, text[:cut])
					text = text[cut:]
					time.Sleep(time.Duration(random.IntN(70)) * time.Millisecond)
				}
			}
			return nil
		})
		if !cells.Off && slices.ContainsFunc(sends, func(send []byte) bool { return len(send)%256 != 0 }) {
			t.Fatalf("seed %d: a send is not whole cells", seed)
		}
		if err := iotest.TestReader(Unfill(content(t, sends)), []byte(want.String())); err != nil {
			t.Fatalf("seed %d: %.200v", seed, err)
		}
		if !slices.Equal(eventData(content(t, sends)), eventData(strings.NewReader(want.String()))) {
			t.Fatalf("seed %d: a client that keeps the filler reads other events", seed)
		}
	}
}

func TestFirstTokenLeavesOnTheNextTick(t *testing.T) {
	sends := run(t, Cells{}, func(w io.Writer) error {
		time.Sleep(time.Millisecond)
		_, err := io.WriteString(w, event(10))
		time.Sleep(time.Second)
		return err
	})
	if !bytes.Contains(sends[1], []byte(event(10))) {
		t.Fatalf("the first tick sent %.80q", sends[1])
	}
}

func TestBacklogDoublesTheRateWhichFallsSlowly(t *testing.T) {
	var cells []int
	for _, send := range run(t, Cells{}, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Repeat(event(142), 100))
		time.Sleep(2525 * time.Millisecond)
		return err
	}) {
		cells = append(cells, len(send)/DefaultSize)
	}
	want := slices.Concat([]int{1}, slices.Repeat([]int{4}, 21), slices.Repeat([]int{2}, 20), slices.Repeat([]int{1}, 9), []int{2})
	if !slices.Equal(cells, want) {
		t.Fatalf("cells per send: %v", cells)
	}
}

func TestFailureEndsInTheTrailer(t *testing.T) {
	for failure, want := range map[error]string{nil: "data: a\n\ndata: cut", io.ErrUnexpectedEOF: "data: a\n\n"} {
		sent := content(t, run(t, Cells{}, func(w io.Writer) error {
			_, _ = io.WriteString(w, "data: a\n\ndata: cut")
			return failure
		}))
		if got, err := io.ReadAll(Unfill(sent)); string(got) != want || err != nil || (len(sent.Trailer) > 0) != (failure != nil) {
			t.Errorf("after %v: got %q, %v, trailer %v", failure, got, err, sent.Trailer)
		}
	}
}

func FuzzUnfill(f *testing.F) {
	f.Add(bhttp.AppendEnd(appendEvents(appendFiller(appendEvents(nil, []byte(event(3))), 40), []byte(fillerTag)), nil))
	f.Fuzz(func(t *testing.T, chunks []byte) {
		message := [][]byte{bhttp.AppendStatus(bhttp.StartResponse(nil), http.StatusOK, nil), chunks}
		all, wantErr := io.ReadAll(content(t, message))
		got, err := io.ReadAll(Unfill(content(t, message)))
		if !errors.Is(err, wantErr) || len(got) > len(all) || err == nil && !bytes.Contains(all, []byte(fillerTag)) && !bytes.Equal(got, all) {
			t.Fatalf("got %q, %v from %q, %v", got, err, all, wantErr)
		}
	})
}

func BenchmarkStream(b *testing.B) {
	events := strings.Repeat(event(250), 500)
	cells, _ := Cells{}.Check()
	b.SetBytes(int64(len(events)))
	b.ReportAllocs()
	for b.Loop() {
		stream := Stream{Cells: cells, Events: io.NopCloser(strings.NewReader(events)), Send: func([]byte, bool) error { return nil }}
		if err := stream.Run(context.Background()); err != nil {
			b.Fatal(err)
		}
	}
}
