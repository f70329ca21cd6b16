package pdf

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// MaxMemory bounds PDFium's memory for one file.
	MaxMemory = 512 << 20
	// idleTime is how long PDFium stays loaded after the last file.
	idleTime = 2 * time.Minute
)

// engine is PDFium, compiled from WebAssembly on first use and let go when idle.
type engine struct {
	mu    sync.Mutex
	pool  pdfium.Pool
	cache wazero.CompilationCache
	users int
	idle  *time.Timer
}

var shared engine

// instance returns a PDFium of its own for one file, so nothing of one file is
// in memory with another. The caller kills it and then calls release.
func (e *engine) instance(ctx context.Context) (pdfium.Pdfium, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool == nil {
		if err := e.load(); err != nil {
			return nil, err
		}
	}
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err == nil {
		e.users++
	}
	return instance, err
}

func (e *engine) release() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.users--
	if e.idle == nil {
		e.idle = time.AfterFunc(idleTime, e.unload)
	} else {
		e.idle.Reset(idleTime)
	}
}

func (e *engine) load() (err error) {
	// The compiled code is kept on disk, which saves seconds at the next start.
	if home, homeErr := os.UserCacheDir(); homeErr == nil {
		folder := filepath.Join(home, "tunic", "pdfium")
		if cache, cacheErr := wazero.NewCompilationCacheWithDir(folder); cacheErr == nil {
			if e.pool, err = newPool(cache); err == nil {
				e.cache = cache
				return nil
			}
			// A full disk or a damaged entry must not stop PDFs from being read.
			_ = cache.Close(context.Background())
			_ = os.RemoveAll(folder)
		}
	}
	e.pool, err = newPool(nil)
	return err
}

func newPool(cache wazero.CompilationCache) (pdfium.Pool, error) {
	const wasmPage = 64 << 10
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(MaxMemory / wasmPage).
		WithCloseOnContextDone(true). // else nothing could stop a file that never ends
		WithDebugInfoEnabled(false)
	if cache != nil {
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4)),
		MaxTotal:      -1,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // empty: the default is the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

func (e *engine) unload() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.users > 0 || e.pool == nil {
		return
	}
	_ = e.pool.Close()
	if e.cache != nil {
		_ = e.cache.Close(context.Background())
	}
	e.pool, e.cache = nil, nil
	debug.FreeOSMemory()
}
