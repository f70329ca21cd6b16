package trace

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/fault"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/core/privacy"
)

func start(mode Mode) Start {
	return Start{Request: httptest.NewRequest(http.MethodPost, "/v1/messages", nil), Mode: mode, Rules: privacy.Rules{Default: privacy.Redact}}
}

func ids(list []Summary) (ids []ID) {
	for _, s := range list {
		ids = append(ids, s.ID)
	}
	return ids
}

func get(t *testing.T, s *Store, id ID) Trace {
	t.Helper()
	got, ok := s.Get(id)
	if !ok {
		t.Fatalf("trace %d is gone", id)
	}
	return got
}

func TestOldestTracesGoFirst(t *testing.T) {
	s := NewStore(3)
	for range 5 {
		s.Begin(start(Private))
	}
	if got := ids(s.List()); !slices.Equal(got, []ID{5, 4, 3}) {
		t.Fatal(got)
	}
	s.SetKeep(1)
	if got := ids(s.List()); !slices.Equal(got, []ID{5}) {
		t.Fatal(got)
	}
}

func TestTextMakesRoomButTheRecordStays(t *testing.T) {
	s := NewStore(10)
	for _, size := range []int{MaxTextBytes / 2, MaxTextBytes / 4, MaxTextBytes / 2} {
		s.Begin(start(Private)).Request(&guard.Request{Model: "m", Footprint: size})
	}
	if first := get(t, s, 1); !first.TextDropped || first.HasPrompt() || first.Model != "m" || !get(t, s, 2).HasPrompt() {
		t.Fatalf("%+v", first)
	}
	s.Begin(start(Private)).Request(&guard.Request{Footprint: 2 * MaxTextBytes})
	if !get(t, s, 4).HasPrompt() || get(t, s, 3).HasPrompt() {
		t.Fatal("only the largest request should have its text")
	}
}

func TestClearedTraceKeepsNothingMore(t *testing.T) {
	s := NewStore(10)
	r := s.Begin(start(Private))
	r.Answer(markup.Passage{Before: "a"})
	s.Clear()
	r.Request(&guard.Request{Footprint: 100})
	r.Answer(markup.Passage{Before: "b"})
	r.Cell(Cell{})
	if r.End(guard.Outcome{Status: http.StatusOK}).State != Done || len(s.List()) != 0 || s.bytes != 0 {
		t.Fatalf("%d bytes are kept", s.bytes)
	}
}

func TestAnswerGrowsLiveAndSnapshotsHoldStill(t *testing.T) {
	s := NewStore(1)
	r := s.Begin(start(Private))
	r.Answer(markup.Passage{Where: "text", Before: "Hi ", After: "Hi "})
	early := get(t, s, 1)
	r.Answer(markup.Passage{Where: "call", Before: "{}", After: "{}"})
	r.Answer(markup.Passage{Where: "text", Before: "[EMAIL_1]", After: "a@b.co", Marks: []markup.Mark{
		{Before: markup.Span{End: 9}, After: markup.Span{End: 6}, Restored: true, Category: detect.Email},
	}})
	late := get(t, s, 1)
	if early.Answer[0].After != "Hi " || late.Answer[0].After != "Hi a@b.co" || late.Revision <= early.Revision {
		t.Fatalf("%+v, then %+v", early.Answer, late.Answer)
	}
	if found := Findings(late.Answer); len(found) != 1 || found[0].Value != "a@b.co" {
		t.Fatalf("%+v", found)
	}
	r.Answer(markup.Passage{Where: "text", Before: strings.Repeat("x", MaxAnswerBytes)})
	if cut := get(t, s, 1); !cut.AnswerCut || cut.Answer[0].Before != "Hi [EMAIL_1]" {
		t.Fatal("the answer is not bounded")
	}
}

func TestCellsAreMergedWithoutLoss(t *testing.T) {
	s := NewStore(1)
	r := s.Begin(start(Private))
	r.Sealed(Seal{})
	const count = 5*MaxCells + 3
	for i := range count {
		r.Cell(Cell{At: time.Duration(i), Size: 2, Real: 1})
	}
	cells := get(t, s, 1).Seal.Cells
	var sum Cell
	for _, cell := range cells {
		sum = merge(sum, cell)
	}
	if len(cells) > MaxCells || sum.Size != 2*count || sum.Real != count || cells[0].Size != cells[len(cells)-2].Size {
		t.Fatalf("%d cells sum to %+v", len(cells), sum)
	}
}

func TestStrangersCannotPushTracesOut(t *testing.T) {
	s := NewStore(3)
	s.Begin(start(Private))
	for i := range 100 {
		s.Reject(start(Private), fault.New(fault.Sidecar, http.StatusForbidden, []string{"a", "b"}[i%2], ""))
	}
	if list := s.List(); !slices.Equal(ids(list), []ID{3, 2, 1}) || list[0].Repeats != 49 {
		t.Fatalf("%+v", list)
	}
}

func TestSearchNeedsEveryWord(t *testing.T) {
	s := NewStore(5)
	s.Begin(start(Private)).Request(&guard.Request{Model: "gpt", Original: []byte("Dear Ada"), Counts: guard.Counts{detect.Person: 1}})
	s.Begin(start(Private)).Answer(markup.Passage{After: "Dear Bob"})
	for query, want := range map[string][]ID{"DEAR": {2, 1}, "ada person gpt": {1}, "ada bob": nil, " ": {2, 1}} {
		if got := ids(s.Search(query)); !slices.Equal(got, want) {
			t.Errorf("%q finds %v", query, got)
		}
	}
}

func TestFollowerHearsOfEachEndOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewStore(5)
		ctx, cancel := context.WithCancel(t.Context())
		var heard []State
		go func() {
			for range 2 { // the second request makes the first drop its text
				r := s.Begin(start(Private))
				r.Request(&guard.Request{Footprint: MaxTextBytes})
				time.Sleep(time.Second)
				r.End(guard.Outcome{Status: http.StatusOK})
				time.Sleep(time.Second)
			}
			cancel()
		}()
		_ = s.Follow(ctx, false, func(t Trace) error {
			if heard = append(heard, t.State); t.State == Running {
				heard = slices.Compact(heard)
			}
			return nil
		})
		if !slices.Equal(heard, []State{Running, Done, Running, Done}) {
			t.Fatal(heard)
		}
	})
}

func TestPathStopsWhereTheRequestDid(t *testing.T) {
	for _, c := range []struct {
		mode    Mode
		sealed  bool
		fault   *fault.Error
		reached int
	}{
		{Private, true, nil, 4},
		{Private, false, fault.New(fault.Relay, 502, "unreachable", ""), 1},
		{Private, false, fault.New(fault.Relay, 502, "wrong_exit_key", ""), 2},
		{Private, true, fault.New(fault.Relay, 429, "rate_limited", ""), 2},
		{Private, true, fault.New(fault.Exit, 502, "unreachable", ""), 2},
		{Private, true, fault.New(fault.Exit, 400, "model_not_allowed", ""), 3},
		{Private, true, fault.New(fault.Provider, 502, "unreachable", ""), 3},
		{Private, true, fault.New(fault.Relay, 502, "connection_broken", ""), 4},
		{Private, true, fault.New(fault.Sidecar, 400, "answer_blocked", ""), 4},
		{Private, true, fault.New(fault.Sidecar, fault.StatusClientGone, "cancelled", ""), 4},
		{Direct, false, nil, 2},
		{Direct, false, fault.New(fault.Provider, 502, "unreachable", ""), 1},
		{Direct, false, fault.New(fault.Sidecar, 400, "api_not_offered", ""), 1},
		{Direct, false, fault.New(fault.Sidecar, fault.StatusClientGone, "cancelled", ""), 2},
	} {
		s := NewStore(1)
		r := s.Begin(start(c.mode))
		r.Forwarded()
		if c.sealed {
			r.Sealed(Seal{})
		}
		outcome := guard.Outcome{Status: http.StatusOK, Fault: c.fault}
		if c.fault != nil {
			outcome.Status = c.fault.Status
		}
		r.End(outcome)
		stops := slices.DeleteFunc(get(t, s, 1).Stops(), func(s Stop) bool { return !s.Reached })
		if len(stops) != c.reached {
			t.Errorf("%s, %+v: %d stops were reached, not %d", c.mode, c.fault, len(stops), c.reached)
		}
	}
}
