package secret

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// pairReach is how far from a value the name that goes with it may stand.
const pairReach = 240

// pairedValue finds the value of a member called "value", if its neighbours say that it is secret:
// {"name": "DB_PASSWORD", "value": …}, Terraform's outputs, AWS's parameters, --name x --value y.
func pairedValue(s *scan.Scanner, start, end int) {
	if start < s.Done.Value || s.Is(start-1, ascii.Alnum) && !s.Follows(start, "parameter", "secret", "string", "default") {
		return
	}
	i := s.SkipAny(s.Run(s.SkipAny(end, `"`, `\"`, "'"), ascii.Blank, 32), ":", "=>", "=", ">")
	if s.Follows(start, "--") && s.At(end) == ' ' {
		i = end
	} else if !ascii.OneOf(s.At(i-1), ":=>") {
		return
	}
	element := s.At(end) == '>'
	i = s.Run(i, ascii.Blank, 32)
	if !s.Is(i, ascii.Quote) && s.At(i) != '\\' && ascii.OneOf(s.At(s.RunBack(i, ascii.Blank, 32)-1), "=>") && s.Is(i-1, ascii.Blank) {
		return // an expression
	}
	before := neighboursBefore(s, start)
	v := readValue(s, i)
	if v.End-v.Start > scan.MaxName {
		s.Done.Value = v.End
	}
	if v.End-v.Start < 4 || element && !s.Has(v.End, "</") || !v.quoted && !element && s.At(end) != ' ' && !s.EndsLine(v.End) && s.At(end) != '=' {
		return
	}
	kind, name := pairSecrecy(before, true)
	if kind < tokenName && !strings.Contains(s.Text[v.Start:v.End], " ") {
		if later, laterName := pairSecrecy(neighboursAfter(s, v.End), false); later > kind && (name == "" || laterName == markedSecret) {
			kind, name = later, laterName
		}
	}
	v.quoted = v.quoted || element || !isCode(s.Text[v.Start:v.End]) && s.EndsLine(v.End) && !ascii.OneOf(s.At(v.End), ",;")
	if kind != notSecret && isSecret(s, kind, colonLink, name, v) {
		s.Report(v.Start, v.End, scan.Secret, "name-and-value")
		s.Done.Value = v.End
	}
}

// neighboursBefore returns the members of the object that holds i up to there, with the object's own name.
func neighboursBefore(s *scan.Scanner, i int) string {
	text := s.Text[max(0, i-pairReach):i]
	for _, boundary := range []string{"}", "- ", "\n\n", "/>", "</property>", "</value>", "</string>", "&&", ";"} {
		if k := strings.LastIndex(text, boundary); k >= 0 {
			text = text[k+len(boundary):]
		}
	}
	return text
}

// neighboursAfter returns the further members of the object that holds i.
func neighboursAfter(s *scan.Scanner, start int) string {
	i := start
	for lines := 0; i < start+pairReach && lines < 4 && !s.Ended(i) && !ascii.OneOf(s.Text[i], "{};") &&
		s.SkipAny(i, " - ", "\n- ", "\n\n", "/>", "</p") == i; i++ {
		if s.Text[i] == '\n' {
			lines++
		}
	}
	return s.Text[start:i]
}

// markedSecret stands for the name of a value that a flag beside it calls secret.
const markedSecret = "password"

// pairSecrecy judges the neighbours of a value by the last name among them, and returns that name.
func pairSecrecy(text string, withParent bool) (kind secrecy, name string) {
	fields := strings.FieldsFunc(text, func(r rune) bool {
		return r >= utf8.RuneSelf || ascii.Classes[r]&(ascii.URLSafe|ascii.Dot) == 0 && r != '/' && r != '{'
	})
	for i := 1; i < len(fields); i++ {
		switch member, value := strings.TrimLeft(fields[i-1], "-"), strings.TrimSuffix(fields[i], "/"); {
		case words.LookUp(secretFlags, member) && strings.EqualFold(value, "true"), strings.EqualFold(member, "type") && words.LookUp(secretTypes, value):
			return passwordName, markedSecret
		case words.LookUp(nameMembers, member) && value != "{":
			kind, name = secrecyOf(strings.TrimSuffix(value, "/name")), value
		case withParent && value == "{" && secrecyOf(member) != notSecret:
			kind, name = secrecyOf(member), member
		case withParent && strings.HasPrefix(value, "{"):
			kind, name = notSecret, ""
		}
	}
	if withParent && name == "" && len(fields) > 0 && strings.HasSuffix(strings.TrimRight(text, " \t"), ":\n") { // YAML's parent
		return secrecyOf(fields[len(fields)-1]), fields[len(fields)-1]
	}
	return kind, name
}

var (
	nameMembers = words.Set("name key keyname parameterkey parametername optionname variable setting property id label n")
	secretFlags = words.Set("sensitive secret secured issecret is_secret masked")
	secretTypes = words.Set("securestring secret password concealed")
)

// elementPair finds the value in <key>password</key><string>…</string> and <entry key="password">…</entry>.
func elementPair(s *scan.Scanner, kind secrecy, name string, end int) {
	i := s.SkipAny(end, `">`, "'>")
	if i > end && !s.Follows(s.RunBack(end, ascii.URLSafe|ascii.Dot, scan.MaxName)-1, "key=", "name=") {
		return
	}
	if i == end {
		i = s.SkipAny(s.Run(s.SkipAny(end, "</key>"), ascii.Space, 32), "<string>")
	}
	if s.At(i-1) == '>' {
		secretValue(s, kind, literalLink, name, i)
	}
}

// generatedReach is how far after its type a Terraform resource has its result.
const generatedReach = 2 << 10

// generatedPassword notes a Terraform resource whose "result" is a password.
func generatedPassword(s *scan.Scanner, _, end int) { s.Done.Generated = end + generatedReach }

// generatedResult finds that password, which may hold any sign.
func generatedResult(s *scan.Scanner, start, end int) {
	if start >= s.Done.Generated || !s.StartsWord(start) {
		return
	}
	how, i := readLink(s, end)
	if how != colonLink && how != spacedLink || !s.Is(i, ascii.Quote) && s.At(i) != '\\' {
		return
	}
	if v := readValue(s, i); v.quoted && v.End-v.Start >= 6 {
		s.Report(v.Start, v.End, scan.Secret, "terraform")
	}
}
