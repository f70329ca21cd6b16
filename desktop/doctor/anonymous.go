package doctor

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/pass"
	"tunic/desktop/anonymous"
	"tunic/desktop/sidecar"
)

// The checks that anonymous mode has in the place of Relay and Token.
const (
	Tor    = "Tor"
	Card   = "Card"
	Passes = "Passes"
	Crowd  = "Crowd"
	Tab    = "Tab"
)

const (
	// torTimeout takes the place of Timeout where a circuit must be built.
	torTimeout = 2 * time.Minute
	// cardWarning is how many days before a card's end its users hear of it.
	cardWarning = 30
)

func timeoutOf(route *sidecar.Route) time.Duration {
	if route.Anonymous != nil {
		return torTimeout
	}
	return Timeout
}

// anonymous reports whether a request could be paid for. It draws nothing, and
// so never shows the tenant's token.
func (e *checker) anonymous(ctx context.Context, client *anonymous.Client) bool {
	ctx, cancel := context.WithTimeout(ctx, torTimeout)
	defer cancel()
	began := time.Now()
	card, err := client.CheckCard(ctx)
	steps := []Check{
		{Name: Tor, Detail: "a proxy answers; Tunic cannot tell whether it is Tor"},
		{Name: Relay, Detail: fmt.Sprintf("it answered through the proxy in %d ms", time.Since(began).Milliseconds())},
		{Name: Card}, {Name: Crowd}, {Name: Passes},
	}
	if err != nil {
		e.addSteps(steps, diagnoseCard(fault.From(err, fault.Relay)))
		return false
	}
	e.addSteps(steps[:2], Check{})
	status := client.Status()
	e.warnIf(card.LastDay() < pass.DayOf(time.Now())+cardWarning, Card,
		"the one that you joined with, good until "+card.LastDay().String(), "Join again once the relay's operator has posted a new card.")
	e.warnIf(status.Crowd < anonymous.SmallCrowd, Crowd, status.CrowdWords(), "Relay and exit together can narrow a conversation down to these tenants.")
	switch {
	case status.DrawError != "":
		result := Warning
		if status.Left == 0 {
			result = Failed
		}
		e.add(Check{Passes, result, status.PassWords() + "; the last draw failed: " + status.DrawError, "Tunic tries again by itself. If this lasts, tell the relay's operator."})
	case status.Left == 0:
		e.add(Check{Passes, Warning, status.PassWords(), anonymous.WaitForPasses})
	default:
		e.note(Passes, status.PassWords(), nil)
	}
	return status.Left > 0
}

func (e *checker) warnIf(when bool, name, detail, remedy string) {
	if when {
		e.add(Check{name, Warning, detail, remedy})
	} else {
		e.note(name, detail, nil)
	}
}

func diagnoseCard(f *fault.Error) Check {
	switch {
	case f.Code == anonymous.CodeNoProxy:
		return Check{Tor, Failed, f.Message, anonymous.GetTor}
	case f.Code == anonymous.CodeCardChanged:
		return Check{Card, Failed, f.Message, "Compare your fingerprint with the one that the relay posts for everybody. Accept none that was sent to you alone."}
	case f.Status == http.StatusBadRequest:
		return Check{Card, Failed, f.Message, "Check that Tunic's folder can be written, and that Tunic is up to date."}
	}
	return Check{Relay, Failed, f.Message, "Check that Tor has finished starting, and ask the relay's operator whether it is running."}
}
