package trace

import (
	"slices"

	"tunic/core/base/fault"
)

// Anonymous is as Private, but paid for with blind passes and sent through Tor.
const Anonymous Mode = "anonymous"

// nameless corrects what the relay learns in anonymous mode.
func nameless(relay Stop, sealed bool) Stop {
	relay.Learnt = slices.Concat([]string{"that one of today's tenants asked", "the proxy's address"}, relay.Learnt[2:])
	relay.NotLearnt = slices.Concat([]string{"who you are", "your IP address"}, relay.NotLearnt)
	if sealed {
		relay.Learnt = append(relay.Learnt, "which requests are one conversation")
	}
	return relay
}

// unsent reports whether anonymous mode stopped a request for want of a proxy or of passes.
func (t Trace) unsent() bool {
	return t.Mode == Anonymous && t.Fault != nil && t.Fault.Hop == fault.Sidecar && refusal(t.Fault) &&
		(t.Seal == nil || t.Fault.Code == "no_passes" || t.Fault.Code == "no_proxy")
}
