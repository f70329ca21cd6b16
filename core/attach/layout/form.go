package layout

import (
	"regexp"
	"strings"
)

// A form has a field's name beside or above its value, where a table has one
// heading over many. Forms are written as "name: value", which is how the
// detectors know a password or a date of birth.

var fieldName = regexp.MustCompile(`(?i)^([\pL'/().,-]+ ){0,3}(((sur|fore|user|first|last)?names?|birth|birthday|born|dob|password|passphrase|pin|cvv|cvc|` +
	`token|key|secret|(tele)?phone|tel|mobile|fax|e-?mail|address|number|no|nr|id|ssn|iban|account|card|passport|licen[cs]e|` +
	`holder|patient|customer|employee|applicant|tenant|contact)(\(s\))?\.?:?|#)$`)

func isFieldName(text string) bool { return len(text) <= 48 && fieldName.MatchString(text) }

// isForm reports whether a table has names down its side, each with a value at its right.
func isForm(rows, columns int, text func(row, column int) string) bool {
	const sample = 40
	if columns != 2 && columns != 4 {
		return false
	}
	named := 0
	for row := range min(rows, sample) {
		if name := text(row, 0); (isFieldName(name) || strings.HasSuffix(name, ":")) && !isFieldName(text(row, 1)) && (row > 0 || rows == 1) {
			named++
		}
	}
	return named > 0 && 3*named >= min(rows, sample)-1
}

// colon returns what follows a field's name.
func colon(name string) string {
	if name == "" || name[len(name)-1] == ':' {
		return " "
	}
	return ": "
}

// names reports whether one line seems to be a field's name, and the next its value.
func names(line, next Line) bool {
	const longestName, longestValue = 4, 8
	return len(line) <= longestName && len(next) <= longestValue && !isListMarker(next[:1], 0) &&
		isFieldName(line.String()) && !isFieldName(next.String())
}
