// Package vault keeps a sidecar's conversations across restarts, in a file that
// only its owner can read and that is encrypted. Several sidecars share it.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tunic/core/conversation"
)

// The names in the vault's folder. There is a log for each key that has been used.
const (
	folderName    = "vault"
	logSuffix     = ".log"
	damagedSuffix = ".damaged"
	lockName      = "lock"
	forgottenName = "forgotten" // changes each time that the vault is emptied
	floorName     = "floor"
)

// Open returns the conversations kept under a folder of settings. With no key
// they stay in memory, where Forget reaches them too. warn is told when a damaged
// vault is set aside.
func Open(settingsDir string, key []byte, warn func(error)) (*conversation.Store, error) {
	l := &log{dir: filepath.Join(settingsDir, folderName), warn: warn}
	l.forgotten, _ = os.ReadFile(filepath.Join(l.dir, forgottenName))
	floor, err := readFloor(settingsDir)
	if err != nil {
		return nil, err
	}
	options := conversation.StoreOptions{Log: l, Floor: floor}
	if key == nil {
		return conversation.NewStore(options), nil
	}
	derived, err := hkdf.Key(sha256.New, key, nil, "tunic vault 1", 72)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[:32])
	if err != nil {
		return nil, err
	}
	if l.aead, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return nil, err
	}
	options.Key, l.path = derived[32:64], filepath.Join(l.dir, hex.EncodeToString(derived[64:])+logSuffix)
	// A log under a key that is no longer used is never tidied.
	err = remove(l.dir, func(info fs.FileInfo) bool { return time.Since(info.ModTime()) > conversation.Lifetime })
	return conversation.NewStore(options), err
}

// Forget empties the vault, on disk and in every sidecar that is running. It needs no key.
func Forget(settingsDir string) error {
	l := &log{dir: filepath.Join(settingsDir, folderName)}
	unlock, err := l.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := remove(l.dir, func(fs.FileInfo) bool { return true }); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(l.dir, forgottenName), []byte(rand.Text()), 0o600)
}

// Size returns the bytes that the vault takes on disk.
func Size(settingsDir string) (size int64, err error) {
	files, err := logs(filepath.Join(settingsDir, folderName))
	for _, info := range files {
		size += info.Size()
	}
	return size, err
}

// logs returns the files that hold entries, damaged and half-written ones too.
func logs(dir string) (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !slices.Contains([]string{lockName, forgottenName, floorName}, entry.Name()) {
			files = append(files, info)
		}
	}
	return files, err
}

func remove(dir string, goes func(fs.FileInfo) bool) error {
	files, err := logs(dir)
	for _, info := range files {
		if goes(info) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, info.Name())))
		}
	}
	return err
}
