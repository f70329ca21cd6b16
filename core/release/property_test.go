//go:build unix

package release

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"flag"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tunic/test/testenv"
)

var (
	seed  = flag.Uint64("seed", 1, "of the values that the property tests draw")
	draws = flag.Int("draws", 16, "values for each command; files get ten times as many")
)

// pieces make up the values. Those that would run something leave a file called "ran".
var pieces = []string{
	"'", `"`, "`", "$", `\`, "&", "/", "\n", " ", "#", ";", "|", "%", "*", "?", "!", "{", "}", "[", "]", "(", ")", "<", ">", ":", ",", "=",
	"@", "+", "-", ".", "~", "^", "\t", "\r", "é", "中", "a", "n", "Z9", "E", "0", "%41", "%s", `\n`, `\\`, "''", `"""`, ": ", " #", "- ", "--",
	"&amp;", "$HOME", "${X}", "$(:>ran)", "`:>ran`", ";:>ran;", "';:>ran;'", "\nE\n:>ran\n", "\n.output ran\n",
}

// drawValues returns n values. The first is mild, so that no place passes by stopping everything.
func drawValues(name string, n int) []string {
	var key [32]byte
	copy(key[:], strconv.FormatUint(*seed, 10)+name[max(0, len(name)-24):])
	random := rand.New(rand.NewChaCha8(key))
	values := []string{"plain.Value-42"}
	for len(values) < n {
		var value string
		for range 1 + random.IntN(5) {
			value += pieces[random.IntN(len(pieces))]
		}
		values = append(values, value)
	}
	return values
}

// finish prepares a call for each value, and hands the finished ones to check.
// If always is set, no value may be stopped.
func finish(t *testing.T, call Call, n int, always bool, check func(plan Plan, value string)) {
	t.Helper()
	for i, value := range drawValues(call.Arguments, n) {
		plan := Prepare(call, table{"SECRET_1": {Value: value}}.find, POSIX)
		switch {
		case plan.Stop == "":
			check(plan, value)
		case i == 0, always:
			t.Errorf("%s is stopped for %q: %s", call.Arguments, value, plan.Stop)
		}
	}
}

// A reader gets the value out of what a program printed or a file holds.
type reader func(text string) (string, error)

func asIs(text string) (string, error) { return text, nil }

func firstLine(text string) (string, error) { return strings.TrimSuffix(text, "\n"), nil }

func fromJSON(text string) (string, error) {
	var document struct{ V string }
	err := json.Unmarshal([]byte(text), &document)
	return document.V, err
}

func fromYAML(text string) (string, error) {
	var document struct {
		V    yaml.Node
		Last string
	}
	err := yaml.Unmarshal([]byte(text), &document)
	if len(document.V.Content) > 0 {
		document.V = *document.V.Content[len(document.V.Content)-1]
	}
	if document.Last != "end" {
		return "the document lost its end", err
	}
	return document.V.Value, err
}

func fromURL(part func(*url.URL) string) reader {
	return func(text string) (string, error) {
		u, err := url.Parse(text)
		if err != nil || u.Host != "host" {
			return "another host", err
		}
		return part(u), nil
	}
}

var (
	fromPassword = fromURL(func(u *url.URL) string { password, _ := u.User.Password(); return password })
	fromQuery    = fromURL(func(u *url.URL) string { return u.Query().Get("q") })
	fromPath     = fromURL(func(u *url.URL) string { return strings.TrimPrefix(u.Path, "/p/") })
)

func fromGo(text string) (string, error) {
	file, err := parser.ParseFile(gotoken.NewFileSet(), "", text, 0)
	if err != nil {
		return "", err
	}
	literal, ok := file.Decls[len(file.Decls)-1].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.BasicLit)
	if !ok {
		return "an expression", nil
	}
	return strconv.Unquote(literal.Value)
}

func (first reader) then(second reader) reader {
	return func(text string) (string, error) {
		text, err := first(text)
		if err != nil {
			return "", err
		}
		return second(text)
	}
}

// runBash runs a command in an empty folder, in which it may leave only files named out.*.
func runBash(t *testing.T, bin, command string) string {
	t.Helper()
	dir, err := os.MkdirTemp(bin, "")
	testenv.Must(t, err)
	cmd := exec.Command("bash", "-c", command)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, []string{"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + dir, "LC_ALL=C.UTF-8"}
	output, err := cmd.Output()
	left, _ := os.ReadDir(dir)
	if err != nil || stderr.Len() > 0 || len(left) > 1 || (len(left) == 1 && !strings.HasPrefix(left[0].Name(), "out.")) {
		t.Errorf("%q: %v, %q, and it left %v", command, err, &stderr, left)
	}
	return string(output)
}

// showFolder returns a folder with the program show, which prints its one argument, or else $V.
func showFolder(t *testing.T) string {
	testenv.Need(t, "bash", "sqlite3")
	bin := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(bin, "show"), []byte("#!/bin/sh\n[ $# -le 1 ] && printf %s \"${1-$V}\"\n"), 0o755))
	return bin
}

func TestCommandsGetTheExactValueOrAreStopped(t *testing.T) {
	bin := showFolder(t)
	for _, c := range []struct {
		command string
		read    reader
		always  bool
	}{
		{`show @`, asIs, true},
		{`show "@"`, asIs, true},
		{`show '@'`, asIs, true},
		{`show $'@'`, asIs, true},
		{`V=@ show`, asIs, true},
		{`export V="@"; show # @`, asIs, false},
		{`V=@; show "$V"`, asIs, true},
		{`V=@; show $V`, asIs, false},
		{`V=@; eval "show $V"`, asIs, false},
		{`show "$NONE@"`, asIs, true},
		{`for v in @; do show "$v"; done`, asIs, true},
		{`show "${NONE:-@}"`, asIs, false},
		{"show \"`show @`\"", asIs, false},
		{`bash -c 'show "@"'`, asIs, true},
		{`env A=1 sh -ec "V='@' show"`, asIs, true},
		{`eval "show @"`, asIs, true},
		{`eval show @`, asIs, false},
		{`echo "show @" | sh`, asIs, false},
		{`printf '%s\n' 'show @' | cat | bash`, asIs, true},
		{`echo @ | xargs show`, asIs, false},
		{`echo "V=@" > out.env; . ./out.env; show "$V"`, asIs, false},
		{`printf -- "@"`, asIs, true},
		{`printf '{"v":"%s"}' "@" > out.json; cat out.json`, fromJSON, true},
		{`cat <<< @`, firstLine, true},
		{"cat <<E\n@\nE", firstLine, false},
		{"cat <<-'E'\n\t@\n\tE", firstLine, false},
		{"bash <<E\nshow '@'\nE", asIs, false},
		{"cat > out.json <<E\n{\"v\": \"@\"}\nE\ncat out.json", fromJSON, true},
		{"tee out.yaml <<'E'\nv: @\nlast: end\nE", fromYAML, false},
		{`show '{"v": "@"}'`, fromJSON, true},
		{`show "{\"v\": \"@\"}"`, fromJSON, true},
		{`show postgres://app:@\@host`, fromPassword, true},
		{`show "https://host/p?q=@&r=1"`, fromQuery, true},
		{`show 'https://host/p/@?r=1'`, fromPath, true},
		{`echo X | sed 's/X/@/'`, firstLine, false},
		{`echo X | sed -E "s|X|@|g"`, firstLine, false},
		{`printf '%s\n' @ | sed -n '/^@$/p'`, firstLine, false},
		{`printf '%s\n' other @ | grep -x -e @`, firstLine, false},
		{`printf '%s\n' other @ | grep -E -- "^@\$"`, firstLine, false},
		{`awk 'BEGIN { printf "%s", "@" }'`, asIs, false},
		{`sqlite3 :memory: "CREATE TABLE t(v); INSERT INTO t VALUES ('@'); SELECT json_object('v', v) FROM t"`, fromJSON, false},
		{"sqlite3 <<E\nSELECT json_object('v', '@');\nE", fromJSON, false},
		{`echo "select json_object('v', '@');" | sqlite3`, fromJSON, false},
	} {
		command := strings.NewReplacer(`\@`, "@", "@", "[SECRET_1]").Replace(c.command)
		finish(t, jsonCall("Bash", "command", command), *draws, c.always, func(plan Plan, value string) {
			finished := argument(t, plan, "command")
			if got, err := c.read(runBash(t, bin, finished)); got != value || err != nil {
				t.Errorf("%s\nbecame %q\n   got %q, %v\n  want %q", c.command, finished, got, err, value)
			}
		})
	}
}

func TestFilesGetTheExactValueOrAreStopped(t *testing.T) {
	for _, c := range []struct {
		name, content string
		read          reader
		always        bool
	}{
		{"a.json", `{"it's": 1, "v": "@"}`, fromJSON, true},
		{"a.json", `{"v": "postgres://app:@\@host"}`, reader(fromJSON).then(fromPassword), true},
		{"a.json", `{"v": "{\"v\": \"@\"}"}`, reader(fromJSON).then(fromJSON), true},
		{"a.yaml", "v: @\nlast: end", fromYAML, true},
		{"a.yaml", "# it's\nv: \"@\" # a\nlast: end", fromYAML, true},
		{"a.yaml", "v: '@'\nlast: end", fromYAML, false},
		{"a.yaml", "v:\n  - a\n  - @ # b\nlast: end", fromYAML, true},
		{"a.yaml", "v: [a, @]\nlast: end", fromYAML, false},
		{"a.yaml", "v: {a: \"@\"}\nlast: end", fromYAML, true},
		{"a.yaml", "v: |-\n  @\nlast: end", fromYAML, false},
		{"a.yaml", "v: https://host/?q=@\nlast: end", reader(fromYAML).then(fromQuery), false},
		{"a.go", "package a // it's\nvar r = '\"'\nvar v = \"@\"", fromGo, true},
		{"a.go", "package a\n/* @ */\nvar v = `@`", fromGo, false},
		{"a.go", "package a\nvar v = `{\"v\": \"@\"}`", reader(fromGo).then(fromJSON), false},
		{"a.xml", `<a v="@"/>`, fromXML, true},
		{"a.xml", `<a><w>@</w></a>`, fromXML, true},
		{"a.csv", "a,@,b\n", fromCSV, false},
		{"a.csv", "a,\"@\",b\n", fromCSV, false},
	} {
		content := strings.NewReplacer(`\@`, "@", "@", "[SECRET_1]").Replace(c.content)
		finish(t, jsonCall("Write", "file_path", c.name, "content", content), 10**draws, c.always, func(plan Plan, value string) {
			finished := argument(t, plan, "content")
			if got, err := c.read(finished); got != value || err != nil {
				t.Errorf("%s\nbecame %q\n   got %q, %v\n  want %q", c.content, finished, got, err, value)
			}
		})
	}
}

func fromXML(text string) (string, error) {
	var document struct {
		V string `xml:"v,attr"`
		W string `xml:"w"`
	}
	err := xml.Unmarshal([]byte(text), &document)
	return cmp.Or(document.V, document.W), err
}

func fromCSV(text string) (string, error) {
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if len(rows) != 1 || len(rows[0]) != 3 {
		return "another shape", err
	}
	return rows[0][1], err
}

func TestPatternsMatchOnlyTheValue(t *testing.T) {
	finish(t, jsonCall("Grep", "pattern", `^\[SECRET_1\]$`), 10**draws, false, func(plan Plan, value string) {
		pattern, err := regexp.Compile(argument(t, plan, "pattern"))
		if err != nil || !pattern.MatchString(value) || pattern.MatchString(value+"x") || (value != "x" && pattern.MatchString("x"+value[1:])) {
			t.Errorf("%s for %q: %v", plan.Arguments, value, err)
		}
	})
}

// evaluate has an interpreter read a JSON list of sources, and print a list of their results.
func evaluate(t *testing.T, sources []string, program ...string) (results []string) {
	t.Helper()
	testenv.Need(t, program[0])
	input, err := json.Marshal(sources)
	testenv.Must(t, err)
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Dir, cmd.Stdin = t.TempDir(), bytes.NewReader(input)
	output, err := cmd.Output()
	testenv.Must(t, err)
	testenv.Must(t, json.Unmarshal(output, &results))
	return results
}

func TestPythonGetsTheExactValueOrIsStopped(t *testing.T) {
	var sources, values []string
	for _, content := range []string{`v = "@"`, "# it's @\nv = '@'", `v = """@"""`, `v = r"@"`, `v = f'@'`, `v = f"{'@'}"`, `v = b"@".decode()`} {
		call := jsonCall("Write", "file_path", "a.py", "content", strings.ReplaceAll(content, "@", "[SECRET_1]"))
		finish(t, call, 10**draws, content == `v = "@"`, func(plan Plan, value string) {
			sources, values = append(sources, argument(t, plan, "content")), append(values, value)
		})
	}
	for i, got := range evaluate(t, sources, "python3", "-c", `
import json, sys
def run(source):
    names = {"__builtins__": {}}
    try:
        exec(source, names)
    except Exception as e:
        return repr(e)
    return names["v"]
print(json.dumps([run(source) for source in json.load(sys.stdin)]))`) {
		if got != values[i] {
			t.Errorf("%q gives %q, want %q", sources[i], got, values[i])
		}
	}
}

// Node stands in for Codex, and the command that it would be handed goes to Bash.
func TestCodexScriptsGetTheExactValueOrAreStopped(t *testing.T) {
	bin := showFolder(t)
	var sources, values []string
	for _, script := range []string{
		`tools.exec_command({cmd: "show \"@\""})`, `/* it's */ tools.exec_command({"cmd": 'show \'@\''})`,
		"const cmd = `show @`; tools.exec_command({cmd})", "const r = /'/; tools.exec_command({cmd: String.raw`show '@'`})",
		`tools.exec_command({cmd: ["show", "@"].join(" ")})`, "const v = '@'; tools.exec_command({cmd: `show ${v}`})",
	} {
		finish(t, Call{"exec", Script, strings.ReplaceAll(script, "@", "[SECRET_1]")}, *draws, false, func(plan Plan, value string) {
			sources, values = append(sources, plan.Arguments), append(values, value)
		})
	}
	for i, command := range evaluate(t, sources, "node", "-e", `
const sources = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(sources.map(source => require("vm").runInNewContext(source, {tools: {exec_command: args => args.cmd}}))));`) {
		if got := runBash(t, bin, command); got != values[i] {
			t.Errorf("%q gives %q, want %q", sources[i], got, values[i])
		}
	}
}
