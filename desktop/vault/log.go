package vault

import (
	"bytes"
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tunic/core/conversation"
)

const (
	// lockTimeout is far longer than any writer holds the lock, unless it is stopped.
	lockTimeout = 20 * time.Second
	lockRetry   = 200 * time.Microsecond
)

// log is a conversation.Log in a file that is only appended to, or replaced whole.
// Readers take no lock, writers hold one for a single write, and nobody waits for a sync.
type log struct {
	dir, path string
	aead      cipher.AEAD // nil keeps nothing
	warn      func(error)

	forgotten []byte
	header    []byte      // of the file as it was last read; nil if there was none
	offset    int64       // after the last whole frame
	torn      bool        // something follows that
	seen      fs.FileInfo // the file as it was at that offset
	locked    bool
}

func (l *log) Persists() bool { return l.aead != nil }

func (l *log) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(l.dir, lockName))
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another sidecar holds its lock; if that one is suspended, resume or end it")
	} else if err != nil {
		return nil, err
	}
	l.locked = true
	return func() {
		l.locked = false
		_ = lock.Unlock()
	}, nil
}

func (l *log) Follow() ([][]byte, conversation.News, error) {
	// Nearly always nobody else has written or emptied the vault, which one call shows.
	if now, err := os.Stat(l.path); err == nil && l.header != nil && !l.torn && unchanged(l.seen, now) {
		return nil, conversation.Grown, nil
	}
	forgotten, _ := os.ReadFile(filepath.Join(l.dir, forgottenName))
	emptied := !bytes.Equal(forgotten, l.forgotten)
	if emptied {
		l.header = nil
	}
	entries, news, err := l.read()
	if errors.Is(err, errDamaged) {
		entries, news, err = l.setAside()
	}
	if err == nil && emptied {
		l.forgotten, news = forgotten, conversation.Forgotten
	}
	return entries, news, err
}

// read returns the entries after those that it last did.
func (l *log) read() (entries [][]byte, news conversation.News, err error) {
	if !l.Persists() {
		return nil, news, nil
	}
	file, err := os.Open(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		if l.header != nil {
			news = conversation.Rewritten
		}
		l.header = nil
		return nil, news, nil
	} else if err != nil {
		return nil, news, err
	}
	defer file.Close()
	header := make([]byte, headerLength)
	n, err := file.ReadAt(header, 0)
	if err != nil && err != io.EOF { //nolint:errorlint // ReadAt does not wrap it
		return nil, news, err
	}
	if err := checkHeader(header[:n]); err != nil {
		return nil, news, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, news, err
	}
	size, offset := info.Size(), l.offset
	if !bytes.Equal(header, l.header) || size < offset {
		offset, news = int64(headerLength), conversation.Rewritten
	}
	data := make([]byte, max(size-offset, 0))
	if n, err = file.ReadAt(data, offset); err != nil && err != io.EOF { //nolint:errorlint // as above
		return nil, news, err
	}
	entries, length, err := l.open(header, offset, data[:n])
	if err == nil {
		l.header, l.offset, l.torn, l.seen = header, offset+int64(length), length < n, info
	}
	return entries, news, err
}

func unchanged(before, now fs.FileInfo) bool {
	return before != nil && os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

// setAside moves a damaged file out of the way. Only under the lock is it sure
// that no writer is mending its end.
func (l *log) setAside() ([][]byte, conversation.News, error) {
	if !l.locked {
		unlock, err := l.Lock()
		if err != nil {
			return nil, 0, err
		}
		defer unlock()
		if entries, news, err := l.read(); !errors.Is(err, errDamaged) {
			return entries, news, err
		}
	}
	if err := os.Rename(l.path, l.path+damagedSuffix); err != nil {
		return nil, 0, err
	}
	l.header = nil
	l.warn(fmt.Errorf("the vault was damaged, and is set aside as %s; conversations from before now have only the detectors to protect them", l.path+damagedSuffix))
	return nil, conversation.Rewritten, nil
}

func (l *log) Append(entries [][]byte) error {
	if l.header == nil {
		return l.replace(entries)
	}
	file, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if l.torn {
		if err := file.Truncate(l.offset); err != nil {
			return err
		}
	}
	frames := l.seal(nil, l.header, l.offset, entries)
	if _, err := file.WriteAt(frames, l.offset); err != nil {
		return errors.Join(err, file.Truncate(l.offset))
	}
	l.offset, l.torn = l.offset+int64(len(frames)), false
	l.seen, _ = file.Stat()
	return nil
}

func (l *log) Rewrite(keep func(entry []byte) bool) error {
	fresh := *l
	fresh.header = nil
	entries, _, err := fresh.read()
	if err != nil {
		return err
	}
	return l.replace(slices.DeleteFunc(entries, func(entry []byte) bool { return !keep(entry) }))
}

// replace puts a new file in the old one's place, in one step.
func (l *log) replace(entries [][]byte) error {
	header := newHeader()
	data := l.seal(bytes.Clone(header), header, 0, entries)
	if err := os.WriteFile(l.path+".new", data, 0o600); err != nil {
		return err
	}
	if err := os.Rename(l.path+".new", l.path); err != nil {
		return err
	}
	l.header, l.offset, l.torn, l.seen = header, int64(len(data)), false, nil
	return nil
}
