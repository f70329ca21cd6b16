// Package conversation gives each conversation one table of labels, and keeps
// what must hold from one request to the next: text already sent keeps its bytes,
// what the model wrote goes back as the model wrote it, and a restored value stays
// hidden. It knows a request only as turns of texts.
//
// An [Editor] labels a request and returns its [Exchange], which records the
// answer. A [Store] holds the conversations, and shares them through a [Log].
package conversation

import (
	"slices"
	"time"

	"tunic/core/base/keyed"
	"tunic/core/detect"
	"tunic/core/redact"
)

type digest = keyed.Digest

// conversation is all that is kept of one. The Store's lock guards it once it is there.
type conversation struct {
	id    digest
	table *redact.Table
	used  time.Time

	values     []value            // only grows
	hasValue   map[valueName]bool // but for those that are whole entries of the table
	searched   *redact.Set        // holds the first searchedTo values, and never changes
	searchedTo int

	sent     sentTexts
	revision int // rises each time that a change of policy rewrites sent text
	policies []*policyNote
	note     *digest         // the turn beside which the note stands; zero for the system prompt
	absorbed map[digest]bool // conversations whose answers its history holds too

	answers  []*answer
	marks    []mark
	hasMark  map[digest]bool
	authored []digest

	// allowed has the secrets that the user let into any call, each with the
	// injection signals that they had been told of. It is never stored.
	allowed map[string]map[digest]bool

	requests   int
	hasSecrets bool
	size       int      // of its entries
	logged     int      // how many of them are in the Log
	unlogged   [][]byte // entries that wait for its first label
	dropped    bool
}

func newConversation(id digest) *conversation {
	return &conversation{id: id, table: redact.NewTable()}
}

// value is one that a conversation hides wherever it recurs.
type value struct {
	Text     string          `json:"v"`
	Spelling string          `json:"s,omitempty"`
	Category detect.Category `json:"c"`
	// Shared is set for a secret of the user's, which is hidden in every conversation.
	Shared bool `json:"x,omitempty"`
}

type valueName struct{ text, spelling string }

func (v value) name() valueName { return valueName{v.Text, v.Spelling} }

// policyNote is enough of a policy to tell what a later one hides that it did not.
type policyNote struct {
	ID     digest            `json:"id"`
	Hidden []detect.Category `json:"hidden"`
	Never  []digest          `json:"never,omitempty"`
	Strict bool              `json:"strict,omitempty"`
}

// answer is the head of what an answer left behind.
type answer struct {
	ID       digest `json:"id"`
	Profile  digest `json:"profile"`
	Policy   digest `json:"policy"`
	Prompt   digest `json:"prompt"`  // the turn that it answered
	History  digest `json:"history"` // all the turns that it answered
	Revision int    `json:"revision,omitempty"`

	of       *conversation
	prefixes []*prefixRecord // by text
}

// edit is a range of the text that a tool got, and what the model wrote there.
type edit struct {
	Start   int    `json:"s"`
	End     int    `json:"e"`
	Written string `json:"w"`
	// Label is that of the value in the range. It is empty where the range
	// holds none: a call that was replaced, or the user's own look-alike.
	Label string `json:"l,omitempty"`
}

// textRecord is what Tunic changed in one text of an answer.
type textRecord struct {
	Key   digest `json:"k"`
	Edits []edit `json:"e,omitempty"`

	answer *answer
}

// checkpoint is a textRecord for the start of a text, since streams are cut.
type checkpoint struct {
	Text   int    `json:"t"` // which of the answer's
	Length int    `json:"n"`
	Key    digest `json:"k"`
	Edit   *edit  `json:"e,omitempty"` // the one that ends here
}

type prefixRecord struct {
	answer *answer
	text   int
	points []checkpoint // by length
}

// mark is a restored value and the words that stood around it.
type mark struct {
	Value        string          `json:"v"`
	Category     detect.Category `json:"c"`
	Surroundings []digest        `json:"k"`
}

// update is one step in a conversation. As JSON after the conversation's id, it
// is an entry of the Log.
type update struct {
	Time  int64         `json:"time"`
	Table redact.Growth `json:"table,omitzero"`

	// A request gives these.
	View   digest      `json:"view,omitzero"`
	Policy *policyNote `json:"policy,omitempty"`
	Values []value     `json:"values,omitempty"`
	Sent   []sentText  `json:"sent,omitempty"`
	// Unchanged has the keys, end to end, of the texts that left as they were.
	Unchanged []byte   `json:"unchanged,omitempty"`
	Revision  int      `json:"revision,omitempty"`
	Note      *digest  `json:"note,omitempty"`
	Absorbed  []digest `json:"absorbed,omitempty"`

	// An answer gives these. Head comes with its first update, and Answer names it in the rest.
	Head        *answer      `json:"head,omitempty"`
	Answer      digest       `json:"answer,omitzero"`
	Handles     []digest     `json:"handles,omitempty"`
	Texts       []textRecord `json:"texts,omitempty"`
	Checkpoints []checkpoint `json:"checkpoints,omitempty"`
	Marks       []mark       `json:"marks,omitempty"`
	Authored    []digest     `json:"authored,omitempty"` // secrets that the model wrote first
}

// put sets a key of a map that may be nil.
func put[K comparable, V comparable](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// latest returns the last item that matches, or nil. These lists are short, or
// are asked for their newest item; a map for each would be most of a short conversation.
func latest[T answer | policyNote](items []*T, matches func(*T) bool) *T {
	for _, item := range slices.Backward(items) {
		if matches(item) {
			return item
		}
	}
	return nil
}

func (c *conversation) policy(id digest) *policyNote {
	return latest(c.policies, func(p *policyNote) bool { return p.ID == id })
}

// apply takes the part of an update that no other conversation can see.
func (c *conversation) apply(u *update) {
	c.used = time.Unix(u.Time, 0)
	if u.View != (digest{}) {
		c.requests++
	}
	if u.Policy != nil {
		c.policies = append(c.policies, u.Policy)
	}
	for _, v := range u.Values {
		put(&c.hasValue, v.name(), true)
		c.hasSecrets = c.hasSecrets || v.Shared
	}
	c.values = append(slices.Grow(c.values, len(u.Values)+len(u.Table.Entries)), u.Values...)
	for _, e := range u.Table.Entries {
		if e.Kind == redact.Hiding && e.Whole == "" && e.Label.Category != detect.Secret {
			c.values = append(c.values, value{Text: e.Value, Spelling: e.Spelling, Category: e.Label.Category})
		}
	}
	c.sent.add(u)
	c.revision = max(c.revision, u.Revision)
	if u.Note != nil {
		c.note = u.Note
	}
	for _, other := range u.Absorbed {
		put(&c.absorbed, other, true)
	}
	if u.Head != nil {
		u.Head.of, u.Answer = c, u.Head.ID
		c.answers = append(c.answers, u.Head)
	}
	for _, m := range u.Marks {
		for _, key := range m.Surroundings {
			put(&c.hasMark, key, true)
		}
	}
	c.marks, c.authored = append(c.marks, u.Marks...), append(c.authored, u.Authored...)
}
