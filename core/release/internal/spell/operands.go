package spell

import (
	"slices"
	"strings"

	"tunic/core/release/internal/shell"
)

// arguments spells the holes in the words of an invocation. What the program
// prints goes to output, and is then run if outputRuns.
func (d *Draft) arguments(run invocation, output Filler, outputRuns bool) {
	for i, w := range run.words[:len(run.words)-len(run.args)] {
		if i == 0 {
			d.put(w.Text, place{name: "the name of a program", escape: allowing(MildMarks)})
		} else {
			d.argument(w.Text)
		}
	}
	switch run.name {
	case "echo":
		d.echo(run.args, output)
		return
	case "printf":
		d.printf(run.args, output, outputRuns)
		return
	}
	for i, arg := range run.args {
		if !d.Marked(arg.Text) {
			continue
		}
		if outputRuns {
			d.put(arg.Text, asCode)
		}
		switch {
		case run.isCode(i):
			d.code(run, i)
		case slices.Contains(greps, run.name):
			d.grepArgument(run, i)
		case run.name == "curl":
			d.curlArgument(run, i)
		case run.followsOption(i, 1, "-v") && strings.HasSuffix(run.name, "awk"):
			d.put(arg.Text, place{name: "a variable of awk", escape: cString("")})
		case run.name == "apply_patch":
			d.Patch(arg.Text)
		case slices.Contains(plainPrograms, run.name), i > 0 && slices.Contains(textOptions, run.args[i-1].Text):
			d.Data(arg.Text)
		default:
			d.argument(arg.Text)
		}
	}
}

// argument spells a word for a program of which nothing is known. One with
// spaces or brackets may be a script.
func (d *Draft) argument(text string) {
	if !d.Data(text) && strings.ContainsAny(text, " \n;('\"") {
		for h := range d.In(text) {
			if !h.encoded {
				h.put(place{name: "an argument that may be a script", escape: allowing(MildMarks)})
			}
		}
	}
	d.Patterns(text)
}

func (d *Draft) code(run invocation, i int) {
	text, last := run.args[i].Text, i == len(run.args)-1
	fill, _ := interpreter(run.name)
	switch {
	case run.name == "sed", run.name == "gsed":
		d.sed(text)
	case fill != nil:
		fill(d, text)
	case !slices.Contains(reparsers, run.name):
		d.unknownScript(text)
	case last && strings.Contains(text, " ") && (len(run.args) == 1 || (run.name == "ssh" && len(run.operands()) == 2)):
		d.Command(text)
	default:
		d.put(text, place{name: asCode.name, escape: allowing(WordMarks)})
	}
}

func (d *Draft) echo(args []shell.Word, output Filler) {
	var printed []string
	for _, arg := range args {
		printed = append(printed, arg.Text)
	}
	for len(printed) > 0 && slices.Contains(words("-n -e -ne -en"), printed[0]) {
		printed = printed[1:]
	}
	text := strings.Join(printed, " ")
	output(d, text)
	d.put(text, place{name: "echo, whose backslashes depend on the shell (printf '%s' has no such trouble)", escape: refusing(`\`)})
}

func (d *Draft) printf(args []shell.Word, output Filler, outputRuns bool) {
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	// Lay out what will be printed, so that each value is spelt for where it lands.
	format := shell.UnescapeC.Replace(args[0].Text)
	around := strings.Split(strings.ReplaceAll(format, "%%", "0"), "%s")
	if strings.Contains(strings.Join(around, ""), "%") || strings.HasPrefix(format, "-") || len(around) == 1 ||
		len(args)/(len(around)-1)*len(format) > shell.MaxCommand { // the format is printed again for each round of arguments
		output(d, format)
		for _, arg := range args[1:] {
			if outputRuns {
				d.put(arg.Text, asCode)
			}
			d.put(arg.Text, place{name: "printf, other than through %s", escape: allowing(MildMarks)})
		}
	} else {
		var printed strings.Builder
		for round := range slices.Chunk(args[1:], len(around)-1) {
			for i, text := range around {
				if printed.WriteString(text); i < len(round) {
					printed.WriteString(round[i].Text)
				}
			}
			if d.Marked(format) {
				break // its values are spelt once, however often they are printed
			}
		}
		if len(args) > len(around) && d.Marked(format) || len(args) == 1 {
			for _, arg := range args {
				d.put(arg.Text, asCode)
			}
		}
		output(d, printed.String())
	}
	d.put(args[0].Text, place{escape: escapePrintf})
}

func (d *Draft) grepArgument(run invocation, i int) {
	text := run.args[i].Text
	switch {
	case !run.scripts[i]:
		d.Patterns(text)
	case run.fixed:
		d.put(text, place{name: "a search", escape: oneLine})
	default:
		d.Regexp(text)
	}
}

func (d *Draft) curlArgument(run invocation, i int) {
	text := run.args[i].Text
	switch {
	case run.followsOption(i, 1, "-H --header -u --user --data-urlencode --form-string"):
		if !run.followsOption(i, 1, "--data-urlencode --form-string") {
			d.put(text, place{name: "a header", escape: oneLine})
		}
	case run.followsOption(i, 1, "-F --form"):
		d.put(text, place{name: "a form field of curl (--form-string has no such trouble)", escape: func(text string) (string, bool) {
			return text, MadeOf(text, MildMarks) && !strings.HasPrefix(text, "@")
		}})
	case d.Data(text):
	case run.followsOption(i, 1, "-d --data --data-raw --data-binary") && strings.Contains(text, "=") && !strings.ContainsAny(text, " {<"):
		d.urls("form://host?" + text)
	default:
		d.argument(text)
		if h := d.Only(text); h != nil && strings.HasPrefix(h.text, "@") {
			h.fail("an argument that curl would take for a file's name")
		}
	}
}

// sed spells a script of substitutions and of commands on matching lines.
// Anything else in it ends the reading, and leaves the rest to plain values.
func (d *Draft) sed(script string) {
	rest := script
	// field cuts rest at the next delimiter, and spells the holes before it.
	field := func(delimiter string, fill func(string)) bool {
		length, closed := region{close: delimiter, backslash: true}.end(rest)
		if !closed || !strings.Contains("/#,:|!@~", delimiter) {
			return false
		}
		text := rest[:length]
		fill(text)
		escape := backslashing(delimiter)
		if delimiter == "|" { // \| is an alternation to some
			escape = refusing(delimiter)
		}
		for h, at := range d.In(text) {
			if h.put(place{name: "a sed script", escape: escape}); afterBackslash(text[:at.start]) {
				h.fail("a sed script")
			}
		}
		rest = rest[length+1:]
		return true
	}
	replacement := func(text string) {
		d.urls(strings.ReplaceAll(text, `\/`, "/"))
		for h := range d.In(text) {
			// The file's syntax is not known here, so nothing that would need escaping in it.
			h.put(place{name: "a sed script", escape: refusing("\"'\\\r\n").then(escapeSed)})
		}
	}
	for ok := true; ok; {
		rest = strings.TrimLeft(rest, "0123456789,$!;{} \ngIpd")
		switch {
		case strings.HasPrefix(rest, "/"):
			rest = rest[1:]
			ok = field("/", d.Regexp)
		case len(rest) > 1 && rest[0] == 's':
			delimiter := rest[1:2]
			rest = rest[2:]
			ok = field(delimiter, d.Regexp) && field(delimiter, replacement)
		default:
			ok = false
		}
	}
	if rest != "" {
		// The flag e runs what a substitution made.
		if strings.HasPrefix(rest, "e") {
			rest = script
		}
		d.put(rest, place{name: "a sed script", escape: allowing(InertMarks)})
	}
}

// Argv spells a command that is given as a list of words, with no shell.
func (d *Draft) Argv(args []string) {
	var all []shell.Word
	for _, arg := range args {
		all = append(all, shell.Word{Text: arg})
	}
	d.arguments(newInvocation(all), asData, false)
}
