package control

import (
	"fmt"
	"os"
	"path/filepath"

	"tunic/core/base/conf"
)

// Pause makes the sidecar refuse new requests, or take them again. It holds across restarts.
func (c *Controller) Pause(paused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paused = paused
	var err error
	if path := c.pausePath(); path != "" && paused {
		err = conf.Write(path, nil)
	} else if path != "" {
		err = os.RemoveAll(path)
	}
	if err != nil {
		c.warning = fmt.Errorf("a restart will undo this change of Pause: %w", err)
	}
	c.configureHandler()
}

// pausePath returns the empty file that stands while Tunic is paused, or "" for
// a sidecar that nobody restarts.
func (c *Controller) pausePath() string {
	if c.options.Store == nil || c.options.OneTool {
		return ""
	}
	return filepath.Join(c.options.Store.Dir, "paused")
}
