package ask

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/release"
)

func TestEveryWayOfNotAnsweringRefuses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q Queue
		wantRefusal := func(ctx context.Context, after time.Duration) {
			t.Helper()
			start := time.Now()
			if choice := q.Ask(ctx, Question{}); choice != Refused || time.Since(start) != after || len(q.Waiting()) > 0 {
				t.Errorf("choice %d after %s, want a refusal after %s", choice, time.Since(start), after)
			}
		}
		wantRefusal(t.Context(), 0)
		_, leave := q.Attend()
		wantRefusal(t.Context(), 2*time.Minute)
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wantRefusal(brief, time.Second)
		time.AfterFunc(time.Minute, leave)
		wantRefusal(t.Context(), time.Minute)
	})
}

func TestEachAnswerReachesItsOwnQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q Queue
		_, leave := q.Attend()
		defer leave()
		var decisions [3]release.Decision
		for i := range decisions {
			go func() {
				decisions[i] = Func(q.Ask).ForSecrets(t.Context(), "curl", release.Question{Covered: `{"command":"a\nb","n":1}`})
			}()
			synctest.Wait()
		}
		for i, w := range q.Waiting() {
			w.Answer(2 - i)
			w.Answer(1)
			if w.Text != "command: a\n    b\nn: 1" {
				t.Errorf("%q", w.Text)
			}
		}
		synctest.Wait()
		if want := [3]release.Decision{release.AllowConversation, release.AllowOnce, release.Withhold}; decisions != want {
			t.Errorf("%v", decisions)
		}
	})
}
