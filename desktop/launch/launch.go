// Package launch points other people's AI tools at the sidecar: it builds the
// command that `tunic run` starts, and the set-up recipes that the app shows.
// It writes no file, and keeps the local key off the command line, where other
// accounts could read it.
package launch

import (
	"errors"
	"slices"
	"strings"
)

// Command is a program ready to start.
type Command struct {
	Args []string // the program's name, then its arguments
	Env  []string // the whole environment, as NAME=value
}

// sidecar is where a tool is sent.
type sidecar struct {
	root string // without /v1, as Anthropic's clients want it
	key  string
}

func newSidecar(baseURL, key string) sidecar {
	return sidecar{strings.TrimSuffix(strings.TrimSuffix(baseURL, "/"), "/v1"), key}
}

func (s sidecar) v1() string { return s.root + "/v1" }

// Prepare returns argv as a Command that talks to the sidecar at baseURL (with
// or without /v1), starting from the user's environ.
func Prepare(baseURL, key string, argv, environ []string) (Command, error) {
	if len(argv) == 0 {
		return Command{}, errors.New("no program to run")
	}
	s := newSidecar(baseURL, key)
	name, own := identify(argv)
	args := argv[own:]
	var err error
	switch name {
	case "codex":
		args, err = s.codexArgs(args)
	case "qwen":
		args, err = s.qwenArgs(args)
	}
	if err != nil {
		return Command{}, err
	}
	return Command{Args: slices.Concat(argv[:own], args), Env: s.environment(environ, args)}, nil
}

// runners start the package that their arguments name.
var runners = []string{"npx", "bunx", "pnpx", "pnpm", "yarn"}

// identify returns the tool that argv starts, and where its own arguments begin.
func identify(argv []string) (name string, own int) {
	name = toolName(argv[0])
	if slices.Contains(runners, name) {
		for i, arg := range argv {
			if name := toolName(arg); name == "codex" || name == "qwen" {
				return name, i + 1
			}
		}
	}
	return name, 1
}

// toolName reduces a path or a package, such as C:\npm\Codex.cmd or
// @openai/codex@latest, to the tool's name.
func toolName(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	if end := strings.IndexAny(name, ".@-"); end >= 0 {
		name = name[:end]
	}
	return name
}
