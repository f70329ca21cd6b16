package dialect

import (
	"strings"

	"tunic/core/base/jsontree"
)

// Rule is what becomes of a field on an account that strangers share. The rules
// keep one tenant from another's data and from the operator's network: nothing
// is stored, nothing stored is named, and the provider fetches no URL.
type Rule uint8

// The rules. A field with none is looked into.
const (
	ToolData     Rule = iota + 1 // the tool's own, which the provider does not act on
	Exact                        // read by some other rule, so its spelling must be exact
	StoredAtRoot                 // names a stored object, if it is a root field
	Stored                       // names a stored object
	Remote                       // may be a URL that the provider fetches
	Fetcher                      // a tool that fetches URLs
)

// SharedRules are the operator's part of the rules.
type SharedRules struct {
	AllowRemoteURLs bool
	// Servers has rules for the fields that some servers add to every API.
	Servers map[string]Rule
}

// Sharing is a dialect's part of the rules.
type Sharing struct {
	Fields map[string]Rule // by name in lower case
	// Spelt reports whether the API itself spells a name so. If it is nil, only
	// lower case will do: Go servers such as Ollama match keys without regard to case.
	Spelt func(name string) bool
	// IsReference reports whether an object, held under name, is an id and nothing
	// to go with it.
	IsReference func(object jsontree.Value, name string) bool
	// Harmless reports whether a member that has a rule is an exception to it.
	Harmless func(m Member) bool
}

// Member is a field in its place.
type Member struct {
	OwnerName, OwnerType string // OwnerName is empty at the root
	Name                 string
	Value                jsontree.Value
}

// Check looks through a request for what a shared account must not be asked.
func (s *Sharing) Check(r *Request, rules SharedRules) *Refusal {
	return sharedCheck{s, rules}.value(r.Doc.Root(), "")
}

type sharedCheck struct {
	*Sharing
	SharedRules
}

func (c sharedCheck) value(value jsontree.Value, name string) *Refusal {
	for _, element := range value.Elements() {
		if refusal := c.value(element, name); refusal != nil {
			return refusal
		}
	}
	if value.Kind() != jsontree.Object {
		return nil
	}
	if !jsontree.ValidString(value.Get("type").Inside()) {
		return &Refusal{"invalid_json", "a type holds an invalid escape"}
	}
	if c.IsReference != nil && c.IsReference(value, name) {
		return refuseStored("a reference to an item", `set "store": false, so that the client sends each item whole`)
	}
	kind := value.Get("type").Text()
	for key, child := range value.Members() {
		if refusal := c.member(Member{name, kind, key.Text(), child}); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (c sharedCheck) member(m Member) *Refusal {
	folded := m.Name
	if strings.ContainsFunc(m.Name, func(r rune) bool { return r > 'z' || 'A' <= r && r <= 'Z' }) {
		folded = strings.ToLower(strings.ToUpper(m.Name))
	}
	rule, known := c.Fields[folded]
	if !known {
		rule = c.Servers[folded]
	}
	switch {
	case rule > ToolData && folded != m.Name && (c.Spelt == nil || !c.Spelt(m.Name)):
		return &Refusal{"ambiguous_field", "the field " + folded + " must be written in the API's own letter case"}
	case rule == ToolData, !m.Value.IsSet(), m.Name == "input" && m.OwnerName != "":
		return nil
	case rule <= Exact, c.Harmless != nil && c.Harmless(m):
	case rule == StoredAtRoot && m.OwnerName == "", rule == Stored && m.Value.Raw() != "[]":
		return refuseStored(m.Name, "send the content itself")
	case c.AllowRemoteURLs:
	case rule == Fetcher, rule == Remote && m.Value.Kind() == jsontree.String && !strings.HasPrefix(m.Value.Inside(), "data:"):
		return &Refusal{"remote_url", m.Name + " asks the provider to fetch a URL, which the operator has not allowed; send the content as base64"}
	}
	if m.Name == "" {
		m.Name = "*" // only the root has no name
	}
	return c.value(m.Value, m.Name)
}

func refuseStored(what, remedy string) *Refusal {
	return &Refusal{"stored_object", what + " points to something stored at the provider, whose account is shared; " + remedy}
}
