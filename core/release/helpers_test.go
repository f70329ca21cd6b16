package release

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

var labelPattern = regexp.MustCompile(`(\\*)\[([A-Z]+_\d+)(\\*)\]|%5B([A-Z]+_\d+)%5D`)

// table finds the labels of its slots, whose keys are labels without brackets.
type table map[string]Slot

func (tb table) find(text string) (slots []Slot) {
	for _, m := range labelPattern.FindAllStringSubmatchIndex(text, -1) {
		start := m[0]
		var name string
		if m[8] >= 0 {
			name = text[m[8]:m[9]]
		} else {
			name = text[m[4]:m[5]]
			start = m[3] - min(m[3]-m[2], m[7]-m[6])
		}
		if slot, ok := tb[name]; ok {
			slot.Start, slot.End, slot.Label = start, m[1], "["+name+"]"
			slot.Secret, slot.Percent = strings.HasPrefix(name, "SECRET"), m[8] >= 0
			slots = append(slots, slot)
		}
	}
	return slots
}

var known = table{
	"SECRET_1":  {Value: "Xk9$vT2q!mR7"},
	"SECRET_2":  {Value: "p@ss/w&rd#42Zq"},
	"SECRET_3":  {Value: "plainKey42"},
	"SECRET_4":  {Value: "p%40ss", Source: SourceOf("url = postgres://app:")},
	"SECRET_5":  {Value: `a\"b\\c`, Source: SourceOf(`password = "`)},
	"SECRET_6":  {Value: "é/x", Spelling: `\u00e9\/x`},
	"SECRET_7":  {Value: "a#b$c", Source: SourceOf("the password is ")},
	"SECRET_8":  {Value: `q"t`},
	"PERSON_1":  {Value: "O'Connor"},
	"PERSON_2":  {Value: "José"},
	"EMAIL_1":   {Value: "a.b+c@example.org"},
	"PHONE_1":   {Value: "+1 (415) 555-0100"},
	"PHONE_2":   {Value: "4155550100", Number: true},
	"ADDRESS_1": {Value: "12 Elm St\nLeeds"},
	"IP_1":      {Value: "2001:db8::1"},
	"USER_1":    {Value: "jdoe"},
}

func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(out.String(), "\n")
}

// jsonCall makes a call from the names and values of its arguments.
func jsonCall(tool string, pairs ...string) Call {
	var members []string
	for i := 0; i < len(pairs); i += 2 {
		members = append(members, quote(pairs[i])+":"+quote(pairs[i+1]))
	}
	return Call{Tool: tool, Arguments: "{" + strings.Join(members, ",") + "}"}
}

const stopped = "STOPPED"

// argument returns one argument of a finished call, or stopped.
func argument(t testing.TB, plan Plan, name string) string {
	t.Helper()
	if plan.Stop != "" {
		return stopped
	}
	var args map[string]json.RawMessage
	var text string
	if json.Unmarshal([]byte(plan.Arguments), &args) != nil || json.Unmarshal(args[name], &text) != nil {
		t.Fatalf("no string %s in %s", name, plan.Arguments)
	}
	return text
}
