package dialect

import (
	"cmp"

	"tunic/core/base/jsontree"
)

// Zone says who chose the member names at some place in a document. A Schema
// holds only where the API chose them: a tool's argument called "id" or
// "signature" is as much content as any other.
type Zone struct {
	// Form returns the form of a string, given its raw inside. Nil makes all Text.
	Form func(owner jsontree.Value, name, inside string) Form
	// Key does the same for a key in a request. Nil makes all Key.
	Key func(inside string) Form
	// Inner has the zones of the members that are not in this one.
	Inner map[string]*Zone

	each   *Zone   // if set, the zone of every member
	schema *Schema // set in the zones of the protocol
	result bool    // set at the top of a ToolResult
}

// The zones that every dialect has.
var (
	DataZone     = &Zone{}
	ArgumentZone = &Zone{} // where numbers are read too
	// IssuedZone holds only what the provider issued.
	IssuedZone = &Zone{Form: func(_ jsontree.Value, _, inside string) Form { return opaqueIfToken(inside, Text) }}

	byNameZone    = &Zone{Key: func(inside string) Form { return opaqueIfToken(inside, Key) }, each: DataZone}
	parameterZone = newParameterZone()
)

func opaqueIfToken(inside string, otherwise Form) Form {
	if IsToken(inside) {
		return Opaque
	}
	return otherwise
}

// newParameterZone knows where a JSON schema names its properties.
func newParameterZone() *Zone {
	schema := &Zone{Form: func(_ jsontree.Value, name, inside string) Form {
		if name == "required" || name == "propertyOrdering" || name == "property_ordering" {
			return IdentifierIn(inside)
		}
		return Text
	}}
	properties := &Zone{each: schema, Key: func(inside string) Form {
		if IdentifierIn(inside) == Identifier {
			return Identifier
		}
		return Key
	}}
	schema.Inner = map[string]*Zone{"properties": properties, "default": DataZone, "const": DataZone, "enum": DataZone, "examples": DataZone}
	return schema
}

// Holding is what a field of the class Varies holds.
type Holding uint8

// The holdings.
const (
	Usual      Holding = iota // what its other classes say
	ToolResult                // parts, or whatever JSON the tool returned
	Thinking                  // parts whose texts are of the form Thought
	SignedThinking
	holdings
)

func (s *Schema) thinkingZone(form Form) Zone {
	return Zone{schema: s, Form: func(owner jsontree.Value, name, inside string) Form {
		if name == "text" {
			return form
		}
		return s.form(owner, name, inside)
	}}
}

func (s *Schema) zoneInResult(object jsontree.Value) *Zone {
	if s.IsPart(object.Get("type").Inside()) {
		return &s.protocol
	}
	return ArgumentZone
}

func (s *Schema) rootZone(field string) *Zone {
	zone, known := s.Roots[field]
	switch {
	case !known:
		return DataZone
	case zone == nil:
		return &s.protocol
	}
	return zone
}

// enter returns the zone of the object, array or number that owner holds under name.
func (z *Zone) enter(owner jsontree.Value, name string, class Class) *Zone {
	if z.schema == nil {
		return cmp.Or(z.each, z.Inner[name], z)
	}
	if class&Varies != 0 {
		if holding := z.schema.Holds(owner, name); holding != Usual {
			return &z.schema.held[holding]
		}
	}
	switch {
	case class&Arguments != 0:
		return ArgumentZone
	case class&Parameters != 0:
		return parameterZone
	case class&(Structure|Listed) != 0:
		return z
	case class&Issued != 0:
		return IssuedZone
	case class&ByName != 0:
		return byNameZone
	}
	return DataZone
}
