// Package tally keeps a log of requests on disk, one file a day, from which it
// sums today's totals. A line has counts and fixed words, and no content.
package tally

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"tunic/core/base/audit"
	"tunic/core/guard"
	"tunic/desktop/trace"
)

const (
	version = 1
	// KeepDays is how long a day's file is kept.
	KeepDays = 30
)

// Totals sums a day's requests. A value counts once in each request that held it.
type Totals struct {
	Requests, Refused, Failed int
	Hidden, Passed, Blocked   guard.Counts
	Checks                    audit.Checks
}

type line struct {
	Version int          `json:"v"`
	Time    time.Time    `json:"time"`
	Mode    trace.Mode   `json:"mode,omitempty"`
	State   trace.State  `json:"state"`
	Status  int          `json:"status"`
	Hidden  guard.Counts `json:"hidden,omitempty"`
	Passed  guard.Counts `json:"passed,omitempty"`
	Blocked guard.Counts `json:"blocked,omitempty"`
	audit.Checks
}

// Log is the files in one folder, which several processes may add to. It is
// safe for concurrent use.
type Log struct {
	dir string

	writing sync.Mutex
	file    *os.File
	failure error

	reading sync.Mutex
	summed  string // the file that totals sums, up to offset
	offset  int64
	totals  Totals
}

// Open returns the log in dir, which is made when first written to.
func Open(dir string) *Log { return &Log{dir: dir} }

func (l *Log) path(day time.Time) string {
	return filepath.Join(l.dir, day.Format(time.DateOnly)+".jsonl")
}

// Add notes a finished request. A failure must not fail the request, so it is
// kept for Today to report.
func (l *Log) Add(s trace.Summary) {
	now := time.Now()
	data, err := json.Marshal(line{version, now.Truncate(time.Second), s.Mode, s.State, s.Status, s.Hidden, s.Passed, s.Blocked, s.Checks})
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.failure != nil {
		data = append([]byte{'\n'}, data...) // a full disk can leave half a line
	}
	if err == nil {
		err = l.openFor(now)
	}
	if err == nil {
		_, err = l.file.Write(append(data, '\n'))
	}
	l.failure = err
}

func (l *Log) openFor(now time.Time) (err error) {
	path := l.path(now)
	if l.file != nil && l.file.Name() == path {
		return nil
	}
	l.file.Close()
	l.file = nil
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		day, err := time.Parse(time.DateOnly, strings.TrimSuffix(entry.Name(), ".jsonl"))
		if err == nil && day.Before(now.AddDate(0, 0, -KeepDays)) {
			os.Remove(filepath.Join(l.dir, entry.Name()))
		}
	}
	l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	return err
}

// Today returns the totals since local midnight. It reads only what was added
// since the last call. With an error, the totals are those that could be had.
func (l *Log) Today() (Totals, error) {
	l.reading.Lock()
	defer l.reading.Unlock()
	if path := l.path(time.Now()); path != l.summed {
		l.summed, l.offset = path, 0
		l.totals = Totals{Hidden: guard.Counts{}, Passed: guard.Counts{}, Blocked: guard.Counts{}}
	}
	err := l.readOn()
	totals := l.totals
	totals.Hidden, totals.Passed, totals.Blocked = maps.Clone(totals.Hidden), maps.Clone(totals.Passed), maps.Clone(totals.Blocked)
	l.writing.Lock()
	defer l.writing.Unlock()
	return totals, errors.Join(err, l.failure)
}

func (l *Log) readOn() error {
	file, err := os.Open(l.summed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(l.offset, io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(file); ; {
		data, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		l.offset += int64(len(data))
		var entry line
		if json.Unmarshal(data, &entry) == nil && entry.Version == version {
			l.totals.add(entry)
		}
	}
}

func (t *Totals) add(entry line) {
	t.Requests++
	switch entry.State {
	case trace.Refused:
		t.Refused++
		entry.Hidden, entry.Passed = nil, nil // nothing was sent
	case trace.Failed:
		t.Failed++
	}
	sum(t.Hidden, entry.Hidden)
	sum(t.Passed, entry.Passed)
	sum(t.Blocked, entry.Blocked)
	t.Checks.Add(entry.Checks)
}

func sum(total, counts guard.Counts) {
	for category, count := range counts {
		total[category] += count
	}
}

// Close closes the file being written.
func (l *Log) Close() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.file.Close()
	l.file = nil
}
