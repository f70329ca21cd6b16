package wire

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
)

type tripper func(*http.Request) (*http.Response, error)

func (f tripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func newClient(t *testing.T, mediaType string, serve func(*http.Request) error) *Client {
	client, err := NewClient("https://exit.example/prefix", "token", tripper(func(r *http.Request) (*http.Response, error) {
		if err := serve(r); err != nil {
			return nil, err
		}
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {mediaType}}, Body: http.NoBody}, nil
	}), Timeouts{}.Or(time.Minute), fault.Exit)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestSlowUploadHasNoDeadlineWhileItMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := newClient(t, ChunkedResponse, func(r *http.Request) (err error) {
			if r.GetBody != nil || r.URL.Path != "/prefix/ohttp" {
				t.Errorf("got %+v", r)
			}
			for err == nil {
				_, err = r.Body.Read(make([]byte, 1))
				time.Sleep(50 * time.Second)
			}
			return r.Context().Err()
		})
		response, err := client.Post(t.Context(), http.Header{"Content-Type": {ChunkedRequest}}, io.MultiReader(bytes.NewReader(make([]byte, 100))), 100)
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour) // a slow reader is no fault of the peer's
		if _, err := io.ReadAll(response.Body); err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
	})
}

type pool struct {
	http.RoundTripper
	emptied int
}

func (p *pool) CloseIdleConnections() { p.emptied++ }

func TestConnectionsAreNotReusedAfterASleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := newClient(t, SignedKeys, func(*http.Request) error { return nil })
		connections := &pool{RoundTripper: client.transport}
		client.transport = connections
		for i, pause := range []time.Duration{0, 15 * time.Second, 15 * time.Second, 40 * time.Second, time.Second} {
			time.Sleep(pause)
			if _, err := client.FetchKeys(t.Context()); err != nil || connections.emptied != i/3 {
				t.Fatalf("request %d: emptied %d times, %v", i, connections.emptied, err)
			}
		}
	})
}

func TestKeyCacheFetchesOnceForAllAndAtMostEverySecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var fetches atomic.Int32
		var down atomic.Bool
		cache := KeyCache{
			Client: newClient(t, SignedKeys, func(*http.Request) error {
				if fetches.Add(1); down.Load() {
					return errors.New("down")
				}
				return nil
			}),
			// The exit's clock is a day ahead, so only MaxAge ends a set.
			Check: func([]byte) (keyset.Set, error) {
				return keyset.Set{Issued: time.Now().Add(24 * time.Hour), Period: time.Hour}, nil
			},
			MaxAge: time.Minute,
		}
		began := time.Now()
		get := func(wantFetches int32, wantElapsed time.Duration) {
			t.Helper()
			var callers sync.WaitGroup
			for range 10 {
				callers.Go(func() {
					if _, err := cache.Get(t.Context()); (err != nil) != down.Load() {
						t.Errorf("got %v", err)
					}
				})
			}
			if callers.Wait(); fetches.Load() != wantFetches || time.Since(began) != wantElapsed {
				t.Fatalf("%d fetches after %v", fetches.Load(), time.Since(began))
			}
		}
		get(1, 0)
		cache.Held().MarkStale()
		down.Store(true)
		get(2, time.Second)
		if cache.Held() == nil {
			t.Fatal("a failed fetch took the set from those whose key still works")
		}
		down.Store(false)
		get(3, 1100*time.Millisecond)
		time.Sleep(time.Minute)
		get(4, 61100*time.Millisecond)
	})
}

func FuzzDecodeFault(f *testing.F) {
	f.Add(EncodeFault(StaleKey(fault.Exit)))
	f.Add(`{"status":429,"detail":"a\u001b\u202e","hop":"provider","code":"x","retry_after":99999999999}`)
	f.Fuzz(func(t *testing.T, encoded string) {
		got := DecodeFault(encoded, fault.Relay, fault.Exit)
		if !isFailure(got.Status) || got.Hop != fault.Relay && got.Hop != fault.Exit || !plainCode.MatchString(got.Code) ||
			len(got.Message) > maxMessage || strings.ContainsFunc(got.Message, func(r rune) bool { return !unicode.IsPrint(r) }) ||
			got.RetryAfter < 0 || got.RetryAfter > maxRetryAfter {
			t.Fatalf("got %#v", got)
		}
		got.RetryAfter = time.Duration(got.RetrySeconds()) * time.Second
		if again := DecodeFault(EncodeFault(got), fault.Relay, fault.Exit); !reflect.DeepEqual(got, again) {
			t.Fatalf("%#v came back as %#v", got, again)
		}
	})
}
