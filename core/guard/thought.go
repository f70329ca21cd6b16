package guard

import (
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/sse"
	"tunic/core/redact"
)

// thought is thinking on its way through output redaction. Signed thinking must
// stay as it is, and a stream gives the signature last. So from its first
// finding on, a thought is withheld until its end shows which kind it is.
type thought struct {
	signed   bool
	withheld strings.Builder
	changes  []redact.Change // as ranges of withheld
}

// settle takes what the redactor has let go of, and returns what may be sent.
func (t *thought) settle(text string, changes []redact.Change, last bool) (string, []redact.Change, *fault.Error) {
	if len(changes) == 0 && len(t.changes) == 0 {
		return text, nil, nil
	}
	for _, change := range changes {
		change.Start, change.End = change.Start+t.withheld.Len(), change.End+t.withheld.Len()
		t.changes = append(t.changes, change)
	}
	t.withheld.WriteString(text)
	switch {
	case t.withheld.Len() > sse.MaxEvent/2:
		return "", nil, unreadable("a thinking block is larger than 16 MiB")
	case !last:
		return "", nil, nil
	case t.signed:
		return t.withheld.String(), nil, nil
	}
	return t.withheld.String(), t.changes, nil
}
