package control

import (
	"context"

	"tunic/desktop/anonymous"
	"tunic/desktop/trace"
)

// startDrawing keeps an anonymous route in passes until the route is dropped.
func (c *Controller) startDrawing() {
	s := &c.next
	if s.route == nil || s.route.Anonymous == nil {
		return
	}
	ctx, stop := context.WithCancel(c.life)
	client := s.route.Anonymous
	s.stopDrawing = stop
	c.workers.Go(func() { client.Run(ctx, c.changes.Notify) })
}

// notePasses shows a wallet that stops requests, or a failed draw that does not yet.
func (s *State) notePasses(passes anonymous.Status) {
	s.Passes = passes
	var trouble Problem
	switch {
	case passes.DrawCode == anonymous.CodeNoProxy:
		trouble = Problem{"passes could not be drawn: " + passes.DrawError, anonymous.GetTor}
	case passes.DrawError != "":
		trouble = Problem{"passes could not be drawn: " + passes.DrawError, "Tunic tries again by itself. `tunic doctor` tests the way."}
	case passes.Left == 0 && !passes.MoreAt.IsZero():
		trouble = Problem{passes.PassWords(), anonymous.WaitForPasses}
	case passes.Blocked == "":
		return
	}
	if passes.Blocked != "" {
		trouble = Problem{passes.Blocked, "Test the connection: in the app, or with `tunic doctor`."}
	}
	if (passes.Left == 0 || passes.Blocked != "") && (s.Status == Ready || s.Status == Fault) {
		s.Status, s.Problem = Fault, trouble
	} else if s.Notice == (Problem{}) {
		s.Notice = trouble
	}
}

// PassLines says what an anonymous profile has to spend and whom it hides among.
// Other profiles have no lines.
func (s State) PassLines() (passes, crowd string) {
	if s.Mode != trace.Anonymous {
		return "", ""
	}
	return s.Passes.PassWords(), s.Passes.CrowdWords()
}
