package spell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file knows which programs read an argument or their input as code.

// An invocation is one run of a program.
type invocation struct {
	words    []word       // all of them, with any wrapper such as sudo
	name     string       // of the program, without a folder or a version
	args     []word       // after the name
	computed bool         // the name comes from an expansion
	splits   bool         // xargs makes arguments of the input
	scripts  map[int]bool // which of args are the scripts of sed or awk, or the patterns of grep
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

func IsShell(name string) bool { return slices.Contains(words("sh bash dash zsh ksh ash"), name) }

func ProgramName(word string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe"), "0123456789.")
}

func invocationOf(stmt *syntax.Stmt) invocation {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return invocation{}
	}
	var all []word
	for _, arg := range call.Args {
		all = append(all, readWord(arg))
	}
	return newInvocation(all)
}

func newInvocation(all []word) invocation {
	if len(all) == 0 {
		return invocation{}
	}
	run := invocation{words: all, name: ProgramName(all[0].text), args: all[1:], computed: all[0].dynamic}
	if run.name == "" {
		run.name = all[0].text // the dot that reads a file, or an expansion
	}
	if slices.Contains(wrappers, run.name) {
		run.unwrap()
	}
	run.findScripts()
	return run
}

// unwrap looks past a wrapper and its options for a program that is known.
func (run *invocation) unwrap() {
	for i, w := range run.words {
		name := ProgramName(w.text)
		run.splits = run.splits || name == "xargs"
		if _, options := interpreter(name); options != nil || slices.Contains(reparsers, name) || slices.Contains(greps, name) ||
			slices.Contains(words("sed awk jq curl echo printf tee cat"), name) {
			run.name, run.args = name, run.words[i+1:]
			return
		}
	}
}

var codeOption = map[string]*regexp.Regexp{
	"c": regexp.MustCompile(`^(-[A-Za-z]*c|--command)$`),
	"e": regexp.MustCompile(`^(-[A-Za-z]*[eEpr]|--eval|--print|--execute|eval)$`),
	"w": regexp.MustCompile(`(?i)^(-c|-command|/c|/k)$`),
}

// interpreter returns the filler for a program's code, and a pattern for the
// option that the code follows. Both are nil for a program that runs none.
func interpreter(name string) (Filler, *regexp.Regexp) {
	switch name {
	case "sh", "bash", "dash", "zsh", "ksh", "ash":
		return (*Draft).Command, codeOption["c"]
	case "python", "pypy":
		return inlineScript(python), codeOption["c"]
	case "node", "bun", "deno", "tsx", "mongosh":
		return inlineScript(javaScript), codeOption["e"]
	case "ruby":
		return inlineScript(ruby), codeOption["e"]
	case "perl":
		return inlineScript(perl), codeOption["e"]
	case "php":
		return inlineScript(php), codeOption["e"]
	case "lua", "rscript", "osascript":
		return (*Draft).unknownScript, codeOption["e"]
	case "sqlite", "duckdb", "psql":
		return sqlClient(standardSQL), codeOption["c"]
	case "mysql", "mariadb":
		return sqlClient(mySQL), codeOption["e"]
	case "pwsh", "powershell":
		return (*Draft).PowerShell, codeOption["w"]
	case "cmd", "fish", "csh", "tcsh", "nu":
		return (*Draft).Cmd, codeOption["w"]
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
func (run invocation) operands() []word {
	return slices.DeleteFunc(slices.Clone(run.args), func(w word) bool { return strings.HasPrefix(w.text, "-") })
}

// isCode reports whether the program runs its argument i.
func (run invocation) isCode(i int) bool {
	text := run.args[i].text
	switch run.name {
	case "sqlite", "duckdb":
		return strings.ContainsAny(text, " (") || (i > 0 && run.args[i].dynamic)
	case "sed", "gsed", "awk", "gawk", "mawk":
		return run.scripts[i]
	case "jq", "yq":
		return !run.followsOption(i, 1, "--arg --argjson") && !run.followsOption(i, 2, "--arg --argjson") && strings.ContainsAny(text, `"{`)
	case "pwsh", "powershell", "cmd":
		return slices.ContainsFunc(run.args[:i], func(w word) bool { return codeOption["w"].MatchString(w.text) })
	}
	if _, option := interpreter(run.name); option != nil {
		// Only a shell takes other options between -c and the code.
		for i--; i > 0 && IsShell(run.name) && !option.MatchString(run.args[i].text) && strings.HasPrefix(run.args[i].text, "-"); {
			i--
		}
		return i >= 0 && option.MatchString(run.args[i].text) && !strings.HasPrefix(text, "-")
	}
	return slices.Contains(reparsers, run.name)
}

func (run invocation) followsOption(i, distance int, options string) bool {
	return i >= distance && slices.Contains(words(options), run.args[i-distance].text)
}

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
	default:
		return
	}
	run.scripts = map[int]bool{}
	first := -1
	for i, arg := range run.args {
		isOption := strings.HasPrefix(arg.text, "-") && !run.followsOption(i, 1, "--")
		if run.followsOption(i, 1, naming) {
			run.scripts[i] = true
		} else if first < 0 && !isOption && arg.text != "" && !run.followsOption(i, 1, withValue) {
			first = i
		}
	}
	if len(run.scripts) == 0 {
		run.scripts[first] = true
	}
}

// code returns the arguments that the program runs.
func (run invocation) code() []word {
	var code []word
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
		return func(d *Draft, text string) { d.put(text, asCode) }
	case fill == nil, len(run.code()) > 0:
		return nil
	}
	// A script in a file, or a module, reads its input as data.
	if slices.ContainsFunc(run.args, func(w word) bool { return w.text == "-m" || scriptFile.MatchString(w.text) }) &&
		!slices.ContainsFunc(run.args, func(w word) bool { return w.text == "-" || w.text == "-s" }) {
		return nil
	}
	return fill
}

var scriptFile = regexp.MustCompile(`\.(sh|py|[cm]?js|ts|rb|pl|php)$`)
