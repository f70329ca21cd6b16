package admit

import (
	"strings"
	"time"
)

// DropIdle frees the accounts whose names start with prefix and that have not
// been used for so long. It is for callers that come and go without end. Redis
// drops its own.
func (g *Gate) DropIdle(prefix string, idle time.Duration) {
	m, ok := g.Store.(*Memory)
	if !ok {
		return
	}
	for name, stored := range m.accounts.Range {
		if a := stored.(*account); strings.HasPrefix(name.(string), prefix) {
			a.Lock()
			if a.running == 0 && time.Since(a.updated) > idle {
				m.accounts.Delete(name)
			}
			a.Unlock()
		}
	}
}
