package traces

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// save makes a correction off the UI goroutine, and calls done if it worked.
func (o Options) save(change func(context.Context) error, outcome string, done func(outcome string)) {
	kit.Background(o.Loop, func() error { return change(context.Background()) }, func(err error) {
		if kit.Report(o.Window.Canvas(), "The setting was not saved", err); err == nil {
			done(outcome)
		}
	})
}

// choiceFor returns the button that stops hiding a finding, or that undoes this.
func (o Options) choiceFor(found trace.Finding, done func(outcome string)) (label string, act func()) {
	if slices.ContainsFunc(o.Control.Policy().Never, func(value string) bool { return strings.EqualFold(value, strings.TrimSpace(found.Value)) }) {
		return "Hide it again", func() {
			o.save(func(ctx context.Context) error { return o.Control.HideAgain(ctx, found.Value, found.Category) }, "Hidden again from now on.", done)
		}
	}
	return "Never hide this", func() {
		never := func() {
			o.save(func(ctx context.Context) error { return o.Control.NeverHide(ctx, found.Value) }, "No longer hidden from now on.", done)
		}
		switch found.Category {
		case detect.Secret:
			kit.Confirm(o.Window.Canvas(), "Never hide this secret?",
				"It will be sent as it is, and written to your settings file. Do this only if it is no real secret.", "Never hide it", never)
		case detect.Term:
			kit.Confirm(o.Window.Canvas(), "Never hide this term?", "It comes off the list of terms that are always hidden.", "Never hide it", never)
		default:
			never()
		}
	}
}

// alwaysHide adds a term, and asks first if that would hide nothing in passages.
func (o Options) alwaysHide(term string, passages []markup.Passage, done func(outcome string)) {
	if term = strings.TrimSpace(term); term == "" {
		return
	}
	hide := func(outcome string) {
		o.save(func(ctx context.Context) error { return o.Control.AlwaysHide(ctx, term) }, outcome, done)
	}
	if action := o.Control.Policy().Input.For(detect.Term); action == privacy.Alert || action == privacy.Off {
		kit.Dialog(o.Window.Canvas(), "Your own terms are not hidden",
			kit.Note("In Settings, set “Your own terms” to Redact for prompts, and try again."), kit.NewButton("Close", nil))
		return
	}
	kit.Background(o.Loop, func() int { return matches(term, passages) }, func(count int) {
		if count > 0 {
			hide(fmt.Sprintf("Hidden from now on. It stands in %s here.", trace.Plural(count, "place")))
			return
		}
		kit.Confirm(o.Window.Canvas(), "This matches nothing here",
			"A term matches whole words, in any letter case. Check the spelling, or select all of the word.", "Add it anyway",
			func() { hide("Added, though it matches nothing here.") })
	})
}

func matches(term string, passages []markup.Passage) (count int) {
	others := slices.DeleteFunc(detect.Builtin(), func(c detect.Category) bool { return c == detect.Term })
	detector, err := detect.New(detect.Options{Always: []string{term}, Off: others})
	if err != nil {
		return 1 // saving it says what is wrong
	}
	for _, passage := range passages {
		count += len(detector.Find("", passage.Before))
	}
	return count
}
