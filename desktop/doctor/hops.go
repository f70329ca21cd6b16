package doctor

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
	"tunic/desktop/sidecar"
	"tunic/desktop/tunnel"
)

// Timeout is how long each hop has to answer.
const Timeout = 15 * time.Second

const proxyRemedy = "Check `proxy` in the settings, or else HTTPS_PROXY."

// tunnel turns one probe into a check for each step that it takes.
func (e *checker) tunnel(ctx context.Context, route *sidecar.Route) bool {
	if route.Anonymous != nil && !e.anonymous(ctx, route.Anonymous) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, timeoutOf(route))
	defer cancel()
	began := time.Now()
	key, err := route.Tunnel.Probe(ctx)
	steps := []Check{
		{Name: Relay, Detail: fmt.Sprintf("%s answered in %d ms", route.Peer, time.Since(began).Milliseconds())},
		{Name: Token, Detail: "the relay takes its token"},
		{Name: Exit, Detail: "the relay has its keys"},
		{Name: ExitKey, Detail: strings.TrimSuffix("it signed those keys; "+key.Suite, "; ")},
		{Name: Clock, Detail: fmt.Sprintf("the exit's keys are current, give or take %.0f minutes", keyset.MaxSkew.Minutes())},
	}
	var failed Check
	if err != nil {
		failed = diagnose(fault.From(err, fault.Relay))
	}
	if route.Anonymous != nil {
		steps = steps[1:]
		steps[0] = Check{Name: Tab, Detail: "the relay takes the passes"}
		if failed.Name == Relay || failed.Name == Token {
			failed.Name = Tab
		}
	}
	e.addSteps(steps, failed)
	return err == nil
}

// addSteps passes the steps before the one that failed, and skips those after it.
func (e *checker) addSteps(steps []Check, failed Check) {
	result := OK
	for _, step := range steps {
		switch {
		case step.Name == failed.Name:
			step, result = failed, Skipped
		case result == Skipped:
			step = Check{Name: step.Name, Result: Skipped}
		default:
			step.Result = OK
		}
		e.add(step)
	}
}

func diagnose(f *fault.Error) Check {
	failed := func(name, remedy string) Check { return Check{name, Failed, f.Message, remedy} }
	switch {
	case f.Code == sidecar.CodeProxy:
		return failed(Relay, proxyRemedy)
	case f.Code == tunnel.CodeClock:
		return failed(Clock, "Set this computer's date and time automatically. If they are right, tell the relay's and the exit's operators.")
	case f.Code == tunnel.CodeWrongExitKey:
		return failed(ExitKey, "Ask the exit's operator for the exit key, and join again. Do not take it from the relay's operator.")
	case f.Code == tunnel.CodeBadKeySet:
		return failed(Exit, "Update Tunic. If that does not help, tell the relay's operator.")
	case f.Hop == fault.Exit:
		return failed(Exit, "Nothing is wrong on this computer. Tell the relay's operator.")
	case f.Status == http.StatusUnauthorized:
		return failed(Token, "Ask the relay's operator for a new invite, and join again.")
	case strings.HasSuffix(f.Code, "_certificate"):
		return failed(Relay, "Something on this network may be intercepting TLS. If the relay has a new certificate, ask its operator for a new invite.")
	}
	return failed(Relay, "Check this computer's network, and ask the relay's operator whether it is running.")
}
