//go:build unix

package conf

import (
	"errors"
	"os"
	"syscall"
)

// keepAccess gives file the owner and mode of the one that it will replace, so
// that an edit by root does not lock out the service's own account.
func keepAccess(file *os.File, replaces string) error {
	if old, err := os.Stat(replaces); err == nil {
		owner := old.Sys().(*syscall.Stat_t)
		return errors.Join(file.Chown(int(owner.Uid), int(owner.Gid)), file.Chmod(old.Mode().Perm()))
	}
	return nil
}
