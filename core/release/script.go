package release

import (
	"slices"
	"strings"

	"tunic/core/release/internal/spell"
)

// script prepares JavaScript that calls other tools, such as
//
//	text(await tools.exec_command({cmd: "ls"}))
//
// A string that is written out as a tool's argument, or as a constant whose one
// use is such, is spelt for that tool. Any other may end up anywhere.
func (d planner) script(source string) func(cover bool) string {
	tokens, ok := tokenize(source)
	if !ok {
		source = d.Mark(source)
		d.Require(source, spell.InertMarks, "a script that Tunic cannot parse")
		return func(cover bool) string { return d.Fill(source, cover) }
	}
	s := &scriptReader{tokens: tokens, texts: map[int]string{}}
	var marked strings.Builder
	done := 0
	for i, t := range tokens {
		if t.kind == stringToken {
			marked.WriteString(d.outsideStrings(source[done:t.start]))
			var written string
			s.texts[i], written = d.markLiteral(t)
			marked.WriteString(written)
			done = t.start + len(t.text)
		}
	}
	marked.WriteString(d.outsideStrings(source[done:]))

	plain := s.onlyCallsTools()
	spelt := map[int]bool{}
	for i := range tokens {
		if name, ok := s.toolAt(i); ok {
			args, literals := s.arguments(i + 4)
			d.call(name, args, false)
			for _, literal := range literals {
				spelt[literal] = true
			}
		}
	}
	for i, text := range s.texts {
		if !spelt[i] {
			if tokens[i].whole && strings.HasPrefix(strings.TrimSpace(text), spell.PatchStart) {
				d.Patch(text)
			} else {
				d.Loose(text)
			}
		}
		for h := range d.In(text) {
			h.Local = h.Local && plain
		}
		d.ScriptString(text, tokens[i].quote, tokens[i].raw)
	}
	return func(cover bool) string { return d.Fill(marked.String(), cover) }
}

// outsideStrings marks and spells code, comments and regular expressions.
func (d planner) outsideStrings(code string) string {
	code = d.Mark(code)
	d.ScriptCode(code)
	return code
}

// markLiteral marks a string's labels both in its value and in its source.
func (d planner) markLiteral(t token) (value, source string) {
	decoded, offsets := t.decode()
	var values, sources strings.Builder
	done := 0
	for _, slot := range d.Find(decoded) {
		marker := d.Marker(slot, decoded[slot.Start:slot.End])
		values.WriteString(decoded[done:slot.Start] + marker)
		sources.WriteString(t.text[offsets[done]:offsets[slot.Start]] + marker)
		done = slot.End
	}
	return values.String() + decoded[done:], sources.String() + t.text[offsets[done]:]
}

// scriptReader finds the tool calls in a script.
type scriptReader struct {
	tokens []token
	texts  map[int]string // the marked value of each string, by its token
}

// is reports whether the tokens from i on are the given names and punctuation.
func (s *scriptReader) is(i int, texts ...string) bool {
	for j, text := range texts {
		if i+j < 0 || i+j >= len(s.tokens) || s.tokens[i+j].kind == stringToken || s.tokens[i+j].text != text {
			return false
		}
	}
	return true
}

func (s *scriptReader) isAny(i int, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return s.is(i, text) })
}

// toolAt returns the name in tools.NAME( if that starts at token i.
func (s *scriptReader) toolAt(i int) (string, bool) {
	if s.is(i, "tools", ".") && s.is(i+3, "(") && !s.is(i-1, ".") {
		return s.tokens[i+2].text, true
	}
	return "", false
}

// arguments returns the strings among the arguments that start at token i, and their tokens.
func (s *scriptReader) arguments(i int) (args fields, literals []int) {
	names := []string{"input"} // of the member being read, at each depth
	for ; i < len(s.tokens) && len(names) > 0; i++ {
		name := &names[len(names)-1]
		switch {
		case s.is(i, "("):
			return args, literals // what is computed cannot be followed
		case s.isAny(i, "{", "["):
			names = append(names, *name)
		case s.isAny(i, "}", "]", ")"):
			names = names[:len(names)-1]
		case s.is(i+1, ":") && s.isAny(i-1, "{", ","):
			*name = s.tokens[i].text
		case s.isAny(i-1, "(", "{", "[", ",", ":") && s.isAny(i+1, ")", "}", "]", ","):
			literal, fieldName := i, *name
			if s.tokens[i].kind == nameToken {
				if literal = s.constant(i); s.isAny(i-1, "{", ",") && s.isAny(i+1, "}", ",") && len(names) > 1 {
					fieldName = s.tokens[i].text // {cmd} is short for {cmd: cmd}
				}
			}
			if literal >= 0 && s.tokens[literal].kind == stringToken {
				args = append(args, field{name: fieldName, text: s.texts[literal], loose: !s.tokens[literal].whole})
				literals = append(literals, literal)
			}
		}
	}
	return args, literals
}

// constant returns the string that the name at token i was declared with, if
// nothing else uses the name, or else -1.
func (s *scriptReader) constant(i int) int {
	literal := -1
	for j := range s.tokens {
		if j == i || !s.is(j, s.tokens[i].text) || s.is(j-1, ".") || (s.is(j+1, ":") && s.isAny(j-1, "{", ",")) {
			continue
		}
		if literal >= 0 || !s.isAny(j-1, "const", "let", "var") || !s.is(j+1, "=") || j+3 >= len(s.tokens) ||
			(!s.is(j+3, ";") && s.tokens[j+3].kind != nameToken) {
			return -1
		}
		literal = j + 2
	}
	return literal
}

// onlyCallsTools reports whether the script computes nothing. One that does
// could stand in for a tool, or take apart what a tool echoes.
func (s *scriptReader) onlyCallsTools() bool {
	known := strings.Fields("const let var await text true false null JSON stringify output exit_code Promise all")
	declared, depth := map[string]bool{}, 0
	for i, t := range s.tokens {
		if s.is(i, "{") {
			depth++
		} else if s.is(i, "}") {
			depth--
		}
		_, calls := s.toolAt(i)
		_, called := s.toolAt(i - 2)
		switch {
		case t.kind == stringToken && t.whole, calls, called, t.kind == numberToken:
		case t.kind == nameToken && s.isAny(i-1, "const", "let", "var"):
			// After the block that declares it, a name is the built-in one again.
			if slices.Contains(known, t.text) || t.text == "tools" || depth != 0 {
				return false
			}
			declared[t.text] = true
		case t.kind == nameToken && (slices.Contains(known, t.text) || declared[t.text] && !s.is(i-1, ".")):
		case t.kind == nameToken && s.is(i+1, ":") && s.isAny(i-1, "{", ","):
		case s.is(i, "=") && s.isAny(i-2, "const", "let", "var"), s.is(i, "[") && s.isAny(i-1, "(", ":"):
		case !s.isAny(i, "(", ")", "{", "}", "]", ",", ";", ":", "."):
			return false
		}
	}
	return true
}
