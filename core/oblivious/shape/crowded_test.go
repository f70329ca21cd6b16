package shape

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/oblivious/bhttp"
)

// timedSend is one write of a stream, with the time since its start.
type timedSend struct {
	at    time.Duration
	cells []byte
}

// socket holds what a provider wrote until it is read. Like TLS, it gives one write at a time.
type socket chan string

func (s socket) Read(p []byte) (int, error) {
	if text, open := <-s; open {
		return copy(p, text), nil
	}
	return 0, io.EOF
}

func (socket) Close() error { return nil }

func runCrowded(t *testing.T, tokens int, gap time.Duration) (sends []timedSend, want string) {
	synctest.Test(t, func(t *testing.T) {
		events, began := make(socket, tokens), time.Now()
		var all strings.Builder
		go func() {
			defer close(events)
			time.Sleep(time.Millisecond)
			for i := range tokens {
				time.Sleep(gap)
				text := fmt.Sprintf("data: {\"id\":\"chatcmpl-1\",\"text\":\"word%d\"}\n\n", i)
				all.WriteString(text)
				events <- text
			}
		}()
		cells, _ := Cells{}.Check()
		err := Stream{
			Cells: cells.Compact(), Head: bhttp.AppendStatus(bhttp.StartResponse(nil), http.StatusOK, nil), Events: events,
			Crowded: func() bool { return true },
			Send: func(cells []byte, _ bool) error {
				sends = append(sends, timedSend{time.Since(began), bytes.Clone(cells)})
				return nil
			},
		}.Run(t.Context())
		if want = all.String(); err != nil {
			t.Fatal(err)
		}
	})
	return sends, want
}

func TestACrowdedStreamSendsTwoCellsOnEverySecondTickWhateverItHolds(t *testing.T) {
	const lasts = 3 * time.Second
	for _, gap := range []time.Duration{15 * time.Millisecond, 20 * time.Millisecond, 300 * time.Millisecond, lasts} {
		sends, want := runCrowded(t, int(lasts/gap), gap)
		var all [][]byte
		for i, send := range sends {
			all = append(all, send.cells)
			if steady := i > openingTicks && i < len(sends)-1; steady && (len(send.cells) != 512 || send.at-sends[i-1].at != 2*DefaultInterval) {
				t.Fatalf("with a token each %v, send %d has %d bytes at %v", gap, i, len(send.cells), send.at)
			}
		}
		if got, err := io.ReadAll(Expand(Unfill(content(t, all)))); string(got) != want || err != nil {
			t.Errorf("with a token each %v: got %d of %d bytes, %v", gap, len(got), len(want), err)
		}
		if end := sends[len(sends)-1].at; end > lasts+2*DefaultInterval {
			t.Errorf("with a token each %v the stream ended at %v", gap, end)
		}
	}
}

// arriving is a message of which only a part has come. A read of the rest counts as a wait.
type arriving struct {
	*bytes.Reader
	come   int // how much of what is unread has
	waits  int
	random *rand.Rand
}

func (a *arriving) Read(p []byte) (int, error) {
	if a.come == 0 && a.Len() > 0 {
		a.waits, a.come = a.waits+1, min(1+a.random.IntN(1500), a.Len())
	}
	n, err := a.Reader.Read(p[:min(len(p), max(a.come, 1))])
	a.come -= n
	return n, err
}

func (a *arriving) ReadByte() (byte, error) {
	var one [1]byte
	_, err := a.Read(one[:])
	return one[0], err
}

func TestAReaderThatIsBehindGetsManyCellsAtOnceAndNeverWaitsWithEventsInHand(t *testing.T) {
	sends, want := runCrowded(t, 300, 20*time.Millisecond)
	var message []byte
	for _, send := range sends {
		message = append(message, send.cells...)
	}
	for seed := range uint64(50) {
		source := &arriving{Reader: bytes.NewReader(message), random: rand.New(rand.NewPCG(seed, 0))}
		_, _, content, err := bhttp.ReadResponse(source)
		if err != nil {
			t.Fatal(err)
		}
		unfilled := Unfill(content)
		events := Expand(unfilled)
		waitsAtFirstEvent := -1
		events.Ready = func(scratch []byte) bool {
			if waitsAtFirstEvent < 0 {
				waitsAtFirstEvent = source.waits
			}
			return unfilled.Ready(scratch, func() int { return source.come })
		}
		var got []byte
		reads := 0
		for buffer := make([]byte, 1<<20); err == nil; reads++ {
			var n int
			waitsAtFirstEvent = -1
			n, err = events.Read(buffer)
			// The end leaves as one burst, whose padding is read to its last byte.
			if got = slices.Concat(got, buffer[:n]); len(got) < len(want) && source.waits != waitsAtFirstEvent {
				t.Fatalf("seed %d: a read that had events waited for more", seed)
			}
		}
		if string(got) != want || reads > source.waits*5/4 {
			t.Fatalf("seed %d: got %d of %d bytes in %d reads, after %d waits", seed, len(got), len(want), reads, source.waits)
		}
	}
}
