package sidecar

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"tunic/core/dialect/apis"
)

// KeyHeader is for the local key of a tool whose own login fills the usual header.
const KeyHeader = "X-Tunic-Key"

// runMark joins the local key to the name of one `tunic run`. Such a key opens
// any sidecar that the local key does, so a tool outlives a restart.
const runMark = "-run-"

// presents reports whether r holds the key in any place where an API has one,
// and the run that it names, if any.
func presents(r *http.Request, key string) (run string, ok bool) {
	for _, given := range append(apis.Credentials(r), r.Header.Get(KeyHeader), r.URL.Query().Get("key")) {
		if run, ok = matchKey(given, key); ok {
			break
		}
	}
	return run, ok
}

func matchKey(given, key string) (run string, ok bool) {
	if given == "" || key == "" {
		return "", false
	}
	if i := strings.LastIndex(given, runMark); i >= 0 && equal(given[:i], key) {
		return given[i+len(runMark):], true
	}
	return "", equal(given, key)
}

// equal compares hashes, so that the time taken says nothing of the key's length.
func equal(given, key string) bool {
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(key))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// Runs counts the requests of each `tunic run`, apart from those of other
// tools. The zero value works and is safe for concurrent use.
type Runs struct {
	open sync.Map // name → *runCounter
}

type runCounter struct{ began, refused atomic.Int64 }

// RunCount is what became of one run's requests.
type RunCount struct{ Passed, Refused int64 }

// Open starts counting for a new run, and returns its name.
func (r *Runs) Open() (name string) {
	name = strings.ToLower(rand.Text()[:10])
	r.open.Store(name, new(runCounter))
	return name
}

// RunKey returns the key that a run's tool presents.
func RunKey(localKey, name string) string { return localKey + runMark + name }

// Close ends a run. One that was opened before a restart is not known.
func (r *Runs) Close(name string) (count RunCount, known bool) {
	counter := r.counter(name)
	_, known = r.open.LoadAndDelete(name)
	refused := counter.refused.Load()
	return RunCount{Passed: counter.began.Load() - refused, Refused: refused}, known
}

// counter returns a run's counter, or one that nobody reads.
func (r *Runs) counter(name string) *runCounter {
	if counter, ok := r.open.Load(name); ok {
		return counter.(*runCounter)
	}
	return new(runCounter)
}
