package wallet

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"tunic/core/base/conf"
	"tunic/core/oblivious/pass"
)

const (
	headerPrefix = "tunic wallet "
	header       = headerPrefix + "1\n"
	contentsFile = "contents"
	cardFile     = "card"
	// abandonedAfter is well past the day on which a wallet's last pass expires.
	abandonedAfter = 30 * 24 * time.Hour
)

// Wallet is a folder with a small file of contents, and a file for each batch.
// It is safe for concurrent use.
type Wallet struct {
	dir         string
	fingerprint pass.Fingerprint
	cipher      cipher.AEAD
	mu          sync.Mutex
}

// Open returns the wallet, under root, of one card. Another key
// gives another wallet, and leaves this one as it is. Nothing is written yet.
func Open(root string, key []byte, card pass.Fingerprint) (*Wallet, error) {
	derived, err := hkdf.Key(sha256.New, key, card[:], "tunic wallet", 32+8)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[:32])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Wallet{dir: filepath.Join(root, hex.EncodeToString(derived[32:])), fingerprint: card, cipher: aead}, err
}

// RemoveAbandoned deletes the wallets beside this one that hold only expired passes.
func (w *Wallet) RemoveAbandoned() {
	others, _ := os.ReadDir(filepath.Dir(w.dir))
	for _, other := range others {
		dir := filepath.Join(filepath.Dir(w.dir), other.Name())
		if info, err := os.Stat(filepath.Join(dir, contentsFile)); err == nil && dir != w.dir && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(dir)
		}
	}
}

func (w *Wallet) path(name string) string { return filepath.Join(w.dir, name) }

func (w *Wallet) newLock(name string) (*flock.Flock, error) {
	return flock.New(w.path(name)), os.MkdirAll(w.dir, 0o700)
}

func (w *Wallet) locked(do func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	lock, err := w.newLock("lock")
	if err == nil {
		err = lock.Lock()
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	return do()
}

// ErrBusy reports that another sidecar is drawing into the wallet.
var ErrBusy = errors.New("another sidecar is drawing passes")

// LockDrawing makes the caller the only one that draws, or returns ErrBusy.
func (w *Wallet) LockDrawing() (unlock func(), err error) {
	lock, err := w.newLock("drawing.lock")
	if err != nil {
		return nil, err
	}
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrBusy
	}
	return func() { lock.Close() }, nil
}

// read takes a missing or damaged file for an empty one: that costs passes and nothing else.
func (w *Wallet) read(name string) ([]byte, error) {
	stored, err := os.ReadFile(w.path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sealed, ok := bytes.CutPrefix(stored, []byte(header))
	if !ok && bytes.HasPrefix(stored, []byte(headerPrefix)) {
		return nil, fmt.Errorf("a newer Tunic wrote the wallet in %s", w.dir)
	}
	plain, _ := w.cipher.Open(nil, nil, sealed, []byte(name))
	return plain, nil
}

func (w *Wallet) write(name string, plain []byte) error {
	return conf.Write(w.path(name), w.cipher.Seal([]byte(header), nil, plain, []byte(name)))
}

func (w *Wallet) readContents() (contents Contents, err error) {
	plain, err := w.read(contentsFile)
	if len(plain) > 0 {
		err = json.Unmarshal(plain, &contents)
	}
	return contents, err
}

func (w *Wallet) writeContents(contents Contents) error {
	plain, err := json.Marshal(contents)
	if err != nil {
		return err
	}
	defer conf.SyncFolder(w.dir)
	return w.write(contentsFile, plain)
}
