package passes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"tunic/core/base/conf"
)

const (
	fileHeader = "tunic passes 1\n"
	// The file is written afresh, without what has expired, once it has doubled
	// and passed compactAbove, and else with the first change after compactEvery.
	compactAbove = 1 << 20
	compactEvery = time.Hour
)

// File is the Store of a relay with no Redis: maps in memory, and an append-only
// file of JSON lines. Draws and deposits are synced before they return. Charges
// are not, so a power cut can forgive the last few.
//
// A relay and its successor overlap during a restart. So each change is made
// under a lock on the file, after reading what the other has added.
type File struct {
	path string
	idle time.Duration
	lock *flock.Flock

	// syncing is held for reading during a sync, so that other calls go on.
	syncing sync.RWMutex

	mu          sync.Mutex
	state       state
	log         *os.File // nil if the file must be read afresh
	opened      fs.FileInfo
	size, limit int64
	compacted   time.Time
	closed      bool
}

// OpenFile reads or starts the file at path. The caller must Close it.
func OpenFile(path string, idle time.Duration) (*File, error) {
	f := &File{path: path, idle: idle, lock: flock.New(path + ".lock"), state: newState()}
	if err := f.locked(f.compact); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return f, nil
}

// locked runs do on the file's latest state. The caller holds mu.
func (f *File) locked(do func(now time.Time) error) error {
	if f.closed {
		return fs.ErrClosed
	}
	if err := f.lock.Lock(); err != nil {
		return err
	}
	defer f.lock.Close()
	err := f.catchUp()
	if err != nil {
		f.closeLog()
		return err
	}
	return do(time.Now().UTC())
}

func (f *File) catchUp() error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return f.compact(time.Now())
	} else if err != nil {
		return err
	}
	if f.log == nil || !os.SameFile(info, f.opened) || info.Size() < f.size {
		if err := f.openLog(0); err != nil {
			return err
		}
		f.state = newState()
	} else if info.Size() == f.size {
		return nil
	}
	added := make([]byte, info.Size()-f.size)
	if _, err := f.log.ReadAt(added, f.size); err != nil {
		return err
	}
	whole, err := f.state.load(added, f.size == 0)
	if f.size += int64(whole); err == nil && whole < len(added) {
		return os.Truncate(f.path, f.size) // half a line, which was never answered
	}
	return err
}

// load applies the whole lines of text, and returns their length.
func (s state) load(text []byte, atStart bool) (whole int, err error) {
	if atStart {
		if whole = len(fileHeader); !bytes.HasPrefix(text, []byte(fileHeader)) {
			return 0, errors.New("this is not a file of spent passes, or a newer Tunic wrote it")
		}
	}
	for line := range bytes.Lines(text[whole:]) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break
		}
		var r record
		if json.Unmarshal(line, &r) != nil {
			number := bytes.Count(text[:whole], []byte("\n")) + 1
			return whole, fmt.Errorf("line %d is damaged; deleting it lets the passes on it be spent again", number)
		}
		s.apply(r)
		whole += len(line)
	}
	return whole, nil
}

func appendRecord(b []byte, r record) []byte {
	line, _ := json.Marshal(r) // of hashes, numbers and near dates
	return append(append(b, line...), '\n')
}

func (f *File) compact(now time.Time) error {
	f.state.expire(now)
	text := []byte(fileHeader)
	for _, r := range f.state.records() {
		text = appendRecord(text, r)
	}
	f.closeLog()
	if err := conf.Write(f.path, text); err != nil {
		return err
	}
	conf.SyncFolder(filepath.Dir(f.path))
	f.limit, f.compacted = max(2*int64(len(text)), compactAbove), now
	return f.openLog(int64(len(text)))
}

// openLog opens the file, of which size bytes are in the state already.
func (f *File) openLog(size int64) (err error) {
	f.closeLog()
	f.size = size
	if f.log, err = os.OpenFile(f.path, os.O_RDWR|os.O_APPEND, 0); err == nil {
		f.opened, err = f.log.Stat()
	}
	return err
}

func (f *File) closeLog() {
	f.syncing.Lock()
	defer f.syncing.Unlock()
	if f.log != nil {
		f.log.Close()
		f.log = nil
	}
}

// change writes and applies the record that decide returns.
func (f *File) change(durable bool, decide func(now time.Time) (record, error)) error {
	f.mu.Lock()
	err := f.locked(func(now time.Time) error { return f.write(now, decide) })
	if err != nil || !durable {
		f.mu.Unlock()
		return err
	}
	f.syncing.RLock()
	f.mu.Unlock()
	err = f.log.Sync()
	f.syncing.RUnlock()
	if err != nil {
		// A second sync could succeed without the data, so start a new file.
		f.mu.Lock()
		defer f.mu.Unlock()
		f.limit = 0
	}
	return err
}

func (f *File) write(now time.Time, decide func(now time.Time) (record, error)) error {
	r, err := decide(now)
	if err != nil {
		return err
	}
	if f.size > f.limit || now.Sub(f.compacted) > compactEvery {
		if err := f.compact(now); err != nil {
			return err
		}
	}
	n, err := f.log.Write(appendRecord(nil, r))
	if err != nil {
		f.closeLog()
		return err
	}
	f.size += int64(n)
	f.state.apply(r)
	return nil
}

// Draw implements Store.
func (f *File) Draw(_ context.Context, epoch Epoch, tenant, batch ID, limit int) error {
	return f.change(true, func(now time.Time) (record, error) {
		switch drawn := f.state.epoch(epoch.Key, now).batches[tenant]; {
		case slices.Contains(drawn, batch):
			return record{}, nil
		case len(drawn) >= limit:
			return record{}, ErrAllowance
		}
		return record{Epoch: epoch, Tenant: tenant, Batches: []ID{batch}}, nil
	})
}

// Crowd implements Store.
func (f *File) Crowd(_ context.Context, key ID) (crowd int, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	err = f.locked(func(now time.Time) error {
		crowd = len(f.state.epoch(key, now).batches)
		return nil
	})
	return crowd, err
}

// Deposit implements Store.
func (f *File) Deposit(_ context.Context, epoch Epoch, tab ID, nonces []ID, value int) (balance int, err error) {
	err = f.change(true, func(now time.Time) (record, error) {
		r, spent := record{Epoch: epoch, Tab: tab}, f.state.epoch(epoch.Key, now).spent
		for _, nonce := range nonces {
			owner, isSpent := spent[nonce]
			if isSpent && owner != tab {
				return r, ErrSpent
			}
			if !isSpent && !slices.Contains(r.Spent, nonce) {
				r.Spent = append(r.Spent, nonce)
			}
		}
		old, open := f.state.tab(tab, now)
		if !open && len(r.Spent) == 0 {
			return r, ErrNoTab
		}
		balance = old.Balance + len(r.Spent)*value
		r.State = tabState{balance, now.Add(f.idle)}
		return r, nil
	})
	return balance, err
}

// Hold implements Store.
func (f *File) Hold(_ context.Context, tab ID, tokens int) error { return f.take(tab, tokens, false) }

// Charge implements Store.
func (f *File) Charge(_ context.Context, tab ID, tokens int) error { return f.take(tab, tokens, true) }

func (f *File) take(tab ID, tokens int, intoDebt bool) error {
	return f.change(false, func(now time.Time) (record, error) {
		old, open := f.state.tab(tab, now)
		switch {
		case !open:
			return record{}, ErrNoTab
		case old.Balance < tokens && !intoDebt:
			return record{}, ErrShort
		}
		return record{Tab: tab, State: tabState{old.Balance - tokens, now.Add(f.idle)}}, nil
	})
}

// Close lets go of the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	f.closeLog()
	return nil
}
