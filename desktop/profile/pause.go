package profile

import (
	"os"
	"path/filepath"

	"tunic/core/base/conf"
)

// pausePath is an empty file that stands while Tunic is paused.
func (s *Store) pausePath() string { return filepath.Join(s.Dir, "paused") }

// Paused reports whether a sidecar is to start paused.
func (s *Store) Paused() bool {
	_, err := os.Stat(s.pausePath())
	return err == nil
}

// SetPaused changes that. It tells no running sidecar.
func (s *Store) SetPaused(paused bool) error {
	if paused {
		return conf.Write(s.pausePath(), nil)
	}
	return os.RemoveAll(s.pausePath())
}
