// Package wake tells watchers that something changed, without ever making the
// one who changed it wait for them.
package wake

import "sync"

// Group is a set of watchers. The zero value works and is safe for concurrent use.
type Group struct {
	mu       sync.Mutex
	watchers map[chan struct{}]struct{}
}

// Watch returns a channel that holds a value whenever there has been a change
// since it was last read, and a function that ends the watch and closes it.
func (g *Group) Watch() (changed <-chan struct{}, stop func()) {
	watcher := make(chan struct{}, 1)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.watchers == nil {
		g.watchers = map[chan struct{}]struct{}{}
	}
	g.watchers[watcher] = struct{}{}
	return watcher, sync.OnceFunc(func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.watchers, watcher)
		close(watcher)
	})
}

// Notify wakes every watcher.
func (g *Group) Notify() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for watcher := range g.watchers {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}
