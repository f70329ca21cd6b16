package attach

import (
	"context"
	"encoding/base64"
	"errors"
	"hash/maphash"
	"runtime"
	"strings"
	"sync"

	"tunic/core/attach/picture"
	"tunic/core/base/lru"
)

// The budgets of a Reader's caches.
const (
	readingsBudget = 48 << 20
	picturesBudget = 64 << 20
)

// workers bounds the files that are open at once in this process, and with that its memory.
var workers = make(chan struct{}, min(max(runtime.GOMAXPROCS(0), 2), 4))

// Source is a file as a request holds it.
type Source struct {
	Base64 string
	id     digest
	bundle bool
}

// digest names a file in this process only. The seeds are random and secret, so
// a sender cannot make two files share one.
type digest [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf[T comparable](value T) digest {
	return digest{maphash.Comparable(seeds[0], value), maphash.Comparable(seeds[1], value)}
}

// NewSource returns the Source for some base64. Scopes share no cache entries, so
// the time that a file takes tells one tenant nothing of another's files.
func NewSource(scope, encoded string) Source {
	return Source{Base64: encoded, id: digestOf([2]string{scope, encoded})}
}

// ID is the same for two Sources with one scope and content, within this process.
func (s Source) ID() [2]uint64 { return s.id }

// AsBundle returns a Source that is read as Bundle reads.
func (s Source) AsBundle() Source {
	return Source{Base64: s.Base64, id: digestOf(s.id), bundle: true}
}

// Bytes decodes either alphabet, with or without padding and line breaks.
func (s Source) Bytes() ([]byte, error) {
	encoding := base64.RawStdEncoding
	if strings.IndexByte(s.Base64, '-') >= 0 || strings.IndexByte(s.Base64, '_') >= 0 {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.DecodeString(strings.TrimRight(s.Base64, "=\r\n"))
	if err != nil {
		return nil, errors.New("it is not valid base64")
	}
	return data, nil
}

// Encoded is a file that is ready for a request.
type Encoded struct{ MediaType, Base64 string }

// Patch is a label for a range of a Picture's Text.
type Patch = picture.Patch

// Reader reads each file once, and keeps the result in bounded memory. It is
// safe for concurrent use.
type Reader struct {
	files    *lru.Cache[digest, *File]
	pictures *lru.Cache[digest, Encoded]

	mu      sync.Mutex
	reading map[digest]chan struct{} // closed when that file is done
}

// NewReader returns an empty Reader. It starts nothing.
func NewReader() *Reader {
	return &Reader{
		files:    lru.New[digest, *File](readingsBudget),
		pictures: lru.New[digest, Encoded](picturesBudget),
		reading:  map[digest]chan struct{}{},
	}
}

// Clear forgets what was read.
func (r *Reader) Clear() {
	r.files.Clear()
	r.pictures.Clear()
}

// Known returns what Read would, if that takes no work.
func (r *Reader) Known(source Source) (*File, bool) { return r.files.Get(source.id) }

// Read returns what is in a file. It fails only if ctx ends while the file waits
// for its turn. Once begun, a file is read to its end: a tool that gives up on a
// long scan tries again, and then finds it done.
func (r *Reader) Read(ctx context.Context, source Source) (*File, error) {
	for {
		r.mu.Lock()
		file, known := r.Known(source)
		done, busy := r.reading[source.id]
		if !known && !busy {
			r.reading[source.id] = make(chan struct{})
		}
		r.mu.Unlock()
		switch {
		case known:
			return file, nil
		case !busy:
			return r.readNew(ctx, source)
		}
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (r *Reader) readNew(ctx context.Context, source Source) (file *File, err error) {
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		close(r.reading[source.id])
		delete(r.reading, source.id)
	}()
	err = withWorker(ctx, func() error {
		if data, err := source.Bytes(); err != nil {
			file = &File{Format: "binary", Size: len(source.Base64) * 3 / 4, Problem: err}
		} else if source.bundle {
			file = Bundle(context.WithoutCancel(ctx), data)
		} else {
			file = Read(context.WithoutCancel(ctx), data)
		}
		return nil
	})
	if err == nil && !file.NeedsOCR() { // which may be installed by the next turn
		size := len(file.Text)
		if file.reading != nil {
			size = file.reading.Footprint()
		}
		r.files.Put(source.id, file, size)
	}
	return file, err
}

// Cover returns the Picture that was read from source, without its metadata and
// with the patches painted on. The patches are in order.
func (r *Reader) Cover(ctx context.Context, source Source, file *File, patches []Patch) (Encoded, error) {
	id := source.id
	for _, patch := range patches {
		id = digestOf(struct {
			digest
			Patch
		}{id, patch})
	}
	covered, known := r.pictures.Get(id)
	if known {
		return covered, nil
	}
	err := withWorker(ctx, func() (err error) {
		defer survive(&err)
		data, err := source.Bytes()
		if err != nil {
			return err
		}
		if data, covered.MediaType, err = file.reading.Cover(data, file.mediaType, patches); err != nil {
			return err
		}
		covered.Base64 = base64.StdEncoding.EncodeToString(data)
		r.pictures.Put(id, covered, len(covered.Base64))
		return nil
	})
	return covered, err
}

func withWorker(ctx context.Context, work func() error) error {
	select {
	case workers <- struct{}{}:
		defer func() { <-workers }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}
