package sse

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// read returns each event with data as name=data, and all the raw bytes.
func read(source io.Reader) (events []string, raw string, err error) {
	reader := NewReader(source)
	for {
		event, err := reader.Next()
		if raw += string(event.Raw); err != nil {
			return events, raw, err
		}
		if event.Data != nil {
			events = append(events, string(event.Name)+"="+string(event.Data))
		}
	}
}

func TestEveryLineEndingReadsTheSame(t *testing.T) {
	const stream = "\uFEFFevent: a\ndata: 1\ndata:2\n\n: comment\n\nid: 7\ndata\n\ndata:  x\n\n"
	want := []string{"a=1\n2", "=", "= x"}
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll(stream, "\n", ending)
		for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got, raw, err := read(source); !slices.Equal(got, want) || raw != text || !errors.Is(err, io.EOF) {
				t.Errorf("ending %q: got %q, raw %q, %v", ending, got, raw, err)
			}
		}
	}
}

func TestAnUnfinishedEventIsAnError(t *testing.T) {
	if got, _, err := read(strings.NewReader("data: 1\n\ndata: 2\n")); len(got) != 1 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestEventsMayBeLargeButNotEndless(t *testing.T) {
	large := strings.Repeat("x", 5<<20)
	if got, _, _ := read(strings.NewReader("data: " + large + "\n\n")); len(got) != 1 || got[0] != "="+large {
		t.Error("a 5 MiB event did not come through")
	}
	if _, _, err := read(strings.NewReader("data: " + strings.Repeat("x", MaxEvent+1))); !errors.Is(err, ErrEventTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAppendWithDataKeepsTheOtherLines(t *testing.T) {
	event, err := NewReader(strings.NewReader("id: 4\r\nevent: e\r\ndata: old\r\ndata: older\r\n\r\n")).Next()
	if got := string(event.AppendWithData(nil, []byte("a\nb"))); err != nil || got != "id: 4\nevent: e\ndata: a\ndata: b\n\n" {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestForeignLinesAreFlagged(t *testing.T) {
	if event, _ := NewReader(strings.NewReader("{\"text\":\"bare\"}\n\n")).Next(); !event.Foreign {
		t.Fatal("a bare line passed as part of an event")
	}
}

var lineEnding = regexp.MustCompile("\r\n|\n|\r")

// FuzzReader holds the Reader, at any read size, to the standard's algorithm.
func FuzzReader(f *testing.F) {
	f.Add([]byte("event: a\r\ndata: 1\rdata\n\r\n: c\n\ndata: 2\r\r"), uint8(1))
	f.Fuzz(func(t *testing.T, stream []byte, size uint8) {
		var want, data []string
		var name string
		lines := lineEnding.Split(strings.TrimPrefix(string(stream), "\uFEFF"), -1)
		for _, line := range lines[:len(lines)-1] {
			field, value, _ := strings.Cut(line, ":")
			switch value = strings.TrimPrefix(value, " "); {
			case line == "":
				if data != nil {
					want = append(want, name+"="+strings.Join(data, "\n"))
				}
				name, data = "", nil
			case field == "data":
				data = append(data, value)
			case field == "event":
				name = value
			}
		}
		var pieces []io.Reader
		for piece := range slices.Chunk(stream, int(size)+1) {
			pieces = append(pieces, bytes.NewReader(piece))
		}
		if got, raw, _ := read(io.MultiReader(pieces...)); !slices.Equal(got, want) || raw != string(stream) {
			t.Fatalf("got %q, want %q; raw %q", got, want, raw)
		}
	})
}
