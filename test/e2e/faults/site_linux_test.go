package faults

import (
	"crypto/rand"
	"io"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/rig"
)

// site is a deployment whose provider's traffic is tapped, so that calls can
// be counted even when the provider is killed.
type site struct {
	*rig.Deployment
	atProvider rig.Tape
}

// newSite also requires, at the test's end, that no value reached the provider
// and that no request ran twice.
func newSite(t *testing.T, plan rig.Plan) *site {
	t.Helper()
	s := &site{}
	if plan.Taps == nil {
		plan.Taps = map[string]io.Writer{}
	}
	plan.Taps["provider"] = &s.atProvider
	s.Deployment = rig.Deploy(t, plan)
	t.Cleanup(func() {
		rig.WantNone(t, "the provider", s.atProvider.String(), rig.Email)
		seen := map[string]bool{}
		for _, after := range strings.Split(s.atProvider.String(), `"content":"`+markerStart)[1:] {
			marker, _, _ := strings.Cut(after, `"`)
			if seen[marker] {
				t.Errorf("the provider was called twice with %q", marker)
			}
			seen[marker] = true
		}
		if len(seen) == 0 {
			t.Error("the tap saw no request")
		}
	})
	s.wantWorking(t)
	return s
}

// markerStart opens every prompt, and a word that no other has follows it. The
// mock's answers are split too finely, or led by other keys, to match it.
const markerStart = "Errand "

func prompt(api mock.API, model string, stream bool) rig.Prompt {
	return rig.Prompt{API: api, Model: model, Stream: stream}.Say(markerStart + strings.ToLower(rand.Text()[:10]) + " for " + rig.Email + " is done")
}

// wantWorking requires that the very next requests succeed.
func (s *site) wantWorking(t *testing.T) {
	t.Helper()
	for _, api := range rig.Conversing {
		p := prompt(api, mock.ModelText, true)
		s.Ask(t, p).WantText(t, p.Turns[0])
	}
}

// openStreams returns, for each API, an answer that has begun and would never end.
func (s *site) openStreams(t *testing.T) []*rig.Answer {
	t.Helper()
	var streams []*rig.Answer
	for _, api := range rig.Conversing {
		answer := s.Open(t, prompt(api, mock.ModelStall, true))
		answer.Await(t, rig.Email)
		streams = append(streams, answer)
	}
	return streams
}

// wantFaults requires that new requests of each API fail in the name of hop.
func (s *site) wantFaults(t *testing.T, hop string) {
	t.Helper()
	for _, api := range rig.Conversing {
		for _, stream := range []bool{false, true} {
			answer := s.Ask(t, prompt(api, mock.ModelText, stream))
			answer.WantFault(t, "tunic "+hop)
			if answer.Status < 500 {
				t.Errorf("a tool would not retry %s", answer)
			}
		}
	}
}
