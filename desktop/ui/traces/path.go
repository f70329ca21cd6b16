package traces

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/base/fault"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

var hopGlyphs = map[fault.Hop]kit.Glyph{
	fault.Sidecar: kit.Laptop, fault.Relay: kit.Relay, fault.Exit: kit.Door, fault.Provider: kit.Spark,
}

// pathPicture draws the stops of a request as a line, over a table of what
// each of the others learnt.
func pathPicture(t trace.Trace, stops []trace.Stop) fyne.CanvasObject {
	const ownWidth = 150
	kept := kit.Good
	switch {
	case t.Exposed():
		kept = kit.Warn // what left in clear may tell them all the same
	case t.Mode == trace.Demo:
		kept = kit.Muted // one party holds every part
	}
	rowName := func(glyph kit.Glyph, color kit.Color, name string) *kit.Box {
		return kit.Row(12, kit.Row(0, kit.Column(0).Width(9), kit.Lead(glyph, color, kit.Small(name).In(color)).Grow(1)).Width(ownWidth)).Top()
	}
	line := kit.Row(12, stopPicture(t, stops).Width(ownWidth))
	learnt, notLearnt := rowName(kit.Eye, kit.Ink, "They learnt"), rowName(kit.EyeShut, kept, "They did not learn")
	for i, stop := range stops[1:] {
		line.Add(stopPicture(t, stops[i+1:]).Grow(1))
		learnt.Add(knowledge(t, kit.Ink, stop.Learnt))
		notLearnt.Add(knowledge(t, kept, stop.NotLearnt))
	}
	card := kit.Column(6, line.Pad(0, 2)).Card().Pad(14, 9)
	if len(stops) > 1 {
		card.Add(kit.Line(), learnt, kit.Line(), notLearnt)
	}
	if caveat := t.Caveat(); caveat != "" {
		card.Add(kit.Line(), kit.Lead(kit.Alert, kit.Warn, kit.Small(caveat).In(kit.Warn).Wrap()).Pad(9, 0))
	}
	return card
}

// stopPicture draws the first of the stops, and the way on to the next.
func stopPicture(t trace.Trace, stops []trace.Stop) *kit.Box {
	stop, color := stops[0], kit.Ink
	switch {
	case stop.Failed:
		color = kit.Bad
	case !stop.Reached:
		color = kit.Muted
	}
	name := kit.Row(8, kit.Body(stop.Name).Bold().In(color))
	if len(stops) > 1 {
		name.Add(link(t, stops[1])...)
	}
	disc := kit.Column(0, kit.NewIcon(hopGlyphs[stop.Hop], color)).Pad(9, 9).On(kit.Well, 17)
	if stop.Failed {
		disc.On(kit.Tint(color), 17)
	}
	return kit.Row(9, disc, kit.Column(0, name, kit.Small(whereIs(stop)).Cut()).Grow(1))
}

func whereIs(stop trace.Stop) string {
	switch {
	case stop.Failed:
		return "stopped here"
	case stop.Address != "":
		return stop.Address
	case stop.Hop == fault.Exit:
		return "behind the relay"
	}
	return "behind the exit"
}

// link draws the way to a stop, and says in what form the request took it.
func link(t trace.Trace, to trace.Stop) []fyne.CanvasObject {
	label, color := kit.Row(4), kit.Edge
	switch {
	case !to.Reached || to.Hop != fault.Provider && t.Seal == nil:
		label.Add(kit.Small("not sent"))
	case to.Hop != fault.Provider:
		color = kit.Good
		label.Add(kit.NewIcon(kit.Lock, color), kit.Small("sealed").In(color))
	case len(t.Hidden) > 0:
		label.Add(kit.Small("redacted"))
	default:
		label.Add(kit.Small("readable"))
	}
	stroke := func() *kit.Box { return kit.Column(0).Pad(0, 0.5).On(color, 0).Grow(1) }
	return []fyne.CanvasObject{stroke(), label, stroke()}
}

// A short fact stays on one line, and a number with its noun.
const (
	maxUnbrokenFact = 22
	noBreak         = "\u00a0"
)

var afterNumber = regexp.MustCompile(`(\d) `)

func knowledge(t trace.Trace, color kit.Color, facts []string) fyne.CanvasObject {
	facts = slices.Clone(facts)
	// The line under the title has each category's count.
	if i := slices.Index(facts, trace.Describe(t.Hidden)); i >= 0 {
		facts[i] = trace.Plural(Total(t.Hidden), "hidden value")
	}
	for i, fact := range facts {
		facts[i] = afterNumber.ReplaceAllString(fact, "${1}"+noBreak)
		if len(fact) <= maxUnbrokenFact {
			facts[i] = strings.ReplaceAll(fact, " ", noBreak)
		}
	}
	text := kit.Small(cmp.Or(strings.Join(facts, noBreak+"· "), "nothing")).In(color).Wrap()
	return kit.Row(0, kit.Grow(text), kit.Column(0).Width(6)).Grow(1)
}
