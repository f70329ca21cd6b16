package dialect

import (
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/base/jsontree"
)

// Form says how a Leaf is to be read.
type Form uint8

// The forms. Every string is Text unless a Schema says otherwise.
const (
	Text       Form = iota
	Key             // an object's key
	JSON            // JSON that the other side will parse, such as tool arguments
	Script          // JavaScript, in which a value can only stand in a string, and so escaped
	Number          // a number among a tool's arguments
	Thought         // thinking with no signature yet: never restored, so its labels are ours
	Media           // a file in base64: see Attachment
	Login           // known to be the user's name, whatever it looks like
	Location        // known to name the user's repository
	Speaker         // a message's name, which may hold no bracket or star
	Identifier      // a name whose spelling the provider checks, and which the answer repeats
	URL             // the provider goes there, so no label can stand in it
	Tokens          // a list that spells an answer out, such as logprobs
	// The rest pass byte for byte.
	Chosen    // a name that the client chose, such as a tool's; it passes unless package alias changes it
	Reference // a Chosen name again, or one that only the provider knows
	Handle    // an id that the provider issued, by which its answer is known again
	Sealed    // a Handle that stands for text which Tunic cannot read or change
	Signed    // thinking under a signature
	Opaque    // a word of the protocol, which a walk passes over
)

// Fixed reports whether text of this form must not be changed.
func (f Form) Fixed() bool { return f >= Chosen }

// Class is what a field of the protocol holds. A field may have several.
type Class uint32

// The classes. A field with none holds content.
const (
	Structure  Class = 1 << iota // objects whose members the API names
	Enum                         // one of the API's own words
	Name                         // of a model, or of something else that the provider has
	OwnName                      // see Chosen
	Refers                       // see Reference
	ID                           // a Handle
	Seal                         // a signature, encrypted content, or the id of stored history
	Validated                    // see Identifier
	Fetched                      // see URL
	Listed                       // its other classes also hold for each string of a list
	Parameters                   // the JSON schema of a tool's arguments
	ByName                       // an object whose keys are of the class Name
	Varies                       // Schema.Holds says what it holds
	Arguments                    // a tool's: an object, or JSON in a string
	Payload                      // base64
	Issued                       // an object of the provider's tokens
	Vector                       // numbers, which need no walk
	TokenList                    // see Tokens
	Prose                        // running text, whose name is no hint of what it holds
	ForTheUser                   // the model's text for the user, unless it is Aside or in a call
	Aside                        // holds text that is not the answer itself
	InCall                       // holds input for a tool
	Echo                         // in an answer, repeats the request
	Foreign                      // holds what a tool returned, or a document
)

// Schema classes a dialect's fields.
type Schema struct {
	Fields map[string]Class
	// Roots has the zones of a request's root fields. A nil zone is the
	// protocol's, and a field that is not there is data.
	Roots map[string]*Zone
	// Special, if set, gives the forms that depend on a string's neighbours.
	Special func(owner jsontree.Value, name string) (Form, bool)
	// Holds says what a field of the class Varies holds in some object.
	Holds func(owner jsontree.Value, name string) Holding
	// IsPart reports whether the API has parts of some type in a ToolResult.
	IsPart func(kind string) bool
	// ForeignTypes are those of the objects that are as a Foreign field is.
	ForeignTypes []string
	// CamelCase is set if field names hold capitals.
	CamelCase bool

	protocol Zone
	held     [holdings]Zone
}

// Classify turns lists of names, with spaces between, into a table by name. A
// name in several lists gets the bits of each.
func Classify[C ~uint8 | ~uint32](lists map[C]string) map[string]C {
	table := map[string]C{}
	for class, names := range lists {
		for name := range strings.FieldsSeq(names) {
			table[name] |= class
		}
	}
	return table
}

// NewSchema readies a Schema for use.
func NewSchema(s Schema) *Schema {
	s.protocol = Zone{Form: s.form, schema: &s}
	s.held[ToolResult] = Zone{Form: s.form, schema: &s, result: true}
	s.held[Thinking], s.held[SignedThinking] = s.thinkingZone(Thought), s.thinkingZone(Signed)
	return &s
}

// shortestMedia keeps a number or a key from passing as a payload.
const shortestMedia = 32

func (s *Schema) form(owner jsontree.Value, name, inside string) Form {
	if s.Special != nil {
		if form, special := s.Special(owner, name); special {
			return form
		}
	}
	switch class := s.Fields[name]; {
	case class&Enum != 0 && s.IsFieldName(inside), class&Name != 0 && IsToken(inside):
		return Opaque
	case class&OwnName != 0 && IsToken(inside) && !strings.HasPrefix(owner.Get("type").Inside(), "mcp"): // a remote server names its own tools
		return Chosen
	case class&(OwnName|Refers) != 0 && IsToken(inside):
		return Reference
	case class&ID != 0 && IsToken(inside):
		return Handle
	case class&Seal != 0 && IsToken(inside):
		return Sealed
	case class&Arguments != 0 && class&Prose == 0:
		return JSON
	case class&Payload != 0 && len(inside) >= shortestMedia && isBase64(inside):
		return Media
	case class&Validated != 0:
		return IdentifierIn(inside)
	case class&Fetched != 0 && (class&Payload == 0 || strings.HasPrefix(inside, "http")):
		return URL
	}
	return Text
}

// IdentifierIn returns the form of a name that the provider checks. One that
// would fail the check as it is loses nothing by a label.
func IdentifierIn(name string) Form {
	if name != "" && identifierBytes.holdsAll(name) {
		return Identifier
	}
	return Text
}

// IsFieldName reports whether name is spelt as the API spells its own. Such a
// name is not scanned, so that hiding the term "user" breaks no request.
func (s *Schema) IsFieldName(name string) bool {
	if s.CamelCase {
		return len(name) <= 64 && camelBytes.holdsAll(name) && (name == "" || name[0] > 'Z' || name == strings.ToUpper(name))
	}
	return len(name) <= 64 && fieldBytes.holdsAll(name)
}

// ThoughtIn returns the form of the thinking that a block holds.
func ThoughtIn(block jsontree.Value) Form {
	if IsSigned(block) {
		return Signed
	}
	return Thought
}

// IsSigned reports whether a block of thinking has its signature.
func IsSigned(block jsontree.Value) bool {
	return block.Get("signature").Inside() != "" || block.Get("encrypted_content").Inside() != ""
}

type byteSet [256]bool

func newByteSet(members string) byteSet { return ascii.SetOf(members) }

func (set *byteSet) holdsAll(s string) bool {
	for i := range len(s) {
		if !set[s[i]] {
			return false
		}
	}
	return true
}

const (
	lowerCase    = "abcdefghijklmnopqrstuvwxyz"
	letters      = lowerCase + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumeric = letters + "0123456789"
)

var (
	fieldBytes      = newByteSet(lowerCase + "_.")
	camelBytes      = newByteSet(letters + "_")
	identifierBytes = newByteSet(alphanumeric + "_.-")
	// The backslash is for encoders that write \/ or wrap lines with \n.
	base64Bytes = newByteSet(alphanumeric + `+/=-_\`)
	tokenBytes  = newByteSet(alphanumeric + `+/=-_\.:|`)
)

// IsToken reports whether s is spelt as ids, names and signatures are.
func IsToken(s string) bool { return tokenBytes.holdsAll(s) }

func isBase64(s string) bool { return base64Bytes.holdsAll(s) }
