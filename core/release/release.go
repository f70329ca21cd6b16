// Package release decides where a hidden value may be put back, and how it is
// spelt there. [Prepare] finishes a tool call, so that the program it reaches
// gets each value byte for byte or the call is stopped. [Prose] does the same
// for text that a person reads. Neither knows an API or keeps a table of labels.
package release

import (
	"runtime"

	"tunic/core/release/internal/spell"
)

type (
	// Slot is a label standing in a decoded text.
	Slot = spell.Slot
	// Finder returns the restorable labels in a text, in order.
	Finder = spell.Finder
	// Source is what a value stood in when it was read. The zero Source is unknown.
	Source = spell.Source
)

// SourceOf names the Source of a value from the text before it.
func SourceOf(before string) Source { return spell.SourceOf(before) }

// Forms returns the spellings, other than value itself, in which Prepare and
// Prose write a value: for one place, and for that within a command or a string.
func Forms(value string) []string { return spell.Forms(value) }

// planner prepares one call.
type planner struct {
	*spell.Draft
	shell Shell
}

// Form is the syntax of a call's arguments.
type Form uint8

// The forms.
const (
	JSON   Form = iota // an object of arguments
	Script             // JavaScript that calls other tools, as Codex writes it
	Text               // free text, such as a patch
)

// Call is a whole tool call as the model wrote it.
type Call struct {
	Tool      string
	Form      Form
	Arguments string
}

// Shell is the kind of program that runs a command.
type Shell uint8

// The shells.
const (
	AutoShell  Shell = iota // decide by the tool and the operating system
	POSIX                   // Bash, zsh or sh
	PowerShell              // either edition
	Cmd                     // cmd.exe, or a shell of which nothing is known
)

// or returns s, or for AutoShell what a tool uses here: onWindows, or POSIX.
func (s Shell) or(onWindows Shell) Shell {
	switch {
	case s != AutoShell:
		return s
	case runtime.GOOS == "windows":
		return onWindows
	}
	return POSIX
}

// Plan is a call with its values put back. Offsets in its slots mean nothing.
type Plan struct {
	Arguments string // finished, every value exact for its place
	Covered   string // the same with secrets covered, to show the user
	Used      []Slot // all that were put back
	Gated     []Slot // the secrets among them that policy.secrets_in_calls decides on
	// Stop, if set, says why the call cannot be made exact, and the other
	// fields are empty. It holds no value.
	Stop string
}

// Prepare puts the values back into a call.
func Prepare(call Call, find Finder, shell Shell) Plan {
	d := planner{spell.NewDraft(find), shell}
	var render func(cover bool) string
	switch call.Form {
	case Script:
		render = d.script(call.Arguments)
	case Text:
		render = d.freeText(call.Tool, call.Arguments)
	default:
		render = d.objectOf(call.Tool, call.Arguments)
	}
	if len(d.Holes) == 0 {
		return Plan{Arguments: call.Arguments, Covered: call.Arguments}
	}
	var plan Plan
	for _, h := range d.Holes {
		if h.Stop != "" {
			return Plan{Stop: inexactReason(h.Label, h.Stop)}
		}
		plan.Used = append(plan.Used, h.Slot)
		if h.Secret && !h.Local {
			plan.Gated = append(plan.Gated, h.Slot)
		}
	}
	plan.Arguments, plan.Covered = render(false), render(true)
	return plan
}

// Question asks the user whether a call may have its secrets.
type Question struct {
	Tool, Covered string
	Secrets       []Origin
	Signalled     bool // the conversation holds an injection signal
}

// Origin says where the secret behind a label was found.
type Origin struct {
	Label string
	Where string // such as "a tool's result"; empty if no longer known
}

// Decision is the answer to a Question.
type Decision uint8

// The decisions.
const (
	Withhold Decision = iota
	AllowOnce
	AllowConversation
)

// InURL spells a value as it comes back in a URL, where an @ may stand as it is.
func InURL(value string) string { return spell.PercentEncode(value, "@") }
