package spell

import (
	"strings"

	"tunic/core/base/ascii"
)

// Nothing here parses PowerShell or cmd. A value goes where it needs no
// escaping under any reading, and otherwise the call is stopped.

var (
	inPowerShell = place{name: "a PowerShell command", escape: allowing(MildMarks + "%")}
	inCmd        = place{name: "a command for a shell that Tunic cannot parse", escape: allowing(WordMarks + " ")}

	powerShellLanguage = language{
		bare: place{name: inPowerShell.name, escape: bareWord},
		regions: []region{
			{open: "'", close: "'", multiline: true, place: inPowerShell}, {open: `"`, close: `"`, multiline: true, place: inPowerShell},
			lineComment("#"),
		},
	}
	cmdLanguage = language{
		bare:    place{name: inCmd.name, escape: bareWord},
		regions: []region{{open: `"`, close: `"`, place: inCmd}},
	}
	// PowerShell takes typographic quotes for plain ones.
	powerShellSingle = replacing("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").then(printable)
)

// bareWord passes what is one plain argument without quotes.
func bareWord(text string) (string, bool) {
	return text, MadeOf(text, InertMarks+"+/:") && !strings.HasPrefix(text, "@") && !strings.HasPrefix(text, "-")
}

// PowerShell spells a command for either edition.
func (d *Draft) PowerShell(text string) {
	// Leading statements such as $env:NAME = 'value' are exact for any value,
	// as long as nothing expands the variable into an argument or into code.
	const mostVariables = 64 // for each, the rest is searched
	for range mostVariables {
		name, rest, _ := strings.Cut(text, "=")
		value, rest, closed := strings.Cut(strings.TrimPrefix(strings.TrimLeft(rest, " "), "'"), "'")
		name = strings.TrimSpace(name)
		h := d.Only(value)
		if h == nil || !closed || !strings.Contains(text, "'"+value+"'") || !strings.HasPrefix(name, "$env:") || !MadeOf(name[5:], "_") ||
			strings.Contains(strings.ToLower(rest), strings.ToLower(name[5:])) || strings.HasPrefix(rest, "'") {
			break
		}
		h.put(place{name: inPowerShell.name, escape: powerShellSingle})
		text = strings.TrimLeft(rest, "; \r\n")
	}
	d.unparsed(powerShellLanguage, text)
}

// Cmd spells a command for cmd.exe, or for a shell of which nothing is known.
func (d *Draft) Cmd(text string) {
	d.unparsed(cmdLanguage, text)
	d.put(text, place{name: inCmd.name, escape: refusing("%")}) // a percent-encoded value may hold %NAME%
}

func (d *Draft) unparsed(l language, text string) {
	for h, at := range d.In(text) {
		lead := strings.TrimRightFunc(text[:at.start], func(r rune) bool { return r == ':' || (r < 128 && ascii.Is(byte(r), ascii.WordByte)) })
		if strings.HasSuffix(lead, "$") || strings.HasSuffix(text[:at.start], "`") {
			h.fail("a command, right after an escape or a variable")
		}
	}
	l.fill(d, text)
}
