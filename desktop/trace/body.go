package trace

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
)

// Bodies returns the request's JSON as the tool wrote it and as it was handed
// on, indented, with the secrets among findings covered. It takes time linear in the body.
func (t Trace) Bodies(findings []Finding) (written, sent string) {
	if t.request == nil {
		return "", ""
	}
	secrets := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Category != detect.Secret })
	slices.SortStableFunc(secrets, func(a, b Finding) int { return len(b.Value) - len(a.Value) })
	indent := func(body []byte, cover string) string {
		var pairs []string
		for _, secret := range secrets {
			pairs = append(pairs, secret.Value, cover)
		}
		var out bytes.Buffer
		if json.Indent(&out, body, "", "  ") != nil {
			return ""
		}
		if pairs == nil {
			return out.String()
		}
		return coverValues(out.String(), strings.NewReplacer(pairs...))
	}
	return indent(t.request.Original, Covered), indent(t.SentBody(), InClear)
}

var jsonValue = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-\d][-+.\deE]*`)

// coverValues looks at decoded strings, since JSON has many spellings for one.
func coverValues(body string, secrets *strings.Replacer) string {
	return jsonValue.ReplaceAllStringFunc(body, func(raw string) string {
		text := raw
		if raw[0] == '"' {
			text = jsontree.Unescape(raw[1 : len(raw)-1])
		}
		if covered := secrets.Replace(text); covered != text {
			return jsontree.Quote(covered)
		}
		return raw
	})
}

// ProviderError returns the texts of the provider's own error on one line, or "".
func (t Trace) ProviderError() string {
	if t.State != Failed || t.Fault != nil {
		return ""
	}
	var lines []string
	for _, p := range t.Answer {
		lines = append(lines, Cover(p).After)
	}
	return strings.Join(strings.FieldsFunc(strings.Join(lines, "\n"), func(r rune) bool { return r == '\n' || r == '\r' }), " · ")
}
