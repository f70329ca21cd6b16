package spell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"tunic/core/release/internal/shell"
)

// This file knows which programs read an argument or their input as code.

// An invocation is one run of a program.
type invocation struct {
	words    []shell.Word // all of them, with any wrapper such as sudo
	name     string       // of the program, without a folder or a version
	args     []shell.Word // after the name
	computed bool         // the name comes from an expansion
	splits   bool         // xargs makes arguments of the input
	scripts  map[int]bool // which of args are an interpreter's code, the scripts of sed or awk, or the patterns of grep
	fixed    bool         // grep's patterns are no expressions
}

func words(list string) []string { return strings.Fields(list) }

var (
	wrappers = words("sudo doas env command builtin exec time timeout nice nohup setsid stdbuf xargs find busybox " +
		"docker podman kubectl git uv poetry conda npx bundle sshpass")
	// These hand their arguments to a shell.
	reparsers = words("eval ssh su watch trap alias tmux screen parallel at crontab adb")
	greps     = words("grep egrep rg ag")
	// These read no argument as code.
	plainPrograms = words("cat cd cp mv rm ls ln mkdir touch tee test [ head tail wc gh glab mail logger read export fgrep")
	// The arguments of these options are text for people.
	textOptions = words("-m -H --message --body --title --subject --header --author --text --description --name")
)

// IsShell reports whether name is that of Bash or a POSIX shell.
func IsShell(name string) bool { return slices.Contains(words("sh bash dash zsh ksh ash"), name) }

// ProgramName returns python for /usr/bin/python3.12 and for Python.exe.
func ProgramName(word string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe"), "0123456789.")
}

func invocationOf(stmt *syntax.Stmt) invocation {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return invocation{}
	}
	var all []shell.Word
	for _, arg := range call.Args {
		all = append(all, shell.ReadWord(arg))
	}
	return newInvocation(all)
}

func newInvocation(all []shell.Word) invocation {
	if len(all) == 0 {
		return invocation{}
	}
	run := invocation{words: all, name: ProgramName(all[0].Text), args: all[1:], computed: all[0].Dynamic}
	if run.name == "" {
		run.name = all[0].Text // the dot that reads a file, or an expansion
	}
	if slices.Contains(wrappers, run.name) {
		run.unwrap()
	}
	if _, option := interpreter(run.name); option != nil {
		run.findCode(option)
	} else {
		run.findScripts()
	}
	return run
}

// unwrap looks past a wrapper and its options for a program that is known.
func (run *invocation) unwrap() {
	for i, w := range run.words {
		name := ProgramName(w.Text)
		run.splits = run.splits || name == "xargs"
		if _, options := interpreter(name); options != nil || slices.Contains(reparsers, name) || slices.Contains(greps, name) ||
			slices.Contains(words("sed awk jq curl echo printf tee cat"), name) {
			run.name, run.args = name, run.words[i+1:]
			return
		}
	}
}

// The options that code follows.
var (
	shellCodeOption   = regexp.MustCompile(`^(-[A-Za-z]*c|--command)$`)
	scriptCodeOption  = regexp.MustCompile(`^(-[A-Za-z]*[eEpr]|--eval|--print|--execute|eval)$`)
	windowsCodeOption = regexp.MustCompile(`(?i)^(-c|-command|/c|/k)$`)
)

// interpreter returns the filler for a program's code, and a pattern for the
// option that the code follows. Both are nil for a program that runs none.
func interpreter(name string) (Filler, *regexp.Regexp) {
	switch name {
	case "sh", "bash", "dash", "zsh", "ksh", "ash":
		return (*Draft).Command, shellCodeOption
	case "python", "pypy":
		return inlineScript(python), shellCodeOption
	case "node", "bun", "deno", "tsx", "mongosh":
		return inlineScript(javaScript), scriptCodeOption
	case "ruby":
		return inlineScript(ruby), scriptCodeOption
	case "perl":
		return inlineScript(perl), scriptCodeOption
	case "php":
		return inlineScript(php), scriptCodeOption
	case "lua", "rscript", "osascript":
		return (*Draft).unknownScript, scriptCodeOption
	case "sqlite", "duckdb", "psql":
		return sqlClient(standardSQL), shellCodeOption
	case "mysql", "mariadb":
		return sqlClient(mySQL), scriptCodeOption
	case "pwsh", "powershell":
		return (*Draft).PowerShell, windowsCodeOption
	case "cmd", "fish", "csh", "tcsh", "nu":
		return (*Draft).Cmd, windowsCodeOption
	}
	return nil, nil
}

// inlineScript returns the filler for code that runs at once. It may pass its
// strings on to anything, so it gets no value that would need escaping.
func inlineScript(l language) Filler {
	l.bare.escape = l.bare.escape.then(allowing(InertMarks))
	return func(d *Draft, text string) {
		for h := range d.In(text) {
			if !h.encoded && !MadeOf(h.text, MildMarks) {
				h.fail("a script")
			}
		}
		l.fill(d, text)
	}
}

func (d *Draft) unknownScript(text string) { inlineScript(cLike)(d, text) }

// clientCommand matches a line that an SQL client runs itself, such as .shell or \!.
var clientCommand = regexp.MustCompile(`(?m)^\s*(\.[a-z]|\\)`)

func sqlClient(l language) Filler {
	return func(d *Draft, text string) {
		for line := range strings.Lines(text) {
			if clientCommand.MatchString(line) {
				d.put(line, asCode)
			}
		}
		l.fill(d, text)
	}
}

// operands returns the arguments that are no options.
func (run invocation) operands() []shell.Word {
	return slices.DeleteFunc(slices.Clone(run.args), func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-") })
}

// isCode reports whether the program runs its argument i.
func (run invocation) isCode(i int) bool {
	text := run.args[i].Text
	switch run.name {
	case "sqlite", "duckdb":
		return strings.ContainsAny(text, " (") || (i > 0 && run.args[i].Dynamic)
	case "sed", "gsed", "awk", "gawk", "mawk":
		return run.scripts[i]
	case "jq", "yq":
		return !run.followsOption(i, 1, "--arg --argjson") && !run.followsOption(i, 2, "--arg --argjson") && strings.ContainsAny(text, `"{`)
	}
	if _, option := interpreter(run.name); option != nil {
		return run.scripts[i]
	}
	return slices.Contains(reparsers, run.name)
}

// findCode finds the arguments that follow an interpreter's option for code.
func (run *invocation) findCode(option *regexp.Regexp) {
	run.scripts = map[int]bool{}
	takesRest := run.name == "pwsh" || run.name == "powershell" || run.name == "cmd"
	expected := false
	for i, arg := range run.args {
		isOption := strings.HasPrefix(arg.Text, "-")
		if expected && (takesRest || !isOption) {
			run.scripts[i] = true
		}
		// Only a shell takes other options between -c and the code.
		expected = option.MatchString(arg.Text) || expected && (takesRest || isOption && IsShell(run.name))
	}
}

func (run invocation) followsOption(i, distance int, options string) bool {
	return i >= distance && slices.Contains(words(options), run.args[i-distance].Text)
}

var fixedStrings = regexp.MustCompile(`^(-[A-Za-z]*F[A-Za-z]*|--fixed-strings)$`)

// findScripts finds the scripts or patterns of a program that takes them after
// an option, or else as its first operand.
func (run *invocation) findScripts() {
	const naming = "-e --expression --regexp"
	var withValue string
	switch {
	case run.name == "sed", run.name == "gsed":
		withValue = "-f -l"
	case strings.HasSuffix(run.name, "awk"):
		withValue = "-v -F -f"
	case slices.Contains(greps, run.name):
		withValue = "-A -B -C -m -f -g -t --glob --type --include --exclude --exclude-dir --max-count"
		run.fixed = slices.ContainsFunc(run.args, func(w shell.Word) bool { return fixedStrings.MatchString(w.Text) })
	default:
		return
	}
	run.scripts = map[int]bool{}
	first := -1
	for i, arg := range run.args {
		isOption := strings.HasPrefix(arg.Text, "-") && !run.followsOption(i, 1, "--")
		if run.followsOption(i, 1, naming) {
			run.scripts[i] = true
		} else if first < 0 && !isOption && arg.Text != "" && !run.followsOption(i, 1, withValue) {
			first = i
		}
	}
	if len(run.scripts) == 0 {
		run.scripts[first] = true
	}
}

// code returns the arguments that the program runs.
func (run invocation) code() []shell.Word {
	var code []shell.Word
	for i, arg := range run.args {
		if run.isCode(i) {
			code = append(code, arg)
		}
	}
	return code
}

// reader returns the filler for the program's input if it runs that, or nil.
func (run invocation) reader() Filler {
	fill, _ := interpreter(run.name)
	switch {
	case run.splits, slices.Contains(reparsers, run.name), run.name == "source", run.name == ".":
		return asRunCode
	case fill == nil, len(run.code()) > 0:
		return nil
	}
	// A script in a file, or a module, reads its input as data.
	if slices.ContainsFunc(run.args, func(w shell.Word) bool { return w.Text == "-m" || scriptFile.MatchString(w.Text) }) &&
		!slices.ContainsFunc(run.args, func(w shell.Word) bool { return w.Text == "-" || w.Text == "-s" }) {
		return nil
	}
	return fill
}

var scriptFile = regexp.MustCompile(`\.(sh|py|[cm]?js|ts|rb|pl|php)$`)
