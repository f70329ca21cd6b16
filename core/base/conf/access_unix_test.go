//go:build unix

package conf

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestEditByRootLeavesEverythingToTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can edit another account's file")
	}
	const service = 54321
	path := filepath.Join(t.TempDir(), "f")
	err := errors.Join(Write(path, nil), os.Chown(path, service, service),
		Edit(path, func(text []byte) ([]byte, error) { return text, nil }))
	files, _ := os.ReadDir(filepath.Dir(path))
	if err != nil || len(files) != 2 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		if info, err := file.Info(); err != nil || info.Sys().(*syscall.Stat_t).Uid != service {
			t.Errorf("%s is not the owner's: %v", file.Name(), err)
		}
	}
}
