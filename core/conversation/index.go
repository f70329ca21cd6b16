package conversation

import (
	"slices"

	"tunic/core/redact"
)

// maxPerKey bounds the records under one key, such as that of "Done.". The
// oldest go first.
const maxPerKey = 64

// index finds, among all conversations, what a request holds of their answers
// and their values.
type index struct {
	handles  map[digest][]*answer
	texts    map[digest][]textRecord
	prefixes map[digest][]*prefixRecord // by the turn that was answered

	secrets      redact.Set
	restored     redact.Set // values that count only among their surroundings
	surroundings map[digest]bool
	authored     map[digest]bool
}

func newIndex() index {
	return index{
		handles: map[digest][]*answer{}, texts: map[digest][]textRecord{}, prefixes: map[digest][]*prefixRecord{},
		surroundings: map[digest]bool{}, authored: map[digest]bool{},
	}
}

func push[T *answer | textRecord | *prefixRecord](lists map[digest][]T, key digest, item T) {
	list := lists[key]
	lists[key] = append(list[max(len(list)+1-maxPerKey, 0):], item)
}

// add takes an update that c has applied.
func (x *index) add(c *conversation, u *update) {
	x.addValues(u.Values, u.Marks, u.Authored)
	if u.Answer == (digest{}) {
		return
	}
	a := latest(c.answers, func(a *answer) bool { return a.ID == u.Answer })
	if a == nil {
		return
	}
	for _, handle := range u.Handles {
		push(x.handles, handle, a)
	}
	for _, text := range u.Texts {
		text.answer = a
		push(x.texts, text.Key, text)
	}
	for _, point := range u.Checkpoints {
		at, found := slices.BinarySearchFunc(a.prefixes, point.Text, func(r *prefixRecord, text int) int { return r.text - text })
		if !found {
			a.prefixes = slices.Insert(a.prefixes, at, &prefixRecord{answer: a, text: point.Text})
			push(x.prefixes, a.Prompt, a.prefixes[at])
		}
		record := a.prefixes[at]
		record.points = append(record.points, point)
	}
}

func (x *index) addValues(values []value, marks []mark, authored []digest) {
	for _, v := range values {
		if v.Shared {
			x.secrets.LearnSecret(v.Text, v.Spelling)
		}
	}
	for _, m := range marks {
		x.restored.Add(m.Value, m.Category)
		for _, key := range m.Surroundings {
			x.surroundings[key] = true
		}
	}
	for _, key := range authored {
		x.authored[key] = true
	}
}

// purgeRecords takes out the answers of dropped conversations.
func (x *index) purgeRecords() {
	prune(x.handles, func(a *answer) bool { return a.of.dropped })
	prune(x.texts, func(r textRecord) bool { return r.answer.of.dropped })
	prune(x.prefixes, func(r *prefixRecord) bool { return r.answer.of.dropped })
}

func (x *index) reindexValues(kept map[digest]*conversation) {
	x.secrets, x.restored, x.surroundings, x.authored = redact.Set{}, redact.Set{}, map[digest]bool{}, map[digest]bool{}
	for _, c := range kept {
		x.addValues(c.values, c.marks, c.authored)
	}
}

func prune[T *answer | textRecord | *prefixRecord](lists map[digest][]T, dropped func(T) bool) {
	for key, list := range lists {
		if lists[key] = slices.DeleteFunc(list, dropped); len(lists[key]) == 0 {
			delete(lists, key)
		}
	}
}
