package conversation

import (
	"encoding/base32"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tunic/core/base/keyed"
	"tunic/core/base/lru"
	"tunic/core/redact"
)

// cacheBudget is what each of an Editor's caches holds at most, in bytes.
const cacheBudget = 8 << 20

// Options configure an Editor.
type Options struct {
	Redactor *redact.Redactor
	// Store is nil on a server that several share. Each request is then numbered
	// from its own history, and nothing is kept.
	Store *Store
	// Profile names where requests go. Only the provider that wrote an answer
	// gets it back unscanned.
	Profile string
	// Policy changes when the user changes what is hidden, and only then.
	Policy string
	Strict bool
	// OwnRules are the names of the user's own patterns.
	OwnRules []string
	// EmbeddingKey gives the key for the stand-ins in embeddings, when one is needed.
	EmbeddingKey func() ([]byte, error)
}

// Editor labels requests under one policy. It is safe for concurrent use.
type Editor struct {
	Options
	profile, view digest
	policy        policyNote

	outlines    *lru.Cache[lru.Key, *outline]
	scans       *lru.Cache[lru.Key, []redact.Hit]
	recurrences *lru.Cache[lru.Key, []redact.Hit]
}

// NewEditor returns an Editor.
func NewEditor(options Options) *Editor {
	e := &Editor{
		Options: options, outlines: lru.New[lru.Key, *outline](cacheBudget),
		scans: lru.New[lru.Key, []redact.Hit](cacheBudget), recurrences: lru.New[lru.Key, []redact.Hit](cacheBudget),
	}
	if options.Store != nil {
		h := keyed.NewHasher(options.Store.Key)
		e.profile, e.view = h.Of(options.Profile, "profile"), h.Of(options.Policy, "view", options.Profile)
		e.policy = policyNote{ID: h.Of(options.Policy, "policy"), Hidden: options.Redactor.Hidden, Strict: options.Strict}
		for _, value := range options.Redactor.Never {
			e.policy.Never = append(e.policy.Never, neverKey(h, value))
		}
	}
	return e
}

// TurnResult is what is to be done to one turn.
type TurnResult struct {
	Changes []redact.Change // as ranges of its Raw; not in order
	Remarks []Remark
	// Stale is set if the user's change of policy has rewritten text before the
	// turn, so that its signed thinking is no longer valid.
	Stale bool
}

// Untouched returns the Exchange for a request that is not looked at.
func (e *Editor) Untouched() *Exchange {
	return &Exchange{Found: redact.Tally{}, editor: e, conversation: newConversation(digest{})}
}

// Edit labels a request. How a turn comes out depends only on the policy, that
// turn and what came before it.
func (e *Editor) Edit(request *Request) (*Exchange, []TurnResult, error) {
	p := pass{Editor: e, request: request, scope: lru.Key{}.With("", request.Scope)}
	if e.Store != nil {
		p.hasher = keyed.NewHasher(e.Store.Key)
		if err := e.Store.Refresh(); err != nil {
			return nil, nil, err
		}
	}
	p.readTurns()
	p.recall()
	if err := p.scan(); err != nil {
		return nil, nil, err
	}
	if request.Scanned != nil {
		if err := request.Scanned(p.countHits()); err != nil {
			return nil, nil, err
		}
	}
	if err := p.plan(); err != nil {
		return nil, nil, err
	}
	if request.Embedding && !e.Redactor.Mask && p.hidesAny() {
		key, err := e.EmbeddingKey()
		if err != nil {
			return nil, nil, fmt.Errorf("%w: %w", ErrEmbeddingKey, err)
		}
		p.standIn = standIns(key)
	}
	return p.commit()
}

// ErrEmbeddingKey wraps the failures of Options.EmbeddingKey.
var ErrEmbeddingKey = errors.New("embeddings need a lasting key, so that a hidden value gets the same stand-in every time")

func (p *pass) hidesAny() bool {
	return slices.ContainsFunc(p.turns, func(turn *turnState) bool {
		return slices.ContainsFunc(turn.states, func(text textState) bool {
			return slices.ContainsFunc(text.hits, func(h redact.Hit) bool { return h.Source < redact.Lookalike })
		})
	})
}

// standInLength gives 60 bits, so that ten million values are unlikely to share one.
const standInLength = 12

// standIns returns what names a value in embeddings. The letter keeps it from
// being a label's number.
func standIns(key []byte) func(value string) string {
	h := keyed.NewHasher(key)
	return func(value string) string {
		sum := h.Of(value)
		return "x" + strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:standInLength])
	}
}
