package spell

import "strings"

const PatchStart = "*** Begin Patch"

// patchHeaders start the lines that name a file.
var patchHeaders = []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "}

// Patch spells a patch in the format of OpenAI's apply_patch.
func (d *Draft) Patch(text string) {
	file, start, at := "", 0, 0
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "*** ") {
			d.Hunks(file, text[start:at])
			d.put(line, place{name: "the name of a file", escape: oneLine})
			start = at + len(line)
			for _, header := range patchHeaders {
				if name, ok := strings.CutPrefix(line, header); ok {
					file = strings.TrimSpace(name)
				}
			}
		}
		at += len(line)
	}
	d.Hunks(file, text[start:])
}

// Hunks spells the changes to one file.
func (d *Draft) Hunks(file, diff string) {
	if !d.Marked(diff) {
		return
	}
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			after.WriteString(line[1:])
		case '-':
			before.WriteString(line[1:])
		case '@':
			before.WriteString(strings.TrimLeft(line, "@ "))
		default:
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
		}
	}
	d.Edit(FileFiller(file), before.String(), after.String())
	for line := range strings.Lines(diff) {
		escape := oneLine
		if sign := line[:1]; strings.Contains("+- ", sign) && d.Marked(line) {
			escape = refusing("\r").then(replacing("\n", "\n"+sign))
		}
		d.put(line, place{name: "a patch", escape: escape})
	}
}
