package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// gather is how long lines wait so that many share one write.
	gather = 10 * time.Millisecond
	// retryAfter is the pause between writes to a disk that refused one.
	retryAfter = 250 * time.Millisecond
	// maxPending bounds the lines that wait for the disk, to some 30,000. Later
	// ones are dropped and counted.
	maxPending = 8 << 20
	// MaxKeep bounds Options.Keep.
	MaxKeep = 1000
)

var errBacklog = errors.New("the disk does not keep up")

// Options say where a Log is and how much of it is kept.
type Options struct {
	Path    string
	MaxSize int64 // of one file, in bytes
	Keep    int   // older files, Path.1 being the newest
	Logger  *slog.Logger
}

// Log is a rotating file of lines. Writing to it never waits for the disk. It
// is safe for concurrent use, but a file takes one Log.
type Log struct {
	options Options
	failure atomic.Pointer[error]
	dropped atomic.Int64

	mu      sync.Mutex
	pending bytes.Buffer
	encoder *json.Encoder
	timer   *time.Timer
	closed  bool
	noted   int64 // the dropped lines that the log itself has told of

	flushing sync.Mutex
	batch    []byte
}

// Open makes sure that the file can be written, and returns its Log.
func Open(options Options) (*Log, error) {
	l := &Log{options: options}
	l.encoder = json.NewEncoder(&l.pending)
	if err := os.MkdirAll(filepath.Dir(options.Path), 0o700); err != nil {
		return nil, err
	}
	file, size, err := l.open()
	if err != nil {
		return nil, err
	}
	// A power cut can leave half a line, which must not swallow the next.
	var last [1]byte
	if n, _ := file.ReadAt(last[:], size-1); n == 1 && last[0] != '\n' {
		_, err = file.WriteString("\n")
	}
	return l, errors.Join(err, file.Close())
}

func writeLine[T requestLine | totalsLine](l *Log, line T) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || l.pending.Len() >= maxPending || l.encoder.Encode(&line) != nil {
		l.dropped.Add(1)
		return
	}
	if l.pending.Len() >= maxPending/2 && l.Err() == nil {
		l.report(errBacklog)
	}
	if l.timer == nil {
		l.timer = time.AfterFunc(gather, l.flush)
	}
}

// Err reports why lines are not reaching the disk, or nil if they are.
func (l *Log) Err() error {
	if err := l.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Dropped is the number of lines lost because too many were waiting.
func (l *Log) Dropped() int64 { return l.dropped.Load() }

// Close writes the lines that are waiting.
func (l *Log) Close() error {
	l.mu.Lock()
	l.closed = true
	if l.timer != nil {
		l.timer.Stop()
	}
	l.mu.Unlock()
	l.flush()
	l.flush() // the first may have added a line on what was lost
	return l.Err()
}

func (l *Log) flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	l.batch = append(l.batch[:0], l.pending.Bytes()...)
	l.mu.Unlock()

	written, err := l.store(l.batch)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.pending.Next(written)
	l.report(err)
	if lost := l.Dropped() - l.noted; lost > 0 && err == nil {
		_ = l.encoder.Encode(lossLine{Version, time.Now().UTC().Format(timeLayout), lost}) // it has no field that could fail
		l.noted += lost
	}
	switch {
	case l.closed || l.pending.Len() == 0:
		l.timer = nil
	case err != nil:
		l.timer.Reset(retryAfter)
	default:
		l.timer.Reset(gather)
	}
}

func (l *Log) report(err error) {
	if err != nil {
		if l.failure.Swap(&err) == nil {
			l.options.Logger.Error("cannot write the audit log", "file", l.options.Path, "cause", err)
		}
	} else if l.failure.Swap(nil) != nil {
		l.options.Logger.Info("the audit log is being written again", "lines_dropped", l.Dropped())
	}
}

// open is called for each batch, so that an operator can move or delete the
// file to free the disk.
func (l *Log) open() (*os.File, int64, error) {
	file, err := os.OpenFile(l.options.Path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// store appends all of the lines or none.
func (l *Log) store(lines []byte) (int, error) {
	if len(lines) == 0 {
		return 0, nil
	}
	if info, err := os.Stat(l.options.Path); err == nil && info.Size() > 0 && info.Size()+int64(len(lines)) > l.options.MaxSize {
		if err := l.rotate(); err != nil {
			return 0, err
		}
	}
	file, size, err := l.open()
	if err != nil {
		return 0, err
	}
	_, err = file.Write(lines)
	if err := errors.Join(err, file.Close()); err != nil {
		_ = os.Truncate(l.options.Path, size) // if this fails too, readers skip the half line
		return 0, err
	}
	return len(lines), nil
}

// rotate moves files only as far as the first free name. Else each retry of a
// rotation that failed halfway would push one more old file off the end.
func (l *Log) rotate() error {
	age := 1
	for ; age < l.options.Keep; age++ {
		if _, err := os.Lstat(aged(l.options.Path, age)); err != nil {
			break
		}
	}
	for ; age > 0; age-- {
		if err := os.Rename(aged(l.options.Path, age-1), aged(l.options.Path, age)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func aged(path string, age int) string {
	if age == 0 {
		return path
	}
	return fmt.Sprintf("%s.%d", path, age)
}
