package traces

import (
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/fault"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

var hopGlyphs = map[fault.Hop]kit.Glyph{
	fault.Sidecar: kit.Laptop, fault.Relay: kit.Relay, fault.Exit: kit.Door, fault.Provider: kit.Spark,
}

// pathPicture draws the stops of a request as a line, with what each learnt.
func pathPicture(t trace.Trace, stops []trace.Stop) fyne.CanvasObject {
	line := kit.Row(12).Top()
	for i, stop := range stops {
		color := kit.Ink
		switch {
		case stop.Failed:
			color = kit.Bad
		case !stop.Reached:
			color = kit.Muted
		}
		name := kit.Row(8, kit.Body(stop.Name).Bold().In(color))
		if i+1 < len(stops) {
			name.Add(link(t, stops[i+1])...)
		}
		disc := kit.Column(0, kit.NewIcon(hopGlyphs[stop.Hop], color)).Pad(9, 9).On(kit.Tint(color), 17)
		column := kit.Column(4, kit.Row(9, disc, kit.Column(0, name, kit.Small(whereIs(stop)).Cut()).Grow(1)).Pad(0, 2)).Grow(1)
		if len(stop.Learnt) > 0 {
			column.Add(knowledge(kit.Eye, kit.Ink, "Learnt ", stop.Learnt))
		}
		if len(stop.NotLearnt) > 0 {
			column.Add(knowledge(kit.EyeShut, kit.Good, "Did not learn ", stop.NotLearnt))
		}
		if i == 0 && len(stops) > 2 {
			column.Grow(0.8)
		}
		line.Add(column)
	}
	card := kit.Column(6, line).Card().Pad(14, 10)
	if caveat := t.Mode.Caveat(); caveat != "" {
		card.Add(kit.Lead(kit.Alert, kit.Warn, kit.Small(caveat).In(kit.Warn).Wrap()))
	}
	return card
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

func knowledge(glyph kit.Glyph, color kit.Color, verb string, facts []string) fyne.CanvasObject {
	return kit.Lead(glyph, color, kit.Small(verb+strings.Join(facts, "; ")).In(color).Wrap())
}
