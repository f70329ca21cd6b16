package httpx

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// ReadStall and MinRead cut off a slow sender: while a handler waits for the
	// body, each ReadStall must bring MinRead bytes. The Read then times out.
	ReadStall = 30 * time.Second
	MinRead   = 16 << 10
	// WriteStall cuts off a peer that takes longer to accept one piece of an answer.
	WriteStall = 60 * time.Second

	// writePiece is small enough for a reader of a few KiB a second.
	writePiece = 64 << 10
	checkEvery = 5 * time.Second
	// linger is how long a refused body is read and dropped. Many clients look
	// for an answer only once they have sent everything, and would else see a
	// broken connection in place of the refusal.
	linger = time.Second
)

type watched struct{ next http.Handler }

func (h watched) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The handler gets a copy, because net/http looks at the original's Body.
	x := &watchedWriter{ResponseWriter: w, control: *http.NewResponseController(w), request: *r, writeStall: WriteStall}
	x.body.ReadCloser, x.body.http1 = r.Body, r.ProtoMajor == 1
	if r.ContentLength != 0 {
		x.request.Body = &x.body
	}
	x.mu.Lock()
	x.timer = time.AfterFunc(checkEvery, x.check)
	x.mu.Unlock()
	defer x.stop()
	h.next.ServeHTTP(x, &x.request)
	if !x.stop() {
		return
	}
	// What the handler left in the buffer is written after it returns.
	_ = x.control.SetWriteDeadline(time.Now().Add(WriteStall))
	if x.body.http1 && r.ContentLength != 0 && !x.body.ended.Load() {
		_ = x.control.SetReadDeadline(time.Now().Add(linger))
		if r.Header.Get("Expect") == "" {
			_, _ = io.Copy(io.Discard, r.Body)
		}
	}
}

// watchedWriter counts reads and writes, and a timer looks at the counts. Moving a
// deadline for each would cost a message to the connection's goroutine in HTTP/2.
type watchedWriter struct {
	http.ResponseWriter
	control http.ResponseController
	request http.Request
	body    countedBody
	writes  atomic.Int64 // odd during a write

	mu                    sync.Mutex
	timer                 *time.Timer // nil once stopped
	readMark, writeMark   int64
	readStuck, writeStuck time.Duration
	writeStall            time.Duration
}

// AllowWriteStall sets a limit other than WriteStall for the answer that w writes.
func AllowWriteStall(w http.ResponseWriter, limit time.Duration) {
	switch w := w.(type) {
	case *watchedWriter:
		w.mu.Lock()
		defer w.mu.Unlock()
		w.writeStall = limit
	case interface{ Unwrap() http.ResponseWriter }:
		AllowWriteStall(w.Unwrap(), limit)
	}
}

func (x *watchedWriter) check() {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.timer == nil {
		return
	}
	if read := x.body.bytes.Load(); read-x.readMark >= MinRead {
		x.readMark, x.readStuck = read, 0
	} else if x.body.waiting.Load() {
		x.readStuck += checkEvery
	}
	if writes := x.writes.Load(); writes != x.writeMark || writes%2 == 0 {
		x.writeMark, x.writeStuck = writes, 0
	} else {
		x.writeStuck += checkEvery
	}
	past := time.Unix(1, 0)
	if x.readStuck >= ReadStall && !x.body.ended.Load() {
		_ = x.control.SetReadDeadline(past)
	}
	if x.writeStuck >= x.writeStall {
		_ = x.control.SetWriteDeadline(past)
	}
	x.timer.Reset(checkEvery)
}

// stop ends the watch, and reports whether it was running.
func (x *watchedWriter) stop() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.timer == nil {
		return false
	}
	x.timer.Stop()
	x.timer = nil
	return true
}

func (x *watchedWriter) Write(p []byte) (written int, err error) {
	for {
		x.writes.Add(1)
		n, err := x.ResponseWriter.Write(p[written:min(written+writePiece, len(p))])
		x.writes.Add(1)
		if written += n; err != nil || written == len(p) {
			return written, err
		}
	}
}

func (x *watchedWriter) FlushError() error {
	x.writes.Add(1)
	defer x.writes.Add(1)
	return x.control.Flush()
}

func (x *watchedWriter) Flush() { _ = x.FlushError() }

func (x *watchedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	x.stop()
	return x.control.Hijack()
}

func (x *watchedWriter) Unwrap() http.ResponseWriter { return x.ResponseWriter }

type countedBody struct {
	io.ReadCloser
	http1          bool
	bytes          atomic.Int64
	waiting, ended atomic.Bool
}

func (b *countedBody) Read(p []byte) (int, error) {
	b.waiting.Store(true)
	n, err := b.ReadCloser.Read(p)
	b.waiting.Store(false)
	b.bytes.Add(int64(n))
	if err != nil {
		b.ended.Store(true)
	}
	return n, err
}

// Close leaves an HTTP/1 body to the server, because closing one reads on in
// it with no deadline.
func (b *countedBody) Close() error {
	if b.http1 {
		return nil
	}
	return b.ReadCloser.Close()
}
