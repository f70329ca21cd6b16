package trace

import (
	"fmt"
	"net/http"
	"strings"

	"tunic/core/base/fault"
)

// Stop is one party on a request's path.
type Stop struct {
	Hop       fault.Hop // fault.Sidecar is the user's own computer
	Name      string    // "You", "Relay", "Exit" or "Provider"
	Address   string    // its host, where this computer knows it
	Reached   bool      // false only if the request is known to have stopped earlier
	Failed    bool      // the request was refused or broke here
	Learnt    []string
	NotLearnt []string
}

// Caveat is what a reader must know of a mode before trusting its path, or "".
func (m Mode) Caveat() string {
	switch m {
	case Demo:
		return "Demo: relay and exit run on this computer, so they give no privacy."
	case Anonymous:
		return "Anonymous: this holds if the proxy is Tor. The text, or an answer that your tool acts on, can still give you away."
	case Direct:
		return "Direct: there is no relay, so the provider knows who you are."
	}
	return ""
}

// Caveat is the same for one request.
func (s Summary) Caveat() string {
	if s.Exposed() && s.Mode == Private {
		return "Not all of this request was hidden, and what left as it is may tell them who you are."
	}
	return s.Mode.Caveat()
}

// Stops says what each party learnt, from what was really sent.
func (t Trace) Stops() []Stop {
	stops := []Stop{{Hop: fault.Sidecar, Name: "You", Address: "this computer", Learnt: []string{"everything"}}}
	text, kept := t.textLearnt()
	who := []string{"who you are", "your IP address"}
	if t.Exposed() {
		who = who[1:] // the text may tell them
	}
	switch t.Mode {
	case Direct:
		stops = append(stops, Stop{
			Hop: fault.Provider, Name: "Provider", Address: t.Peer,
			Learnt: append([]string{"who you are (your key)", "your IP address"}, text...), NotLearnt: kept,
		})
	case Private, Anonymous, Demo:
		relay := Stop{
			Hop: fault.Relay, Name: "Relay", Address: t.Peer,
			Learnt: []string{"who you are (your token)", "your IP address"}, NotLearnt: []string{"the prompt", "the answer", "the model"},
		}
		if t.Seal != nil {
			relay.Learnt = append(relay.Learnt, Size(t.Seal.WireBytes)+" of ciphertext", "the timing")
		}
		exit := Stop{Hop: fault.Exit, Name: "Exit", Learnt: text, NotLearnt: append(who, kept...)}
		provider := Stop{Hop: fault.Provider, Name: "Provider", Learnt: text, NotLearnt: exit.NotLearnt}
		if t.Mode == Demo {
			relay.Address, exit.Address = "this computer (demo)", "this computer (demo)"
			// A real provider behind the demo is called from this computer.
			provider.Learnt, provider.NotLearnt = append([]string{"your IP address"}, text...), kept
		}
		if t.Mode == Anonymous {
			relay = nameless(relay, t.Seal != nil)
		}
		stops = append(stops, relay, exit, provider)
	}
	reach := t.reach()
	for i := range stops {
		stop := &stops[i]
		stop.Reached = i <= reach
		stop.Failed = t.Fault != nil && t.State != Cancelled && t.Fault.Hop == stop.Hop ||
			t.Fault == nil && t.State == Failed && stop.Hop == fault.Provider
		switch {
		case !stop.Reached && reach == 1 && t.Seal != nil: // it holds the sealed request, and could yet pass it on
			stop.Learnt, stop.NotLearnt = nil, []string{"anything, by the relay's word"}
		case !stop.Reached:
			stop.Learnt, stop.NotLearnt = nil, []string{"anything: the request did not get here"}
		case stop.Hop == fault.Relay && t.Seal == nil:
			stop.NotLearnt = []string{"the request: it was not sent"}
		}
	}
	return stops
}

// reach returns the index of the last stop that may have seen the request.
// Where a connection broke, it counts as having been read by all.
func (t Trace) reach() int {
	const you, relay, exit, all = 0, 1, 2, 3
	if !t.Forwarded || t.unsent() {
		return you
	}
	var stoppedAt fault.Hop
	if f := t.Fault; f != nil && f.Status == t.Status {
		switch {
		case f.Code == "unreachable" || strings.HasSuffix(f.Code, "_certificate"):
			stoppedAt = map[fault.Hop]fault.Hop{fault.Relay: fault.Sidecar, fault.Exit: fault.Relay, fault.Provider: fault.Exit}[f.Hop]
		case refusal(f) && f.Hop != fault.Sidecar && f.Code != "answer_blocked":
			stoppedAt = f.Hop
		}
	}
	switch {
	case stoppedAt == fault.Sidecar, t.Mode == Direct && stoppedAt == fault.Exit:
		return you
	case t.Mode == Direct:
		return all
	case stoppedAt == fault.Relay, t.Seal == nil: // unsealed, it was only asked for keys
		return relay
	case stoppedAt == fault.Exit:
		return exit
	}
	return all
}

// refusal tells a hop's "no" from a failure on the way.
func refusal(f *fault.Error) bool {
	return f.Status < http.StatusInternalServerError && f.Status != fault.StatusClientGone
}

// textLearnt says what a reader of the redacted request gets, and does not.
func (t Trace) textLearnt() (learnt, kept []string) {
	learnt = []string{"the prompt and the answer"}
	if len(t.Hidden) > 0 {
		learnt[0] = "the redacted prompt and answer"
		kept = append(kept, Describe(t.Hidden))
	}
	if t.RequestBytes == 0 {
		learnt[0] = "the request, which had no text"
	}
	if len(t.Passed) > 0 {
		learnt = append(learnt, Describe(t.Passed)+" (not hidden)")
	}
	if t.Unread > 0 {
		learnt = append(learnt, Plural(t.Unread, "file")+", not read")
	}
	var removed []string
	if n := len(t.RemovedHeaders); n > 0 {
		removed = append(removed, Plural(n, "header"))
	}
	if n := len(t.RemovedFields); n > 0 {
		removed = append(removed, Plural(n, "identity field"))
	}
	if len(removed) > 0 {
		kept = append(kept, strings.Join(removed, " and "))
	}
	return learnt, kept
}

// Plural counts a regular noun, such as "2 headers".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
