package launch

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tidwall/jsonc"

	"tunic/core/base/conf"
)

// keepCopies is how long an unused copy of a tool's settings stays in the cache.
const keepCopies = 30 * 24 * time.Hour

var errNotObject = errors.New("it is not a JSON object of the shape that the tool reads")

// readSettings returns a tool's JSON file without its comments. A missing file is empty.
func readSettings(file string) ([]byte, error) {
	text, err := conf.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return bytes.TrimSpace(jsonc.ToJSON(text)), err
}

func decodeSettings[T any](file string, into *T) error {
	text, err := readSettings(file)
	if err == nil && len(text) > 0 && json.Unmarshal(text, into) != nil {
		return fmt.Errorf("%s: %w", file, errNotObject)
	}
	return err
}

// override returns object with JSON values set at dotted paths.
func override(object []byte, values map[string]string) (_ []byte, err error) {
	for path, value := range values {
		if object, err = set(object, path, json.RawMessage(value)); err != nil {
			return nil, err
		}
	}
	return object, nil
}

func set(object json.RawMessage, path string, value json.RawMessage) (_ json.RawMessage, err error) {
	members := map[string]json.RawMessage{}
	if len(object) > 0 && (json.Unmarshal(object, &members) != nil || members == nil) {
		return nil, errNotObject
	}
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		if value, err = set(members[name], rest, value); err != nil {
			return nil, err
		}
	}
	members[name] = value
	return json.Marshal(members)
}

// merge returns a value with the changes that two others have made to it. Where
// both changed the same member, second wins. A missing value is nil.
func merge(base, first, second json.RawMessage) json.RawMessage {
	var members [3]map[string]json.RawMessage
	objects := true
	for i, value := range []json.RawMessage{base, first, second} {
		objects = objects && (len(value) == 0 || json.Unmarshal(value, &members[i]) == nil)
	}
	switch {
	case bytes.Equal(base, second):
		return first
	case !objects || members[1] == nil || members[2] == nil:
		return second
	}
	merged := maps.Clone(members[1])
	maps.Copy(merged, members[2])
	for name := range merged {
		if merged[name] = merge(members[0][name], members[1][name], members[2][name]); merged[name] == nil {
			delete(merged, name)
		}
	}
	text, _ := json.Marshal(merged) // of values that have been parsed
	return text
}

// cacheSettings writes a file that is named after its content, so that runs
// side by side do not change each other's.
func cacheSettings(tool string, text []byte) (file string, err error) {
	dir, err := cachePath("settings")
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepCopies {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	sum := sha256.Sum256(text)
	file = filepath.Join(dir, fmt.Sprintf("%s-%x.json", tool, sum[:8]))
	return file, conf.Write(file, text)
}

func cachePath(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "tunic", name), err
}

func systemFolder(linux, macOS, windows string) string {
	switch runtime.GOOS {
	case "darwin":
		return macOS
	case "windows":
		return windows
	}
	return linux
}
