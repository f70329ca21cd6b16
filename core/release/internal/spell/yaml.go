package spell

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML is read by lines, since an edit or a template is no whole document.
var (
	// yamlLead matches what stands before a line's value: dashes, a key, an anchor or a tag.
	yamlLead  = regexp.MustCompile(`^(\s*(?:- +)*)((?:"[^"]*"|'[^']*'|[^\s"'#\[{][^#]*?):(?:\s+|$))?(?:[&!]\S+\s+)*`)
	yamlBlock = regexp.MustCompile(`^[|>][-+0-9]*\s*(?:#.*)?$`)
	yamlFlow  = language{
		bare:    place{name: "a YAML list or map, without quotes", escape: allowing("_-.@+/= ()").then(plainYAML)},
		regions: []region{quoted(`"`, ""), yamlSingle(), lineComment(" #")},
	}
)

func yamlSingle() region {
	r := doubled("'", doubleSingles.then(printable))
	r.place.fits, r.place.source = func(text string) bool { return fitsDoubled("'")(text) && !strings.Contains(text, "\n") }, SingleQuoted
	return r
}

func (d *Draft) yaml(text string) {
	parent, folded := -1, false // the indentation of the key whose block scalar is being read
	for rest := text; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSuffix(line, "\r")
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if parent >= 0 && (indent > parent || indent == len(line)) {
			d.yamlBlockLine(line, line[:indent], folded)
			continue
		}
		parent = -1
		lead := yamlLead.FindStringSubmatch(line)
		dashes, key, value := lead[1], lead[2], line[len(lead[0]):]
		d.yamlScalar(strings.TrimSuffix(strings.TrimSpace(key), ":"))
		d.put(lead[0][len(dashes)+len(key):], place{name: "a YAML anchor", escape: allowing(InertMarks)})
		if yamlBlock.MatchString(value) {
			parent, folded = indent, value[0] == '>'
			if key != "" {
				parent = len(dashes)
			}
		}
		if length := openYAMLString(value, rest); length > 0 {
			d.put(value+rest[:length], place{name: "a YAML string of several lines", escape: allowing(MildMarks)})
			rest = rest[length:]
			continue
		}
		d.yamlScalar(value)
	}
}

// openYAMLString returns how much of rest belongs to a string that value leaves open.
func openYAMLString(value, rest string) int {
	if value == "" || (value[0] != '"' && value[0] != '\'') {
		return 0
	}
	r := region{close: value[:1], backslash: value[0] == '"', multiline: true}
	if _, closed := r.end(value[1:]); closed {
		return 0
	}
	length, _ := r.end(rest)
	return min(length+1, len(rest))
}

func (d *Draft) yamlBlockLine(line, indent string, folded bool) {
	d.urls(line)
	d.Patterns(line)
	for h, at := range d.In(line) {
		h.put(place{name: "a YAML block", escape: func(text string) (string, bool) {
			_, ok := printable(strings.ReplaceAll(text, "\n", ""))
			// White space at either end would be taken for indentation, or trimmed.
			edges := (at.start == len(indent) && text != strings.TrimLeft(text, " \t\n")) || strings.HasSuffix(text, "\n")
			return strings.ReplaceAll(text, "\n", "\n"+indent), ok && !edges && (!folded || !strings.Contains(text, "\n"))
		}})
	}
}

func (d *Draft) yamlScalar(text string) {
	if !d.Marked(text) {
		return
	}
	if strings.ContainsAny(text[:1], `"'[{`) {
		yamlFlow.fill(d, text)
		return
	}
	scalar, comment, _ := strings.Cut(" "+text, " #")
	lineComment("#").fill(d, comment)
	scalar = strings.TrimSpace(scalar)
	d.urls(scalar)
	d.Patterns(scalar)
	if !d.Marked(scalar) || isPlainYAML(d.Fill(scalar, false)) {
		return
	}
	if h := d.Only(scalar); h != nil {
		h.put(place{name: "YAML", escape: inDoubles.then(surround(`"`))})
		return
	}
	// The text around the values may be at fault, as in a template.
	d.put(scalar, place{name: "part of a YAML value without quotes", escape: allowing("_-.+/=")})
}

func plainYAML(text string) (string, bool) { return text, isPlainYAML(text) }

// isPlainYAML reports whether text, without quotes, is read as itself.
func isPlainYAML(text string) bool {
	var document struct{ Value yaml.Node }
	if _, ok := printable(text); !ok || yaml.Unmarshal([]byte("value: "+text), &document) != nil {
		return false
	}
	return document.Value.Kind == yaml.ScalarNode && document.Value.Value == text && !strings.Contains(text, "\t")
}
