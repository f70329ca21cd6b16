package spell

import (
	"path"
	"strings"
)

// FileFiller returns the filler for a file's contents, by its name.
func FileFiller(file string) Filler {
	name := strings.ToLower(path.Base(strings.ReplaceAll(file, `\`, "/")))
	for _, suffix := range []string{".example", ".sample", ".template", ".dist", ".bak", ".tmp", ".new"} {
		name = strings.TrimSuffix(name, suffix)
	}
	extension := strings.TrimPrefix(path.Ext(name), ".")
	switch extension {
	case "json", "jsonc", "json5", "jsonl", "ndjson", "ipynb":
		return jsonLanguage.fill
	case "yaml", "yml":
		return (*Draft).yaml
	case "toml":
		return toml.fill
	case "go":
		return golang.fill
	case "py", "pyi":
		return python.fill
	case "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx":
		return javaScript.fill
	case "c", "h", "cc", "cpp", "hpp", "m", "java", "cs", "rs", "swift", "scala", "lua", "r", "zig", "proto", "css":
		return cLike.fill
	case "kt", "kts", "groovy", "gradle", "dart":
		return dollarStrings.fill
	case "php":
		return php.fill
	case "rb", "ex", "exs":
		return ruby.fill
	case "pl", "pm":
		return perl.fill
	case "tf", "tfvars", "hcl":
		return terraform.fill
	case "sql":
		return anySQL.fill
	case "html", "htm", "xml", "svg", "plist", "vue", "svelte", "csproj", "xaml":
		return markup.fill
	case "csv":
		return (*Draft).csv
	case "sh", "bash", "zsh", "bashrc", "zshrc", "zshenv", "zprofile", "profile", "bash_profile", "envrc":
		return (*Draft).Command
	case "ps1", "psm1":
		return (*Draft).PowerShell
	case "bat", "cmd":
		return (*Draft).Cmd
	case "md", "markdown", "mdx", "txt", "rst", "adoc", "log", "eml", "pem", "key", "tsv":
		return (*Draft).Plain
	case "properties":
		return language{bare: place{name: "a properties file", escape: cString(""), fits: fitsString(""), source: Assigned}}.fill
	case "ini", "cfg", "conf", "cnf", "npmrc", "gitconfig", "service":
		return settings(false)
	}
	switch {
	case extension == "env", strings.HasPrefix(name, ".env"):
		return settings(true)
	case strings.HasPrefix(name, "dockerfile"), name == "makefile", extension == "mk":
		return language{bare: place{name: "a build file", escape: allowing(MildMarks), fits: fitsString(""), source: Assigned}}.fill
	}
	return (*Draft).unknownFile
}

func (d *Draft) unknownFile(text string) {
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case !strings.HasPrefix(first, "#!"):
		if !d.Data(text) {
			d.Plain(text)
		}
	case strings.Contains(first, "python"):
		python.fill(d, text)
	case strings.Contains(first, "node"):
		javaScript.fill(d, text)
	case strings.Contains(first, "sh"):
		d.Command(text)
	default:
		d.unknownScript(text)
	}
}

// settings returns the filler for lines of names and values. Only in a .env
// file is it known that quotes may be added around a value.
func settings(dotenv bool) Filler {
	double := quoted(`"`, "")
	double.multiline = true
	strs := language{bare: place{name: "a line of settings", escape: oneLine}, regions: []region{double, raw("'", true)}}
	return func(d *Draft, text string) {
		for line := range strings.Lines(text) {
			name, value, _ := strings.Cut(line, "=")
			value = strings.TrimSpace(value)
			language{bare: strs.bare}.fill(d, name)
			switch h := d.Only(value); {
			case dotenv && h != nil && needsQuotes(h):
				h.put(place{name: "a .env file, without quotes", escape: refusing("'\r").then(surround("'"))})
			case strings.HasPrefix(value, `"`), strings.HasPrefix(value, "'"):
				strs.fill(d, value)
			default:
				language{bare: strs.bare}.fill(d, value)
			}
		}
	}
}

// needsQuotes reports whether a value would be misread after NAME=. One that
// may have been read from such a line goes back as it was.
func needsQuotes(h *Hole) bool {
	if h.matching || h.encoded || h.pattern {
		return false
	}
	if h.Source == Assigned || h.Source == Unknown {
		return strings.Contains(h.text, "\n")
	}
	return !MadeOf(h.text, WordMarks+",%!^")
}

func surround(quote string) escaper {
	return func(text string) (string, bool) { return quote + text + quote, true }
}

func (d *Draft) csv(text string) {
	quote := refusing("\r").then(doubleDoubles) // some readers drop it
	for i, part := range strings.Split(text, `"`) {
		if i%2 == 1 {
			d.urls(part)
			d.put(part, place{name: "a CSV field", escape: quote, fits: fitsDoubled(`"`), source: DoubleQuoted})
			continue
		}
		for field := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
			d.urls(field)
			if h := d.Only(field); h != nil && strings.ContainsAny(h.text, ",\"\r\n") {
				h.put(place{name: "a CSV field", escape: quote.then(surround(`"`))})
			} else {
				d.put(field, place{name: "part of a CSV field without quotes", escape: refusing(",\"\r\n")})
			}
		}
	}
}

// Edit spells an edit: before must match the file, and after takes its place.
// A value whose line begins alike in both is carried over byte for byte.
func (d *Draft) Edit(fill Filler, before, after string) {
	type context struct{ label, lead string }
	contextOf := func(h *Hole, text string, at Span) context {
		lead := text[max(0, at.start-32):at.start]
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		if previous := strings.LastIndex(lead, markerEnd); previous >= 0 {
			lead = lead[previous:]
		}
		return context{h.Label, strings.TrimLeft(lead, " \t")}
	}
	for h := range d.In(before) {
		h.matching = true
	}
	fill(d, before)
	matched := map[context]string{}
	for h, at := range d.In(before) {
		if h.Stop != "" {
			h.text, h.Stop = h.Value, "" // at worst the edit finds no match, and says so
		}
		h.matching = false
		matched[contextOf(h, before, at)] = h.text
	}
	fill(d, after)
	for h, at := range d.In(after) {
		if text, ok := matched[contextOf(h, after, at)]; ok {
			h.text, h.Stop = text, ""
		}
	}
}

// Notebook spells a cell of a Python notebook, some of whose lines go to a shell.
func (d *Draft) Notebook(source string) {
	for line := range strings.Lines(source) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, "!") || strings.HasPrefix(trimmed, "%") || strings.HasPrefix(source, "%%") {
			d.put(line, asCode)
		}
	}
	python.fill(d, source)
}
