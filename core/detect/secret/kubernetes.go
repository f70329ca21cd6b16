package secret

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// manifestReach is how far after "kind: Secret" its data may start.
const manifestReach = 64 << 10

// maxEmptyData is how much text may be read in vain for one "data", and again for the next.
const maxEmptyData = 1 << 10

// kindAt returns the value of the "kind" member that starts at i, or "".
func kindAt(s *scan.Scanner, i int) string {
	end := s.SkipAny(i, "kind:", `kind":`, `kind\":`, `kind" :`, "kind':")
	if end == i {
		return ""
	}
	start := s.SkipAny(s.Run(end, ascii.Blank, 4), `"`, `\"`, "'")
	return s.Text[start:s.Run(start, ascii.Letter, words.MaxLength)]
}

// manifestKind notes whether the data that follows is a Secret's.
func manifestKind(s *scan.Scanner, start, _ int) {
	switch kindAt(s, start) {
	case "Secret":
		s.Done.SecretManifest = start + manifestReach
	case "ConfigMap":
		s.Done.SecretManifest = 0
	}
}

// manifestData finds the values under the "data" or "stringData" of a Kubernetes Secret.
// kubectl sorts the members, so the kind may come after them.
func manifestData(s *scan.Scanner, start, end int) {
	plain := s.Follows(start, "string")
	if plain {
		start -= len("string")
	}
	if start < s.Done.Manifest || !s.StartsWord(start) || ascii.OneOf(s.At(start-1), "_.") {
		return
	}
	var values []scan.Span
	var next int
	if open := s.Run(end, ascii.Blank, 4); s.At(open) == '{' {
		values, next = bracedValues(s, open+1, plain)
	} else if s.LineEnd(open) > open {
		values, next = indentedValues(s, s.LineEnd(open), plain)
	}
	// Another "data" may stand within one that gave nothing, but a long one is not read again for each.
	if len(values) > 0 || next-start > maxEmptyData {
		s.Done.Manifest = next
	}
	if len(values) == 0 || !plain && !isSecretManifest(s, start, next) {
		return
	}
	for _, v := range values {
		if !isPlaceholder(s.Text[v.Start:v.End]) {
			s.Report(v.Start, v.End, scan.Secret, "kubernetes")
		}
	}
}

func isSecretManifest(s *scan.Scanner, start, next int) bool {
	const between = ascii.Space | ascii.Quote | ascii.Digit | ascii.High
	next = s.Run(s.SkipAny(s.Run(next, between, 64), ",", `\`), between, 64)
	if i := s.SkipAny(next, "immutable: true", `immutable": true,`, `immutable":true,`); i > next {
		next = s.Run(i, between, 64)
	}
	if kind := kindAt(s, s.SkipAny(next, `\"`)); kind != "" {
		return kind == "Secret"
	}
	return start < s.Done.SecretManifest || s.SkipAny(next, "type: opaque", "type: kubernetes.io/") > next
}

// entryValue returns where the value of the entry at i starts, or 0 if there is no entry.
func entryValue(s *scan.Scanner, i int) int {
	name := s.SkipAny(i, `"`, `\"`, "'")
	end := s.Run(name, ascii.URLSafe|ascii.Dot, scan.MaxDomain)
	colon := s.Run(s.SkipAny(end, `"`, `\"`, "'"), ascii.Blank, 1)
	if end == name || s.At(name) == '-' || s.At(colon) != ':' {
		return 0
	}
	return s.Run(colon+1, ascii.Blank, 32)
}

// bracedValues reads the members of a JSON object from i on, and returns how far it has read. Unless plain, all must be base64.
func bracedValues(s *scan.Scanner, i int, plain bool) (values []scan.Span, end int) {
	for limit := i + scan.MaxValue; i < limit; {
		i = s.Run(i, ascii.Space, scan.MaxToken)
		if s.StartsLine(s.RunBack(i, ascii.Blank, 8)) {
			i = s.Run(s.AfterLineNumber(i), ascii.Blank, scan.MaxToken)
		}
		if s.At(i) == '}' {
			return values, i + 1
		}
		start := entryValue(s, i)
		if start == 0 {
			return nil, i
		}
		v := readValue(s, start)
		if !v.quoted && v.End-v.Start > maxEmptyData && strings.Contains(s.Text[v.Start:v.End], ":{") {
			return nil, v.End
		}
		if !plain && !ascii.Only(s.Text[v.Start:v.End], ascii.Base64Std) {
			return nil, i
		}
		values, i = append(values, v.Span), s.SkipAny(s.SkipAny(v.End, `"`, `\"`, "'"), ",")
	}
	return values, i
}

// indentedValues reads the entries of a YAML mapping from the line at i on, and returns its end.
func indentedValues(s *scan.Scanner, i int, plain bool) (values []scan.Span, end int) {
	indent := -1
	for limit := i + scan.MaxValue; i < limit && !s.Ended(i); {
		margin := s.SkipAny(s.AfterLineNumber(i), "+")
		first := s.Run(margin, ascii.Blank, scan.MaxToken)
		start := entryValue(s, first)
		switch {
		case s.EndsLine(first) && (indent >= 0 || s.At(first) == '#'):
			start = 0
		case indent < 0 && (start == 0 || first == margin), first-margin < indent, first-margin == indent && start == 0:
			return values, margin
		case indent < 0:
			indent = first - margin
		case first-margin > indent: // a line of a block
			start = first
		}
		stop := first
		for stop < limit && !s.Ended(stop) && !s.Is(stop, ascii.LineBreak) && (plain || s.LineEnd(stop) == stop) {
			if stop++; !plain && start > 0 && stop > start && !s.Is(stop-1, ascii.Base64Std|ascii.Quote|ascii.Blank) && endsBase64(s, start, stop-1) {
				return values, margin
			}
		}
		if v := scalar(s, start, stop); start > 0 && v.End > v.Start {
			values = append(values, v)
		}
		i = max(s.LineEnd(stop), stop+1)
	}
	return values, min(i, len(s.Text))
}

// endsBase64 reports whether the sign at i shows that the value at start is neither base64 nor a template.
func endsBase64(s *scan.Scanner, start, i int) bool {
	return !ascii.OneOf(s.At(start), "|>{$<") && !ascii.OneOf(s.At(start+1), "{$<") &&
		start >= s.Done.SecretManifest && !strings.Contains(s.Text[start:i+1], " #")
}

// scalar returns the YAML value from start to the end of its line, less its quotes or comment.
func scalar(s *scan.Scanner, start, end int) scan.Span {
	if start == 0 || start >= end {
		return scan.Span{}
	}
	text := s.Text[start:end]
	if closing := strings.LastIndexByte(text, text[0]); ascii.Classes[text[0]]&ascii.Quote != 0 && closing > 0 {
		return scan.Span{Start: start + 1, End: start + closing}
	}
	text, _, _ = strings.Cut(text, " #")
	return scan.Span{Start: start, End: start + len(strings.TrimRight(text, " \t"))}
}
