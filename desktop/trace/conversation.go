package trace

import (
	"slices"
	"strings"

	"tunic/core/dialect"
	"tunic/core/markup"
)

// InConversation notes the guard's name for the request's conversation, which
// stays in the Recorder: a Summary leaves the process.
func (r *Recorder) InConversation(name string) {
	if name == "" {
		return
	}
	r.change(func(t *Trace) {
		for _, other := range slices.Backward(r.store.records) {
			if other.conversation == name {
				t.Conversation = other.trace.Conversation
				break
			}
		}
		r.conversation = name
	})
}

// Conversations groups a list that is newest first, and keeps that order both
// among the groups and within each.
func Conversations(list []Summary) (groups [][]Summary) {
	at := map[ID]int{}
	for _, summary := range list {
		i, known := at[summary.Conversation]
		if !known {
			i, at[summary.Conversation] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], summary)
	}
	return groups
}

// Preview returns the start of what the user last wrote in a request, on one
// line and with secrets covered. The first call for a trace reads its prompt.
func (s *Store) Preview(id ID) string {
	s.mu.Lock()
	record := s.find(id)
	if record == nil {
		s.mu.Unlock()
		return ""
	}
	t, known := record.trace, record.preview
	s.mu.Unlock()
	if known != nil {
		return *known
	}
	if !t.HasPrompt() {
		return ""
	}
	preview := lastWords(t.Prompt())
	s.mu.Lock()
	defer s.mu.Unlock()
	record.preview = &preview
	return preview
}

func lastWords(passages []markup.Passage) string {
	for _, p := range slices.Backward(passages) {
		// Agents add reminders of their own to the user's turn, in tags.
		if text := strings.TrimSpace(Cover(p).Before); IsTyped(p) && text != "" && text[0] != '<' {
			return name(strings.Join(strings.Fields(text[:min(len(text), 4*maxNameBytes)]), " "))
		}
	}
	return ""
}

// IsTyped reports whether a passage is the user's own, and no tool's result or document.
func IsTyped(p markup.Passage) bool { return p.Role == string(dialect.User) && !p.Foreign }
