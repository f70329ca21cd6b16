package release

import (
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/release/internal/spell"
)

// bareLabel drops a label's brackets, so that it is not taken for one to restore.
func bareLabel(label string) string { return strings.Trim(label, "[]") }

// nothingRan stands in every reason, after "Tunic withheld" or "Tunic stopped".
const nothingRan = " this call, and nothing ran: "

// HoldsReason reports whether a text quotes why a call was withheld or stopped.
// The labels that such a reason names are Tunic's, and no words of the user's.
func HoldsReason(text string) bool { return strings.Contains(text, nothingRan) }

// WithheldReason tells the model and the user that a call was not given the
// secrets behind some labels, and how to go on.
func WithheldReason(labels []string) string {
	var names []string
	for _, label := range labels {
		names = append(names, bareLabel(label))
	}
	return "Tunic withheld" + nothingRan + "it would pass on a hidden secret (" + strings.Join(names, ", ") + "). " +
		"Have the command read the secret from the file or environment variable that holds it, without writing its tag. " +
		"Or the user can allow the call in the Tunic app, name the tool in policy.trusted_tools, or set policy.secrets_in_calls to allow."
}

func inexactReason(label, place string) string {
	return "Tunic stopped" + nothingRan + "the value behind " + bareLabel(label) +
		" has characters that cannot be written exactly in " + place + ". " +
		"Give the tag as a whole argument or environment variable, or alone in an ordinary quoted string, or read the value from its file."
}

// Refusal returns arguments with which a call prints the reason and fails. It
// keeps nothing of the call that could hold a label. If the tool runs no
// commands, ok is false and the call must become text.
func Refusal(call Call, reason string, shell Shell) (arguments string, ok bool) {
	switch call.Form {
	case Script:
		return "throw new Error(" + jsontree.Quote(reason) + ");", true
	case Text:
		t := toolOf(call.Tool, fields{{name: "command"}})
		return failingCommand(reason, shell.or(t.onWindows)), t.kind == commandTool
	}
	doc, err := jsontree.Parse([]byte(call.Arguments))
	if err != nil {
		return "", false
	}
	var args fields
	eachString(doc.Root(), "", 0, func(value jsontree.Value, name string, _ int) {
		args = append(args, field{name: name, text: value.Text()})
	})
	t := toolOf(call.Tool, args)
	if t.kind != commandTool {
		return "", false
	}
	// Without its "shell" argument the call runs in the tool's usual one.
	shell = shellOf(call.Tool, t, nil, shell)
	var members []string
	for key, value := range doc.Root().Members() {
		if kept := refusedArgument(key.Text(), value, reason, shell); kept != "" {
			members = append(members, key.Raw()+":"+kept)
			ok = ok || slices.Contains(commandNames, key.Text())
		}
	}
	return "{" + strings.Join(members, ",") + "}", ok
}

// refusedArgument returns the JSON for one argument of a refused command, or "" to leave it out.
func refusedArgument(name string, value jsontree.Value, reason string, shell Shell) string {
	command := jsontree.Quote(failingCommand(reason, shell))
	switch {
	case name == "commands":
		return "[" + command + "]"
	case name == "command" && value.Kind() == jsontree.Array && shell == POSIX:
		return `["sh","-c",` + command + "]"
	case name == "command" && value.Kind() == jsontree.Array:
		return `["powershell.exe","-Command",` + jsontree.Quote(failingCommand(reason, PowerShell)) + "]"
	case slices.Contains(commandNames, name):
		return command
	case name == "description":
		return `"Say why Tunic stopped the command"`
	case name == "env":
		return "{}"
	case strings.Contains(name, "background"): // the model should read the reason at once
		return "false"
	case value.Kind() == jsontree.Number, value.Kind() == jsontree.Bool, value.Kind() == jsontree.Null, value.Raw() == `"exec"`:
		return value.Raw()
	}
	return ""
}

func failingCommand(reason string, shell Shell) string {
	reason = strings.Map(func(r rune) rune {
		if spell.MadeOf(string(r), spell.MildMarks) || (r == '%' && shell != Cmd) {
			return r
		}
		return -1
	}, reason)
	switch shell {
	case PowerShell:
		return "Write-Output '" + reason + "'; exit 1"
	case Cmd:
		return `echo "` + reason + `" && exit 1` // which Bash and PowerShell 7 read alike
	}
	// exit would end a shell that the tool keeps open.
	return "echo '" + reason + "' >&2; false"
}
