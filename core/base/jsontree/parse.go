// Package jsontree indexes a JSON document where it lies and splices changes
// into its bytes, so that key order, numbers and unknown fields stay as sent.
//
// Parse is stricter than encoding/json where two readers could disagree: it
// refuses duplicate keys and invalid UTF-8. It finds the end of a string value
// without reading the inside, which keeps long histories cheap; whoever reads
// one checks it with ValidString.
package jsontree

import (
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	// MaxDepth bounds nesting, and with it every recursive walk.
	MaxDepth = 256
	// MaxValues bounds the keys and values of a document, and so its index.
	MaxValues = 6 << 20
)

// Kind is the type of a Value.
type Kind uint8

// The kinds. Missing is that of the zero Value.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// node is a key or a value. Children follow their parent, keys their values.
type node struct {
	start, end int32
	next       int32 // the node after this one's last descendant
	kind       Kind
	plainKey   bool // a key with no escapes, which is its own decoding
	removed    bool
	replaced   bool
}

// Doc is a parsed document and the changes made to it.
type Doc struct {
	src     string
	nodes   []node
	edits   []edit
	shrunk  []int32 // containers with removed children
	changed bool
	lookups *lookups // nil if no object can be wide
	// rendered is what Bytes last returned, until the next change.
	rendered []byte
}

// SyntaxError says what is wrong and where, without quoting the document.
type SyntaxError struct {
	Cause  string
	Offset int
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s at byte %d", e.Cause, e.Offset) }

// Parse indexes data, which must not change while the Doc or any text taken
// from it is in use.
func Parse(data []byte) (*Doc, error) {
	d := &Doc{nodes: make([]node, 0, 24+len(data)/256)}
	if err := d.Reset(data); err != nil {
		return nil, err
	}
	return d, nil
}

// keptNodes is the most that a Doc holds on to for its next document.
const keptNodes = 256

// Reset is Parse into the memory of d, whose Values are void from then on.
func (d *Doc) Reset(data []byte) error {
	src := unsafe.String(unsafe.SliceData(data), len(data))
	if !utf8.ValidString(src) {
		return &SyntaxError{"invalid UTF-8", firstInvalid(src)}
	}
	p := parser{src: src, nodes: d.nodes[:0]}
	if cap(p.nodes) > max(keptNodes, len(src)) {
		p.nodes = nil
	}
	if err := p.value(0); err != nil {
		return err
	}
	if p.peek(); p.pos < len(src) {
		return p.fail("text after the JSON value")
	}
	*d = Doc{src: src, nodes: p.nodes}
	if len(d.nodes) > 2*wideObject {
		d.lookups = &lookups{keys: map[lookup]int32{}}
	}
	return nil
}

func firstInvalid(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD") {
			return i
		}
	}
	return len(s)
}

type parser struct {
	src   string
	pos   int
	nodes []node
}

func (p *parser) fail(cause string) error {
	if p.pos >= len(p.src) {
		cause = "unexpected end"
	}
	return &SyntaxError{cause, p.pos}
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for ; p.pos < len(p.src); p.pos++ {
		if c := p.src[p.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (p *parser) leaf(kind Kind, length int) {
	p.nodes = append(p.nodes, node{start: int32(p.pos), end: int32(p.pos + length), next: int32(len(p.nodes) + 1), kind: kind})
	p.pos += length
}

func (p *parser) value(depth int) error {
	if len(p.nodes) >= MaxValues {
		return p.fail(fmt.Sprintf("more than %d JSON values", MaxValues))
	}
	first := p.peek()
	rest := p.src[p.pos:]
	switch {
	case first == '"':
		return p.quoted()
	case first == '{':
		return p.container(Object, '}', depth)
	case first == '[':
		return p.container(Array, ']', depth)
	case strings.HasPrefix(rest, "null"):
		p.leaf(Null, 4)
	case strings.HasPrefix(rest, "true"):
		p.leaf(Bool, 4)
	case strings.HasPrefix(rest, "false"):
		p.leaf(Bool, 5)
	default:
		length := NumberLength(rest)
		if length == 0 {
			return p.fail("not a JSON value")
		}
		p.leaf(Number, length)
	}
	return nil
}

func (p *parser) quoted() error {
	for at := p.pos + 1; ; at++ {
		skip := strings.IndexByte(p.src[at:], '"')
		if skip < 0 {
			return p.fail("unclosed string")
		}
		at += skip
		slashes := 0
		for p.src[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			p.leaf(String, at+1-p.pos)
			return nil
		}
	}
}

func (p *parser) container(kind Kind, closer byte, depth int) error {
	if depth == MaxDepth {
		return p.fail(fmt.Sprintf("JSON nested more than %d deep", MaxDepth))
	}
	self := len(p.nodes)
	p.leaf(kind, 1)
	var keys keySet
	for more := p.peek() != closer; more; {
		if kind == Object {
			if err := p.key(&keys); err != nil {
				return err
			}
		}
		if err := p.value(depth + 1); err != nil {
			return err
		}
		switch p.peek() {
		case ',':
			p.pos++
		case closer:
			more = false
		default:
			return p.fail("missing comma")
		}
	}
	p.pos++
	p.nodes[self].end, p.nodes[self].next = int32(p.pos), int32(len(p.nodes))
	return nil
}

func (p *parser) key(keys *keySet) error {
	if p.peek() != '"' {
		return p.fail("missing key")
	}
	start := p.pos
	if err := p.quoted(); err != nil {
		return err
	}
	name := p.src[start+1 : p.pos-1]
	if plain(name) {
		p.nodes[len(p.nodes)-1].plainKey = true
	} else {
		if !ValidString(name) {
			return &SyntaxError{"invalid escape or control character", start}
		}
		name = Unescape(name)
	}
	if !keys.add(name) {
		return &SyntaxError{"duplicate key", start}
	}
	if p.peek() != ':' {
		return p.fail("missing colon")
	}
	p.pos++
	return nil
}

// keySet allocates nothing for an object of ordinary size.
type keySet struct {
	few   [12]string
	count int
	many  map[string]struct{}
}

func (s *keySet) add(key string) (fresh bool) {
	for _, earlier := range s.few[:s.count] {
		if earlier == key {
			return false
		}
	}
	if s.count < len(s.few) {
		s.few[s.count] = key
		s.count++
		return true
	}
	if s.many == nil {
		s.many = map[string]struct{}{}
	}
	before := len(s.many)
	s.many[key] = struct{}{}
	return len(s.many) > before
}

// NumberLength returns the length of the JSON number that s starts with, or 0.
func NumberLength(s string) int {
	at := 0
	accept := func(a, b byte) bool {
		found := at < len(s) && (s[at] == a || s[at] == b)
		if found {
			at++
		}
		return found
	}
	digits := func() bool {
		start := at
		for at < len(s) && s[at]-'0' <= 9 {
			at++
		}
		return at > start
	}
	accept('-', '-')
	if !accept('0', '0') && !digits() {
		return 0
	}
	if accept('.', '.') && !digits() {
		return 0
	}
	if accept('e', 'E') {
		if accept('+', '-'); !digits() {
			return 0
		}
	}
	return at
}
