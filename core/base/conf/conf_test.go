package conf

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

type entry struct {
	Name string `yaml:"name"`
	RPM  int    `yaml:"rpm,omitempty"`
}

type settings struct {
	Key   string            `yaml:"key"`
	On    bool              `yaml:"on"`
	Wait  time.Duration     `yaml:"wait"`
	Items []entry           `yaml:"items"`
	Terms []string          `yaml:"terms,omitempty"`
	Map   map[string]string `yaml:"map,omitempty"`
}

func (s *settings) Check() error {
	if i := slices.IndexFunc(s.Items, func(e entry) bool { return e.RPM < 0 }); i >= 0 {
		return At("items", At("["+strconv.Itoa(i)+"]", Atf("rpm", "negative")))
	}
	return nil
}

func environment(name string) (string, bool) {
	value, ok := map[string]string{"N": "60", "ODD": "a: ${N} # \"b\n", "NULL": "null"}[name]
	return value, ok
}

func TestErrorsNameFileLineAndCauseButNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"on: true\nKey: sk-secret":                  `f:2: unknown key "Key"; the keys here are items, key,`,
		"items:\n- {name:sk-secret}":                `f:2: items[0]: "name" must be followed by a colon and a space`,
		"\nkey: ${UNSET}":                           "f:2: key: the variable UNSET is not set",
		"key: ${sk-secret":                          "f:1: key: a variable is written ${NAME}",
		"key: a\nkey: sk-secret":                    "f:2: key: already set on line 1",
		"items:\n- name: a\n  rpm: sk-secret":       "f:3: items[0].rpm: expected a whole number",
		"items: [{rpm: 1.5}]":                       "f:1: items[0].rpm: expected a whole number",
		"items: [{rpm: 010}]":                       "f:1: items[0].rpm: expected a whole number",
		"items: [{rpm: 99999999999999999999}]":      "f:1: items[0].rpm: expected a whole number",
		"items:\n- name: a\n- name: b\n  rpm: -1":   "f:4: items[1].rpm: negative",
		"on: true\nkey:\u00a0a\nwait: 1s":           "f:2: not valid YAML: a no-break",
		"map:\n\u3000a: b":                          "f:2: a no-break or full-width space",
		"```yaml\non: true\n```":                    "remove the ``` lines",
		"wait: 30":                                  "f:1: wait: expected a duration",
		"on: sk-secret":                             "f:1: on: expected true or false",
		"terms: sk-secret":                          "f:1: terms: expected a list",
		"terms: [a, null]":                          "f:1: terms[1]: the item is empty",
		"key: [sk-secret]":                          "f:1: key: expected a single value",
		"key: a\n---\nkey: b":                       "f:2: a second document",
		"on: true\nkey: caf\xe9":                    "f:2: the text is not UTF-8",
		"map:\n\ta: b":                              "indent with spaces",
		"key: \"\\s\"":                              "use single quotes",
		"map: {a: ${N}}":                            "put ${VAR} in quotes",
		"items:\n- <<: {nmae: sk-secret}\n  rpm: 1": `f:2: items[0]: unknown key "nmae"`,
	} {
		err := Parse("f", []byte(text), new(settings), environment)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestVariablesAreValuesNeverYAML(t *testing.T) {
	var got settings
	text := "key: &k ${ODD}\nitems: [{name: *k, rpm: '${N}'}]\nterms: ['$${N}', 'a$', '${NULL}'] # ${UNSET}"
	err := Parse("f", []byte(text), &got, environment)
	odd, _ := environment("ODD")
	if want := (settings{Key: odd, Items: []entry{{odd, 60}}, Terms: []string{"${N}", "a$", "null"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "# 注释\nkey: ключ\nitems:\n  - {name: 算法, rpm: 5}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := settings{Key: "ключ", On: true, Items: []entry{{"算法", 5}}}
	for _, text := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16, "---\n" + clean + "---\n"} {
		path := filepath.Join(t.TempDir(), "f")
		got := settings{On: true}
		if err := errors.Join(Write(path, []byte(text)), Load(path, &got)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestWhatIsMarshalledParsesTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune(`${}N \'"#:算-`)))
		want := settings{Key: text.Draw(t, "key"), Items: []entry{{Name: text.Draw(t, "name")}}}
		encoded, err := Marshal(want)
		var got settings
		if err := errors.Join(err, Parse("f", encoded, &got, environment)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %+v, %v", encoded, got, err)
		}
	})
}

var appends = map[string]string{
	"":                                "items:\n  - {name: new}\n",
	"key: a # c":                      "key: a # c\nitems:\n  - {name: new}\n",
	"items: # c\n\n# d\non:   true\n": "items: # c\n  - {name: new}\n\n# d\non:   true\n",
	"items:\r\n- name: a\r\n  rpm: 1 # c\r\n": "items:\r\n- name: a\r\n  rpm: 1 # c\r\n- {name: new}\r\n",
	"items:\n    - {name: a,\n      }\n...\n": "items:\n    - {name: a,\n      }\n    - {name: new}\n...\n",
	"# c\nitems: [{name: a}] # d\n":           "# c\nitems: [{name: a}, {name: new}] # d\n",
}

func TestPunctuationThatIsMeantIsKept(t *testing.T) {
	want := settings{Key: "“a”", Terms: []string{"‘b’", "c，d"}}
	written, err := Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(written), "key: '“a”'\nterms: ['‘b’', 'c，d']", "key: '“a”'\nterms:\n- '‘b’'\n- c，d"} {
		var got settings
		if err := Parse("f", []byte(text), &got, environment); err != nil || got.Key != want.Key || !slices.Equal(got.Terms, want.Terms) {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
}

func TestAppendLeavesTheRestAlone(t *testing.T) {
	for text, want := range appends {
		if got, err := Append([]byte(text), "items", entry{Name: "new"}); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestRemoveKeepsComments(t *testing.T) {
	const text = "items:\n  # team\n  -\n    name: a\n    # why\n    rpm: 1\n\n  - {name: b}\n# next\non: true\n"
	for index, want := range []string{
		"items:\n  # team\n    # why\n\n  - {name: b}\n# next\non: true\n",
		strings.Replace(text, "  - {name: b}\n", "", 1),
	} {
		if got, err := Remove([]byte(text), "items", index); err != nil || string(got) != want {
			t.Errorf("%d: got %q, %v", index, got, err)
		}
	}
}

func TestEditsAtOnceAllLandAndKeepLinkAndMode(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "f"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(Write(path, nil), os.Chmod(path, 0o640), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	var edits sync.WaitGroup
	for i := range 20 {
		edits.Go(func() {
			if err := Edit([]string{path, link}[i%2], func(text []byte) ([]byte, error) { return Append(text, "items", entry{RPM: i}) }); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	var got settings
	info, err := os.Stat(path)
	if err := errors.Join(err, Load(path, &got)); err != nil || len(got.Items) != 20 || info.Mode().Perm() != 0o640 {
		t.Fatalf("%d items, %v, %v", len(got.Items), info, err)
	}
}

func TestBrokenLinkIsNotAMissingFile(t *testing.T) {
	dir := t.TempDir()
	broken, sound := filepath.Join(dir, "broken"), filepath.Join(dir, "sound")
	if err := errors.Join(os.Symlink("unmounted", broken), os.Symlink(dir, sound)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{broken, filepath.Join(broken, "tunic", "f")} {
		if _, err := Read(path); err == nil || errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "broken is a link to unmounted") {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, err := Read(filepath.Join(sound, "tunic", "f")); !errors.Is(err, os.ErrNotExist) {
		t.Error(err)
	}
}

// FuzzEdit checks that no text panics the reader, and that an edit which
// succeeds changes its list as asked and nothing else.
func FuzzEdit(f *testing.F) {
	for text := range appends {
		f.Add([]byte(text))
	}
	f.Add([]byte("key: &k |\n  a\nitems:\n- name: *k\n- <<: {rpm: '${N}'}\nterms: [a]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var before settings
		if Parse("f", text, &before, environment) != nil {
			return
		}
		check := func(want []entry, edited []byte, err error) {
			var after settings
			if err != nil {
				return
			}
			err = Parse("f", edited, &after, environment)
			if err != nil || !slices.Equal(after.Items, want) || after.Key != before.Key || !slices.Equal(after.Terms, before.Terms) {
				t.Fatalf("%q became %q: %v", text, edited, err)
			}
		}
		edited, err := Append(text, "items", entry{Name: "new"})
		check(append(slices.Clone(before.Items), entry{Name: "new"}), edited, err)
		if len(before.Items) > 0 {
			edited, err = Remove(text, "items", 0)
			check(before.Items[1:], edited, err)
		}
	})
}

func TestAnEditLeavesAFileThatCanBeRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := Edit(path, func([]byte) ([]byte, error) { return make([]byte, MaxFile+1), nil })
	if text, readErr := Read(path); err == nil || string(text) != "old" {
		t.Errorf("the edit gave %v, and the next read %v", err, readErr)
	}
}
