// Package launch points other people's AI tools at the sidecar: it builds the
// command that `tunic run` starts, and the set-up recipes that the app shows.
// It edits none of the user's files, and keeps the local key off the command
// line, where other accounts could read it.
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
	env := s.environment(name, args, environ)
	var err error
	switch name {
	case "codex":
		args, err = s.codexArgs(args)
	case "qwen":
		if err = refuseBypass(name, args, "--auth-type", "--openai-base-url", "--openai-api-key", "--proxy"); err == nil {
			env, err = overrideQwenSettings(env)
		}
	}
	if err != nil {
		return Command{}, err
	}
	return Command{Args: slices.Concat(argv[:own], args), Env: env}, nil
}

// runners start the package that their arguments name.
var runners = []string{"npx", "bunx", "pnpx", "pnpm", "yarn"}

// packages are the tools that need more than any program gets, by package name.
var packages = map[string]string{
	"@anthropic-ai/claude-code": "claude", "@openai/codex": "codex", "@qwen-code/qwen-code": "qwen",
	"claude": "claude", "codex": "codex", "qwen": "qwen",
}

// identify returns the tool that argv starts, and where its own arguments begin.
func identify(argv []string) (name string, own int) {
	name = strings.ToLower(argv[0][strings.LastIndexAny(argv[0], `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat", ".js"} {
		name = strings.TrimSuffix(name, extension)
	}
	if slices.Contains(runners, name) {
		for i, arg := range argv {
			if version := strings.LastIndex(arg, "@"); version > 0 {
				arg = arg[:version]
			}
			if tool, ok := packages[arg]; ok {
				return tool, i + 1
			}
		}
	}
	return name, 1
}
