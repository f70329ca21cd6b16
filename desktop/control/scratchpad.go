package control

import (
	"cmp"
	"context"
	"sync"

	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/desktop/doctor"
	"tunic/desktop/trace"
)

// scratchpadTokens is the length of answer that the scratchpad asks for, where the API requires one.
const scratchpadTokens = 4096

// Scratchpad hides values in texts that the user carries to a chatbot by hand. It
// needs no profile, and is safe for concurrent use.
type Scratchpad struct {
	controller *Controller

	mu  sync.Mutex
	pad *guard.Pad
}

// NewScratchpad returns one whose labels begin at 1.
func (c *Controller) NewScratchpad() *Scratchpad {
	return &Scratchpad{controller: c, pad: guard.NewPad()}
}

// Hide returns what the policy in force makes of text.
func (s *Scratchpad) Hide(text string) (markup.Passage, error) {
	now := s.controller.current()
	if !now.loaded || now.floorErr != nil { // defaults could hide less than the files ask for
		return markup.Passage{}, cmp.Or(now.floorErr, now.routeErr)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pad.Hide(now.guardConfig(now.policy), text)
}

// Restore is guard.Pad.Restore.
func (s *Scratchpad) Restore(answer string) (restored markup.Passage, unknown []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pad.Restore(answer)
}

// Send sends text through the sidecar as a tool would, and returns its finished trace.
func (s *Scratchpad) Send(ctx context.Context, model, text string) (trace.Trace, error) {
	self, err := s.controller.asTool()
	if err != nil {
		return trace.Trace{}, err
	}
	return self.Send(ctx, doctor.Message{Tool: "Scratchpad", Model: model, Text: text, MaxTokens: scratchpadTokens})
}
