package redact

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const (
	ledgerHeader = "tunic ledger 1"
	// ledgerLines bounds the file; the oldest lines go first.
	ledgerLines = 4096
)

// Ledger is a file that outlives the label tables. If a history that already
// used labels past 1000 loses its table, numbering from 1001 again would give
// those labels new values. So for such a history the Ledger keeps where to go
// on: a hash of the provider's opaque handle and a number, and nothing else.
type Ledger struct {
	Path string // if empty, nothing is kept

	warnOnce sync.Once
}

func ledgerKey(handle string) string {
	sum := sha256.Sum256([]byte(handle))
	return fmt.Sprintf("%x ", sum[:16])
}

func (l *Ledger) nextBase(handle string) int {
	base := lostBase
	if l.Path == "" {
		return base
	}
	data, err := lockedfile.Read(l.Path)
	if err != nil && !os.IsNotExist(err) {
		l.warn(err)
	}
	key := ledgerKey(handle)
	for line := range strings.Lines(string(data)) {
		if number, found := strings.CutPrefix(line, key); found {
			if n, err := strconv.Atoi(strings.TrimSpace(number)); err == nil {
				base = max(base, n)
			}
		}
	}
	return base
}

func (l *Ledger) record(handle string, t *table) {
	highest := t.base
	for _, number := range t.last {
		highest = max(highest, number)
	}
	base := (highest + lostBase - 1) / lostBase * lostBase
	if l.Path == "" || base <= lostBase {
		return
	}
	line := ledgerKey(handle) + strconv.Itoa(base)
	err := lockedfile.Transform(l.Path, func(data []byte) ([]byte, error) {
		lines := slices.DeleteFunc(strings.Split(string(data), "\n"), func(s string) bool {
			return s == "" || s == ledgerHeader || s == line
		})
		lines = append(lines[max(len(lines)+1-ledgerLines, 0):], line)
		return []byte(ledgerHeader + "\n" + strings.Join(lines, "\n") + "\n"), nil
	})
	if err != nil {
		l.warn(err)
	}
}

func (l *Ledger) warn(err error) {
	l.warnOnce.Do(func() { slog.Warn("cannot use the label ledger", "error", err) })
}
