package httpx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"testing/iotest"
	"time"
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

func TestABodyInPartsArrivesWhole(t *testing.T) {
	parts := [][]byte{bytes.Repeat([]byte("a"), 300<<10), nil, []byte("the end")}
	want := slices.Concat(parts...)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got, _ := ReadBody(r.Body, r.ContentLength, MaxRequest)
		fmt.Fprint(w, bytes.Equal(got, want))
	}))
	server.Listener = Batching(server.Listener)
	server.Start()
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, Body(parts...))
	request.ContentLength = int64(len(want))
	response, err := (&http.Transport{DialContext: Dialer(time.Minute)}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if same, _ := io.ReadAll(response.Body); string(same) != "true" || slices.Concat(parts...) == nil {
		t.Errorf("the server says %q, and the caller keeps %d bytes", same, len(slices.Concat(parts...)))
	}
}
