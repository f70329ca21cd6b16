package conf

import "os"

// SyncFolder makes the files that Write has replaced in dir outlast a power
// cut. Where folders cannot be synced, as on Windows, it does nothing.
func SyncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
