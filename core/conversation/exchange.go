package conversation

import (
	"cmp"
	"maps"

	"tunic/core/base/keyed"
	"tunic/core/redact"
	"tunic/core/release"
)

// Exchange is one request's place in its conversation. It records the answer, so
// that the next request is known by it. It is not safe for concurrent use.
type Exchange struct {
	Found redact.Tally // in the request

	editor       *Editor
	conversation *conversation
	kept         bool            // the conversation is in the Store
	signals      map[digest]bool // the request's turns that hold an injection signal

	head    answer
	hasher  *keyed.Hasher
	pending update
	urgent  bool // pending holds what must be kept before the tool gets more
	handles map[string]bool
	texts   int
	err     error
}

// Conversation returns a name that is the same on each turn of the conversation,
// or "" if the request belongs to none. It must not leave the process.
func (x *Exchange) Conversation() string {
	if !x.kept {
		return ""
	}
	name, _ := x.conversation.id.MarshalText()
	return string(name)
}

// Answer starts on restoring the answer.
func (x *Exchange) Answer() *redact.Answer {
	return x.editor.Redactor.Answer(x.conversation.table, func(change func()) {
		if !x.kept {
			change()
			return
		}
		x.err = cmp.Or(x.err, x.editor.Store.change(x.conversation, func() *update {
			change()
			return &update{}
		}))
	})
}

// Flush keeps what has been recorded. Call it before the tool gets any more of
// the answer, and with last set at its end. After an error the tool must get no more.
func (x *Exchange) Flush(last bool) error {
	if x.err != nil || !x.urgent && (!last || len(x.pending.Checkpoints) == 0) {
		return x.err
	}
	u := x.pending
	if u.Answer = x.head.ID; x.head.ID == (digest{}) {
		x.head.ID = keyed.Random()
		u.Head = new(x.head)
	}
	x.pending, x.urgent = update{}, false
	store := x.editor.Store
	store.mu.Lock()
	defer store.mu.Unlock()
	u.Marks = x.conversation.newMarks(u.Marks)
	x.err = store.keep(x.conversation, &u)
	return x.err
}

// newMarks leaves out what the conversation has, such as the home folder in yet another path.
func (c *conversation) newMarks(marks []mark) (fresh []mark) {
	for _, m := range marks {
		for _, key := range m.Surroundings {
			if !c.hasMark[key] {
				put(&c.hasMark, key, true)
				fresh = append(fresh, m)
				break
			}
		}
	}
	return fresh
}

// Signalled reports whether the request holds an injection signal.
func (x *Exchange) Signalled() bool { return len(x.signals) > 0 }

// Allow lets secrets into every later call of the conversation, until it holds an
// injection signal that this request did not.
func (x *Exchange) Allow(secrets []release.Slot) {
	if !x.kept {
		return
	}
	x.editor.Store.mu.Lock()
	defer x.editor.Store.mu.Unlock()
	if x.conversation.allowed == nil {
		x.conversation.allowed = map[string]map[digest]bool{}
	}
	for _, secret := range secrets {
		x.conversation.allowed[secret.Label] = maps.Clone(x.signals)
	}
}

// Allowed reports whether Allow holds for all of some secrets.
func (x *Exchange) Allowed(secrets []release.Slot) bool {
	if !x.kept {
		return false
	}
	x.editor.Store.mu.Lock()
	defer x.editor.Store.mu.Unlock()
	all := true
	for _, secret := range secrets {
		told, allowed := x.conversation.allowed[secret.Label]
		for signal := range x.signals {
			allowed = allowed && told[signal]
		}
		if !allowed {
			all = false
			delete(x.conversation.allowed, secret.Label)
		}
	}
	return all
}
