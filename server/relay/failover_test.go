package relay

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/wire"
	"tunic/test/testenv"
)

// instance is one address of an exit.
type instance struct {
	*httptest.Server
	posts          atomic.Int32
	hangUp, noKeys atomic.Bool
}

func startInstances(t *testing.T, features string) (*wire.Client, [2]*instance) {
	var instances [2]*instance
	var urls []string
	for i := range instances {
		in := &instance{}
		in.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/exit"+wire.KeysPath {
				w.Header().Set("Content-Type", wire.SignedKeys)
				w.Header().Set(wire.FeaturesField, features)
				if in.noKeys.Load() {
					w.WriteHeader(http.StatusServiceUnavailable)
				}
				return
			}
			if body, _ := io.ReadAll(r.Body); len(body) != 100_000 {
				t.Errorf("got %d bytes", len(body))
			}
			if in.posts.Add(1); in.hangUp.Load() {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Content-Type", wire.ChunkedResponse)
		}))
		t.Cleanup(in.Close)
		instances[i], urls = in, append(urls, in.URL+"/exit")
	}
	failover, err := NewFailover(&http.Transport{DisableKeepAlives: true}, urls)
	testenv.Must(t, err)
	client, err := wire.NewClient(urls[0], "token", failover, wire.Timeouts{}.Or(time.Minute), fault.Exit)
	testenv.Must(t, err)
	_, err = client.FetchKeys(t.Context())
	testenv.Must(t, err)
	return client, instances
}

func post(t *testing.T, client *wire.Client) error {
	request, err := readSpool(bytes.NewReader(make([]byte, 100_000)), 100_000)
	testenv.Must(t, err)
	response, err := client.Post(t.Context(), http.Header{"Content-Type": {wire.ChunkedRequest}}, request.reader(), request.size)
	if err == nil {
		response.Body.Close()
	}
	return err
}

func TestInstancesTakeTurnsOnlyIfTheyShareKeys(t *testing.T) {
	for features, want := range map[string]int32{"": 4, wire.FeatureShared: 2} {
		client, instances := startInstances(t, features)
		for range 4 {
			testenv.Must(t, post(t, client))
		}
		if got := instances[0].posts.Load(); got != want {
			t.Errorf("features %q: the first got %d of 4", features, got)
		}
	}
}

func TestADeadAddressIsPassedOver(t *testing.T) {
	client, instances := startInstances(t, "")
	instances[0].Close()
	testenv.Must(t, post(t, client))
	instances[1].Close()
	if f := fault.From(post(t, client), ""); f.Code != "unreachable" || f.Hop != fault.Exit {
		t.Errorf("with both dead: %#v", f)
	}
}

func TestARequestThatMayHaveRunGoesNowhereElse(t *testing.T) {
	client, instances := startInstances(t, "")
	instances[0].hangUp.Store(true)
	if err := post(t, client); err == nil || instances[1].posts.Load() != 0 {
		t.Fatalf("error %v, and %d requests at the second", err, instances[1].posts.Load())
	}
	testenv.Must(t, post(t, client))
}

func TestKeysComeFromAnyInstanceThatHasThem(t *testing.T) {
	client, instances := startInstances(t, "")
	for i, in := range instances {
		in.noKeys.Store(true)
		if _, err := client.FetchKeys(t.Context()); (err != nil) != (i == 1) {
			t.Errorf("with %d failing: %v", i+1, err)
		}
	}
}
