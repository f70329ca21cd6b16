package trace

import (
	"fmt"
	"slices"
	"strings"

	"tunic/core/base/audit"
	"tunic/core/guard"
)

// maxLabels keeps the lines of a long key from crowding out the rest of a sentence.
const maxLabels = 4

func describeCalls(calls []guard.CallOutcome) []string {
	var lines []string
	for _, call := range calls {
		secrets := strings.Join(call.Secrets[:min(len(call.Secrets), maxLabels)], ", ")
		if more := len(call.Secrets) - maxLabels; more > 0 {
			secrets += fmt.Sprintf(" and %d more", more)
		}
		switch call.Result {
		case guard.Released:
			lines = append(lines, secrets+" released to "+call.Tool)
		case guard.Withheld:
			lines = append(lines, secrets+" withheld from "+call.Tool)
		case guard.Stopped:
			lines = append(lines, call.Tool+" stopped, since a value could not be written exactly")
		}
	}
	return names(lines)
}

func describeSignals(signals []guard.Signal) []string {
	var lines []string
	for _, signal := range signals {
		lines = append(lines, signal.Kind.Title()+" in "+signal.Where)
	}
	return names(slices.Compact(lines))
}

// DescribeChecks puts the counts that are not zero in words, such as "1 secret withheld".
func DescribeChecks(c audit.Checks) (phrases []string) {
	add := func(count int, one, many string) {
		if count == 1 {
			phrases = append(phrases, "1 "+one)
		} else if count > 1 {
			phrases = append(phrases, fmt.Sprintf("%d %s", count, many))
		}
	}
	add(c.SecretsWithheld, "secret withheld", "secrets withheld")
	add(c.CallsStopped, "call stopped", "calls stopped")
	add(c.SecretsReleased, "secret released", "secrets released")
	add(c.InjectionSignals, "injection signal", "injection signals")
	return phrases
}

// LatestCalls lists, newest first, up to limit of the Calls in the kept traces, each with its trace and time.
func (s *Store) LatestCalls(limit int) (lines []string) {
	for _, summary := range s.List() {
		for _, call := range slices.Backward(summary.Calls) {
			if len(lines) == limit {
				return lines
			}
			lines = append(lines, fmt.Sprintf("#%d  %s  %s", summary.ID, summary.Started.Format("15:04:05"), call))
		}
	}
	return lines
}
