package conversation

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"tunic/core/detect"
	"tunic/core/redact"
	"tunic/test/testenv"
)

// flakyLog keeps its entries in memory, and fails every third append.
type flakyLog struct {
	mu      sync.Mutex
	entries [][]byte
	given   int // to Follow
	appends int
}

func (l *flakyLog) Persists() bool                        { return true }
func (l *flakyLog) Lock() (func(), error)                 { return func() {}, nil }
func (l *flakyLog) Rewrite(func(entry []byte) bool) error { return errors.ErrUnsupported }

func (l *flakyLog) Follow() ([][]byte, News, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fresh := l.entries[l.given:]
	l.given = len(l.entries)
	return fresh, Grown, nil
}

func (l *flakyLog) Append(entries [][]byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.appends++; l.appends%3 == 0 {
		return errors.New("the disk is full")
	}
	l.entries = append(l.entries, entries...)
	l.given = len(l.entries)
	return nil
}

// afterAKill returns what another process would find now.
func (l *flakyLog) afterAKill() *flakyLog {
	l.mu.Lock()
	defer l.mu.Unlock()
	return &flakyLog{entries: slices.Clone(l.entries)}
}

func editorOn(log Log, detector *detect.Detector) *Editor {
	return NewEditor(Options{Store: NewStore(StoreOptions{Key: []byte("key"), Log: log}), Redactor: redact.New(redact.Options{
		Detectors: redact.Detectors{Hide: detector}, Categories: detect.Builtin(), Hidden: detect.Builtin(), Restore: true,
	})})
}

func requestOf(after, text string) *Request {
	read := func() Contents { return Contents{Texts: []Text{{End: len(text)}}} }
	return &Request{Stored: after, Turns: []Turn{{Speaker: Prompt, Raw: text, Read: read}}}
}

func TestAnswersThatShareAWriteAreEachInTheLogOrFail(t *testing.T) {
	detector, err := detect.New(detect.Options{})
	testenv.Must(t, err)
	log := new(flakyLog)
	editor := editorOn(log, detector)
	var group sync.WaitGroup
	var kept atomic.Int64
	for i := range 60 {
		group.Go(func() {
			address, id := fmt.Sprintf("user%d@corp.example.com", i), fmt.Sprint("answer-", i)
			exchange, _, err := editor.Edit(requestOf("", "first@corp.example.com "+address))
			if err == nil {
				exchange.RecordHandle(id)
				err = exchange.Flush(true)
			}
			if errors.Is(err, ErrStore) {
				return
			}
			kept.Add(1)
			_, results, err := editorOn(log.afterAKill(), detector).Edit(requestOf(id, address))
			if err != nil || redact.Apply(address, results[0].Changes) != "[EMAIL_2]" {
				t.Errorf("answer %d was released before it was kept: %v, %v", i, results, err)
			}
		})
	}
	group.Wait()
	if kept.Load() == 0 {
		t.Fatal("no answer was kept")
	}
	seen := map[string]bool{}
	for _, entry := range log.entries {
		if seen[string(entry)] {
			t.Fatal("an entry was written twice")
		}
		seen[string(entry)] = true
	}
}
