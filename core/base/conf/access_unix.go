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

// shareOwner gives a lock to the owner of the file that it guards, for the same
// reason. Only root can do that, and only root needs to.
func shareOwner(lock, guarded string) {
	if info, err := os.Stat(guarded); err == nil {
		owner := info.Sys().(*syscall.Stat_t)
		// Not through a link, and not a second name of some other file.
		if own, err := os.Lstat(lock); err == nil && own.Sys().(*syscall.Stat_t).Nlink == 1 {
			_ = os.Lchown(lock, int(owner.Uid), int(owner.Gid))
		}
	}
}
