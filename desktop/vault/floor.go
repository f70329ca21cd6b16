package vault

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// readFloor returns the highest label number that histories from release 0.1.0
// are known to hold. That release kept one for each such history in a ledger,
// which becomes the one number here.
func readFloor(settingsDir string) (int, error) {
	ledger, path := filepath.Join(settingsDir, "ledger"), filepath.Join(settingsDir, folderName, floorName)
	// The ledger is read first, since another sidecar may be moving it.
	lines, err := os.ReadFile(ledger)
	kept, _ := os.ReadFile(path)
	floor := 0
	for word := range strings.FieldsSeq(string(lines) + " " + string(kept)) {
		if number, err := strconv.ParseInt(word, 10, 30); err == nil && number%1000 == 0 {
			floor = max(floor, int(number))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return floor, nil
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = os.WriteFile(path, []byte(strconv.Itoa(floor)+"\n"), 0o600)
	}
	if err == nil {
		err = os.RemoveAll(ledger)
	}
	return floor, err
}
