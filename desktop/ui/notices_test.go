package ui

import (
	"context"
	"strings"
	"testing"
	"time"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/trace"
)

func TestABlockedRequestRaisesANoticeWithNoContent(t *testing.T) {
	r := start(t)
	r.setActions(map[detect.Category]privacy.Action{detect.Email: privacy.Block})
	r.say("mail ada@example.org")
	r.Await("the notice", func() bool { return len(r.desktop.notices) > 0 })
	if got := <-r.desktop.notices; got.Title != "Tunic blocked a request" || strings.Contains(got.Content, "ada") {
		t.Errorf("the notice is %+v", got)
	}
}

func TestALeftOutFileIsToldOnceInAConversation(t *testing.T) {
	n, now := newNoticer(), time.Now()
	for i, turn := range []struct {
		conversation trace.ID
		leftOut      int
		want         bool
	}{{1, 0, false}, {1, 1, true}, {1, 1, false}, {1, 2, true}, {5, 1, true}} {
		now = now.Add(time.Minute)
		summary := trace.Summary{ID: trace.ID(i + 1), Conversation: turn.conversation, LeftOut: turn.leftOut, Status: 200, State: trace.Done}
		if what, due := n.about(summary, now); due != turn.want || due && what != leftOut {
			t.Errorf("turn %d: notice %d, %t", i, what, due)
		}
	}
}

func TestQuittingDuringAnAnswerAsksFirst(t *testing.T) {
	r := start(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go chat{"codex/1", "mock-stall", true, []string{"hello"}}.send(ctx, r.control.State())
	r.See("answering")
	item(r.tray.menu, "Quit").Action()
	r.See("Quit during a request?")
	if r.desktop.quit {
		t.Error("it quit unasked")
	}
	if r.Press("Quit anyway"); !r.desktop.quit {
		t.Error("it did not quit")
	}
}
