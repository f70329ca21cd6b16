package guard

import "tunic/core/base/audit"

// Checks counts the Calls and Signals.
func (o Outcome) Checks() audit.Checks {
	checks := audit.Checks{InjectionSignals: len(o.Signals)}
	for _, call := range o.Calls {
		switch call.Result {
		case Released:
			checks.SecretsReleased += len(call.Secrets)
		case Withheld:
			checks.SecretsWithheld += len(call.Secrets)
		case Stopped:
			checks.CallsStopped++
		}
	}
	return checks
}
