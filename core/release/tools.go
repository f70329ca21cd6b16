package release

import (
	"regexp"
	"slices"
	"strings"

	"tunic/core/release/internal/spell"
)

// A field is a string among a call's arguments, with its labels marked.
type field struct {
	name   string // of the member that holds it, or of the list that it is in
	text   string
	parent int // tells the objects of a call apart
	// loose: a script may change the text before the tool gets it.
	loose bool
}

type fields []field

// get returns the first of the named fields that is there.
func (fs fields) get(names ...string) (string, bool) {
	for _, f := range fs {
		if slices.Contains(names, f.name) {
			return f.text, true
		}
	}
	return "", false
}

// The names that Claude Code, Codex, opencode, Qwen Code, Gemini CLI and the
// providers' own tools give their arguments.
var (
	pathNames    = strings.Fields("file_path filePath notebook_path path absolute_path filename")
	contentNames = strings.Fields("content file_text new_source insert_text contents")
	oldNames     = strings.Fields("old_string oldString old_str")
	newNames     = strings.Fields("new_string newString new_str")
	patchNames   = strings.Fields("patchText patch input")
	commandNames = strings.Fields("command command[] cmd commands")
	folderNames  = strings.Fields("workdir working_directory cwd directory dir_path")
)

type toolKind uint8

const (
	otherTool toolKind = iota
	commandTool
	fileTool
	patchTool
	searchTool
	noteTool // a plan, a question to the user, or a task for a subagent
)

// A tool is one of an agent's own.
type tool struct {
	kind toolKind
	// needs lists arguments of which a call has at least one. A program's own
	// tool of the same name, which may do anything, seldom does.
	needs     []string
	onWindows Shell
}

var tools = func() map[string]tool {
	table := map[string]tool{}
	add := func(names string, t tool) {
		for _, name := range strings.Fields(names) {
			table[name] = t
		}
	}
	add("Bash Monitor", tool{commandTool, commandNames, POSIX}) // Git Bash
	add("PowerShell exec_command shell_command shell local_shell container.exec", tool{commandTool, commandNames, PowerShell})
	add("bash run_shell_command monitor", tool{commandTool, commandNames, Cmd}) // any of the three
	add("Read Write Edit MultiEdit NotebookEdit read write edit multiedit read_file write_file replace notebook_edit "+
		"str_replace_editor str_replace_based_edit_tool", tool{kind: fileTool, needs: pathNames})
	add("apply_patch patch", tool{kind: patchTool, needs: slices.Concat(patchNames, []string{"diff", "path"})})
	add("Grep Glob grep glob grep_search search_file_content", tool{kind: searchTool, needs: strings.Fields("pattern")})
	add("TodoWrite todowrite todo_write write_todos update_plan TaskCreate TaskUpdate task_create task_update ExitPlanMode exit_plan_mode",
		tool{kind: noteTool, needs: strings.Fields("content description step subject plan")})
	add("AskUserQuestion ask_user_question ask_user question request_user_input", tool{kind: noteTool, needs: strings.Fields("header")})
	add("Agent Task agent task invoke_agent", tool{kind: noteTool, needs: strings.Fields("prompt")})
	add("spawn_agent send_input", tool{kind: noteTool, needs: strings.Fields("message")})
	return table
}()

// namedForShell matches the names that other programs give to a command tool.
var namedForShell = regexp.MustCompile(`(?i)bash|shell|terminal|(run|exec|execute)_?(command|cmd)`)

func toolOf(name string, args fields) tool {
	t, known := tools[name]
	if !known && namedForShell.MatchString(name) {
		t = tool{commandTool, commandNames, Cmd}
	}
	if _, ok := args.get(t.needs...); !ok {
		return tool{}
	}
	return t
}

// shellOf returns the shell that runs a call's command.
func shellOf(name string, t tool, args fields, shell Shell) Shell {
	program, _ := args.get("shell")
	switch program = spell.ProgramName(program); {
	case name == "PowerShell", program == "pwsh", program == "powershell":
		return PowerShell
	case spell.IsShell(program):
		return POSIX
	case program != "":
		return Cmd
	}
	return shell.or(t.onWindows)
}

// call spells the arguments of one call. fixedStrings says that a search's pattern is no expression.
func (d planner) call(name string, args fields, fixedStrings bool) {
	t := toolOf(name, args)
	file, hasFile := args.get(pathNames...)
	cellType, _ := args.get("cell_type")
	shell, local := shellOf(name, t, args, d.shell), runsHere(name, t, args)
	var argv []string
	for _, f := range args {
		if f.name == "command[]" {
			argv = append(argv, f.text)
		}
	}
	d.Argv(argv)
	if local && t.kind == commandTool {
		d.KeepArgvLocal(argv)
	}
	for i, f := range args {
		if !d.Marked(f.text) && !slices.Contains(oldNames, f.name) {
			continue
		}
		switch {
		case f.name == "command[]", slices.Contains(newNames, f.name) && hasFile && args.partner(i, oldNames) >= 0:
		case f.loose:
			d.Loose(f.text)
		case t.kind == commandTool && slices.Contains(commandNames, f.name):
			d.commandIn(shell, f.text)
			if local && shell == POSIX {
				d.KeepWrittenLocal(f.text)
			}
		case strings.HasPrefix(strings.TrimSpace(f.text), spell.PatchStart):
			d.Patch(f.text)
		case t.kind == patchTool && f.name == "diff":
			d.Hunks(file, f.text)
		case hasFile && slices.Contains(oldNames, f.name):
			var after string
			if partner := args.partner(i, newNames); partner >= 0 {
				after = args[partner].text
			}
			d.Edit(spell.FileFiller(file), f.text, after)
		case f.name == "new_source" && cellType == "markdown":
			d.Plain(f.text)
		case f.name == "new_source":
			d.Notebook(f.text)
		case hasFile && (slices.Contains(contentNames, f.name) || slices.Contains(newNames, f.name)):
			spell.FileFiller(file)(d.Draft, f.text)
		case t.kind == searchTool:
			d.search(name, f, fixedStrings)
		case t.kind == noteTool:
			d.Plain(f.text)
		default:
			d.otherField(f)
		}
	}
	if local && t.kind != commandTool {
		for _, f := range args {
			if !f.loose {
				d.KeepLocal(f.text)
			}
		}
	}
}

// runsHere reports whether a call is known to act on this computer. Another
// program's tool may act anywhere, whatever its name and arguments suggest.
func runsHere(name string, t tool, args fields) bool {
	_, agentsOwn := tools[name]
	return agentsOwn && t.kind != otherTool && !slices.ContainsFunc(args, func(f field) bool {
		isPath := slices.Contains(pathNames, f.name) || slices.Contains(folderNames, f.name)
		return isPath && spell.IsRemotePath(f.text) || f.name == "isolation" && f.text == "remote"
	})
}

// partner returns the index of a field with one of the names in the same object as field i, or -1.
func (fs fields) partner(i int, names []string) int {
	const reach = 16 // an edit has only a few arguments
	for j := max(0, i-reach); j < min(len(fs), i+reach); j++ {
		if f := fs[j]; f.parent == fs[i].parent && slices.Contains(names, f.name) && !f.loose {
			return j
		}
	}
	return -1
}

func (d planner) search(tool string, f field, fixedStrings bool) {
	switch {
	case f.name == "glob", f.name == "include", f.name == "pattern" && strings.EqualFold(tool, "glob"):
		d.Glob(f.text)
	case f.name == "pattern" && !fixedStrings:
		d.Regexp(f.text)
	}
}

// otherField spells an argument of which only the name is known.
func (d planner) otherField(f field) {
	switch name := strings.ToLower(f.name); {
	case name == "chars": // typed into a running program, which may be a shell
		d.Require(f.text, spell.WordMarks, "the input of a running program")
	case strings.Contains(name, "regex"):
		d.Regexp(f.text)
	case name == "pattern", strings.HasPrefix(f.text, "^"), strings.HasSuffix(f.text, "$"):
		d.Patterns(f.text)
	case d.Only(f.text) != nil, slices.Contains(pathNames, f.name):
	case name == "sql":
		d.SQL(f.text)
	case name == "code", name == "script", name == "source", slices.Contains(commandNames, name):
		d.Loose(f.text)
	case !d.Data(f.text):
		d.Plain(f.text)
	}
}

// commandIn spells a command for the given shell.
func (d planner) commandIn(shell Shell, text string) {
	switch shell {
	case PowerShell:
		d.PowerShell(text)
	case Cmd:
		d.Cmd(text)
	default:
		d.Command(text)
	}
}
