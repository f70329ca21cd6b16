package control

import "fmt"

// Pause makes the sidecar refuse new requests, or take them again. It holds across restarts.
func (c *Controller) Pause(paused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paused = paused
	if store := c.options.Store; store != nil {
		if err := store.SetPaused(paused); err != nil {
			c.warning = fmt.Errorf("a restart will undo this change of Pause: %w", err)
		}
	}
	c.configureHandler()
}
