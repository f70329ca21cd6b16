package delta

import "bytes"

// minMatch is the shortest match that costs less than its bytes.
const minMatch = 5

// Members appends a patch for a JSON text that has the members of base, in the
// same order, with other values in some. Any other text gives a longer patch.
func Members(dst, base, text []byte) []byte {
	w := writer{patch: dst, text: text}
	for at, offset := 0, 0; at < len(text) && offset < len(base); {
		// Members are compared one by one, so that a value that differs costs
		// only itself.
		member := text[at:nextMember(text, at+1)]
		earlier := base[offset:nextMember(base, offset+1)]
		same := commonPrefix(member, earlier)
		if same >= minMatch {
			w.match(at, offset, same)
		}
		at, offset = at+len(member), offset+len(earlier)
	}
	return w.finish()
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// nextMember returns the place of the next comma that a name follows, or the end.
func nextMember(text []byte, from int) int {
	for {
		comma := bytes.IndexByte(text[from:], ',')
		if comma < 0 {
			return len(text)
		}
		from += comma + 1
		rest := bytes.TrimPrefix(text[from:], []byte(" "))
		if len(rest) > 1 && rest[0] == '"' && 'a' <= rest[1] && rest[1] <= 'z' {
			return from - 1
		}
	}
}
