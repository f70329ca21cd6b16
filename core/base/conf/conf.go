// Package conf reads and writes the YAML files that people edit. Reading is
// strict: an unknown key, a value of the wrong kind or an unset ${VAR} is an
// error with file and line, and no error quotes a value, which may be a secret.
// Writing is atomic and private to the user.
package conf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFile bounds a file; it has room for some 50,000 keys.
const MaxFile = 8 << 20

// ErrUnset reports a ${VAR} that the environment lacks.
var ErrUnset = errors.New("not set")

// Error is a fault at one place in a file.
type Error struct {
	File string
	Line int
	Key  string // such as keys[2].rpm; empty for a fault of syntax
	Err  error
}

func (e *Error) Error() string {
	var place string
	if e.File != "" {
		place = fmt.Sprintf("%s:%d: ", e.File, e.Line)
	}
	if e.Key != "" {
		place += e.Key + ": "
	}
	return place + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// At ties err to a key such as "keys[2].rpm", so that Load can name its line.
// Calls nest, and a nil err stays nil.
func At(key string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*Error](err); ok {
		return &Error{Key: join(key, inner.Key), Err: inner.Err}
	}
	return &Error{Key: key, Err: err}
}

// Atf is At with a new error.
func Atf(key, format string, args ...any) error { return At(key, fmt.Errorf(format, args...)) }

func join(parent, key string) string {
	if parent == "" || key == "" || key[0] == '[' {
		return parent + key
	}
	return parent + "." + key
}

// Lookup finds the value of a variable, as os.LookupEnv does.
type Lookup func(name string) (string, bool)

// Load reads the file at path over the defaults that into points to. It replaces ${VAR} in
// values from the environment; $${ stands for a plain ${. If T has a method
// Check() error, Load calls it last. A missing file is an fs.ErrNotExist.
func Load[T any](path string, into T) error {
	text, err := Read(path)
	if err != nil {
		return err
	}
	return Parse(path, text, into, os.LookupEnv)
}

// Read returns the text of a file as UTF-8 with no byte-order mark.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, explainMissing(path, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Text(file), MaxFile+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxFile {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, MaxFile>>20)
	}
	return text, nil
}

// explainMissing keeps a broken link, to the file or to a folder above it, from
// passing for a file that was never written, which would mean the defaults.
func explainMissing(path string, err error) error {
	for ; errors.Is(err, fs.ErrNotExist) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, statErr := os.Stat(path); statErr == nil {
			break
		}
		if target, linkErr := os.Readlink(path); linkErr == nil {
			return fmt.Errorf("%s is a link to %s, which is not there", path, target)
		}
	}
	return err
}

// Text reads past a byte-order mark, and decodes UTF-16 if that is what it marks.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Parse is Load for the text of the file called name.
func Parse[T any](name string, text []byte, into T, lookup Lookup) error {
	return parse(walker{file: name, lookup: lookup}, text, into)
}

// ParsePartly serves a reader that needs only some of a file. A value whose
// variable is unset is empty or keeps its default, and Check is not called.
func ParsePartly[T any](name string, text []byte, into T) error {
	return parse(walker{file: name, lookup: os.LookupEnv, partial: true}, text, into)
}

func parse[T any](walk walker, text []byte, into T) error {
	document, err := parseDocument(walk.file, text)
	if err != nil {
		return err
	}
	root := document.Content[0]
	walk.lines, walk.seen = map[string]int{}, map[visit]bool{}
	if err := walk.value(root, reflect.TypeOf(into), ""); err != nil {
		return err
	}
	if err := root.Decode(into); err != nil {
		return syntaxError(walk.file, text, err)
	}
	if checker, ok := any(into).(interface{ Check() error }); ok && !walk.partial {
		if err := checker.Check(); err != nil {
			return walk.locate(err)
		}
	}
	return nil
}

func parseDocument(name string, text []byte) (*yaml.Node, error) {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, &Error{File: name, Line: i + 1, Err: errors.New("the text is not UTF-8; save the file as UTF-8")}
		}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	only := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode, Line: 1}}}
	for found := false; ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return only, nil
		case err != nil:
			return nil, syntaxError(name, text, err)
		case isNull(document.Content[0]):
		case found:
			return nil, &Error{File: name, Line: document.Line, Err: errors.New("a second document starts here; remove the ---")}
		default:
			only, found = &document, true
		}
	}
}

var (
	yamlLine = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?`)
	// oddSpace is what a web page or an input method leaves in a margin or after a key.
	oddSpace = regexp.MustCompile(`(?m)^ *(?:-|[\w -]+:)?[\x{a0}\x{3000}]`)
)

const oddSpaceCause = "a no-break or full-width space stands where YAML needs a plain one"

func syntaxError(name string, text []byte, err error) error {
	message, line := err.Error(), 1
	if match := yamlLine.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
		line, _ = strconv.Atoi(match[1])
	}
	switch odd := oddSpace.FindIndex(text); {
	case odd != nil:
		line, message = 1+bytes.Count(text[:odd[0]], []byte("\n")), oddSpaceCause
	case strings.Contains(message, "cannot start any token") && bytes.Contains(text, []byte("```")):
		message += "; remove the ``` lines"
	case strings.Contains(message, "escape"):
		message += "; in double quotes write \\\\ for a backslash, or use single quotes"
	case strings.Contains(message, "cannot start any token"):
		message += "; indent with spaces, not tabs, and quote a value that starts with @, % or `"
	case strings.Contains(message, "expected ','"):
		message += "; inside { } or [ ], put ${VAR} in quotes"
	}
	return &Error{File: name, Line: max(line, 1), Err: errors.New("not valid YAML: " + message)}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
