package testenv

import (
	"net/http"
	"testing"
	"time"
)

// Patience is how long a test waits for what should happen at once. It is
// generous, because machines that run tests are busy.
const Patience = 60 * time.Second

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until done holds.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Paused returns w, but holding a stream after its first piece until release closes.
func Paused(w http.ResponseWriter, release <-chan struct{}) http.ResponseWriter {
	return paused{w, release}
}

type paused struct {
	http.ResponseWriter
	release <-chan struct{}
}

func (p paused) Flush() {
	p.ResponseWriter.(http.Flusher).Flush()
	<-p.release
}
