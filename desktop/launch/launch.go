// Package launch points other people's AI tools at the sidecar: it builds the
// command that `tunic run` starts, and the set-up recipes that the app shows.
// It edits none of the user's files, and keeps the local key off the command
// line, where other accounts could read it.
package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Sidecar is where a tool is sent.
type Sidecar struct {
	BaseURL string // with or without /v1
	Key     string
	// ClaudeLogin and CodexLogin are set if the sidecar passes that tool's own login on.
	ClaudeLogin, CodexLogin bool
}

// root is the base URL without /v1, as Anthropic's and Google's clients want it.
func (s Sidecar) root() string { return strings.TrimSuffix(strings.TrimSuffix(s.BaseURL, "/"), "/v1") }

func (s Sidecar) v1() string { return s.root() + "/v1" }

// Command is a program ready to start.
type Command struct {
	Args []string // the program's name, then its arguments
	Env  []string // the whole environment, as NAME=value

	// Tool is a name such as "Claude Code". It is empty for a program that
	// Tunic does not know, and so cannot hold to the sidecar.
	Tool string
	// LoginHidden is set if the tool has a subscription login that it will not use.
	LoginHidden bool
	// Withheld names the user's variables that the program does not get.
	Withheld []string
	// Notes say what else will differ from a run without Tunic.
	Notes []string
}

// tool is a program that Tunic knows how to hold to the sidecar.
type tool struct {
	program, title, npmPackage string
	// prepare adjusts a Command whose Args are the tool's own arguments. It is
	// nil if the variables that every program gets are enough.
	prepare func(Sidecar, *Command) error
}

var tools = []tool{
	{"claude", "Claude Code", "@anthropic-ai/claude-code", prepareClaude},
	{"codex", "Codex", "@openai/codex", prepareCodex},
	{"gemini", "Gemini CLI", "@google/gemini-cli", prepareGemini},
	{"opencode", "opencode", "opencode-ai", nil},
	{"qwen", "Qwen Code", "@qwen-code/qwen-code", prepareQwen},
}

// Prepare returns argv as a Command that talks to s, starting from the user's environ.
func Prepare(s Sidecar, argv, environ []string) (Command, error) {
	if len(argv) == 0 {
		return Command{}, errors.New("no program to run")
	}
	known, own := identify(argv)
	c := Command{Tool: known.title, Args: argv[own:]}
	c.Env = s.environment(known, c.Args, environ)
	if known.prepare != nil {
		if err := known.prepare(s, &c); err != nil {
			return Command{}, err
		}
	}
	c.Args, c.Withheld = slices.Concat(argv[:own], c.Args), withheldFrom(environ, c.Env)
	return c, nil
}

func (c *Command) noteOwnLogin() {
	c.Notes = append(c.Notes, c.Tool+" uses its own login, with which it also calls its vendor past Tunic.")
}

// runners start the package that their arguments name.
var runners = []string{"npx", "bunx", "pnpx", "pnpm", "yarn"}

// identify returns the tool that argv starts, if it is a known one, and where
// the program's own arguments begin.
func identify(argv []string) (known tool, own int) {
	name := strings.ToLower(argv[0][strings.LastIndexAny(argv[0], `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat", ".js"} {
		name = strings.TrimSuffix(name, extension)
	}
	if !slices.Contains(runners, name) {
		return findTool(name), 1
	}
	for i := 1; i < len(argv); i++ {
		arg, previous := argv[i], argv[i-1]
		if version := strings.LastIndex(arg, "@"); version > 0 {
			arg = arg[:version]
		}
		switch known = findTool(arg); {
		case previous == "-p" || previous == "--package": // the program is still to come
		case known.program != "":
			return known, i + 1
		case !strings.HasPrefix(arg, "-") && !strings.HasPrefix(previous, "-") && !slices.Contains([]string{"dlx", "exec", "run"}, arg):
			return tool{}, 1 // another program, whose arguments follow
		}
	}
	return tool{}, 1
}

func findTool(name string) tool {
	for _, t := range tools {
		if name == t.program || name == t.npmPackage {
			return t
		}
	}
	return tool{}
}

// options returns the arguments before "--".
func options(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// refuseBypass reports a flag, or a subcommand in first place, that picks another route.
func (c *Command) refuseBypass(words ...string) error {
	for i, arg := range options(c.Args) {
		word, _, _ := strings.Cut(arg, "=")
		if slices.Contains(words, word) && (i == 0 || strings.HasPrefix(word, "-")) {
			return fmt.Errorf("with %s, %s would send prompts past Tunic; leave it out", word, c.Tool)
		}
	}
	return nil
}
