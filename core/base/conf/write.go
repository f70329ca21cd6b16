package conf

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Save writes value as YAML that Load reads back the same.
func Save[T any](path string, value T) error {
	text, err := Marshal(value)
	if err != nil {
		return err
	}
	return Write(path, text)
}

// Marshal returns value as YAML that Parse reads back the same.
func Marshal[T any](value T) ([]byte, error) {
	var root yaml.Node
	if err := root.Encode(value); err != nil {
		return nil, err
	}
	escape(&root)
	return encode(&root)
}

func encode(root *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return text.Bytes(), err
}

// escape keeps values from being read back as variables or as mistakes.
func escape(node *yaml.Node) {
	if startsCurly(node.Value) || hasWideComma(node.Value) {
		node.Style = yaml.DoubleQuotedStyle
	}
	node.Value = strings.ReplaceAll(node.Value, "${", "$${")
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			escape(child)
		}
	}
}

// Write replaces the file at path, or the one that it links to, in one step:
// a reader or a crash finds the old text or the new. A new file gets mode 0600,
// and missing folders 0700; an old one keeps its owner and mode.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, keepAccess(temp, path), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
