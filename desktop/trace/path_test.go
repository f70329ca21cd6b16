package trace

import (
	"slices"
	"testing"

	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/privacy"
)

func TestNobodyIsSaidNotToKnowWhoYouAreOnceAValueLeftInClear(t *testing.T) {
	for _, passed := range []guard.Counts{nil, {detect.Person: 1}} {
		trace := Trace{Summary: Summary{Mode: Private, State: Done, Passed: passed}, Forwarded: true, Seal: &Seal{}}
		for _, stop := range trace.Stops()[2:] {
			if claims := slices.Contains(stop.NotLearnt, "who you are"); claims != (passed == nil) || claims != (trace.Caveat() == "") {
				t.Errorf("with %v in clear, the %s did not learn %q, and the caveat is %q", passed, stop.Name, stop.NotLearnt, trace.Caveat())
			}
		}
	}
}

func TestAStrictCategoryCountsAsOffOnlyIfItHasARule(t *testing.T) {
	policy := privacy.SidecarPolicy()
	policy.Input = privacy.Rules{Default: privacy.Off}
	for _, own := range [][]detect.Pattern{nil, {{Name: "firm", Regex: "Acme", Category: "ORG"}}} {
		if policy.Patterns = own; slices.Contains(WithAction(policy, privacy.Off), "ORG") != (own != nil) {
			t.Errorf("with the patterns %v, off are %v", own, WithAction(policy, privacy.Off))
		}
	}
}
