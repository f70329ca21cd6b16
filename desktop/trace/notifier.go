package trace

import "sync"

// Notifier tells watchers that something changed, and never waits for them.
// The zero value works and is safe for concurrent use.
type Notifier struct {
	mu       sync.Mutex
	watchers map[chan struct{}]struct{}
}

// Watch returns a channel that holds a value whenever there has been a change
// since it was last read, and a function that ends the watch and closes it.
func (n *Notifier) Watch() (changed <-chan struct{}, stop func()) {
	watcher := make(chan struct{}, 1)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.watchers == nil {
		n.watchers = map[chan struct{}]struct{}{}
	}
	n.watchers[watcher] = struct{}{}
	return watcher, sync.OnceFunc(func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		delete(n.watchers, watcher)
		close(watcher)
	})
}

// Notify wakes every watcher.
func (n *Notifier) Notify() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for watcher := range n.watchers {
		select {
		case watcher <- struct{}{}:
		default:
		}
	}
}
