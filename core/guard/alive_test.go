package guard

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/privacy"
	"tunic/core/release"
)

// Codex and Qwen Code give up on a stream that has only comments.
func TestAStreamHasEventsWhileTheUserDecides(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, privacy.SidecarPolicy())
		r.ask = func(context.Context, release.Question) release.Decision {
			time.Sleep(2*time.Minute - time.Second)
			return release.AllowOnce
		}
		r.answer = chatStream(argumentsDelta, `{"key":"[SECR`, `ET_1]"}`)
		before, _, found := strings.Cut(r.post(chat, chatOf("password=hunter2Xy9")), "hunter2Xy9")
		if events := strings.Count(before, "data: {"); !found || events < 8 {
			t.Errorf("%d events came before the call: %s", events, before)
		}
	})
}
