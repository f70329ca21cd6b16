package traces

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// Duration puts a time in words, such as "1.2 s".
func Duration(d time.Duration) string {
	switch {
	case d < 100*time.Microsecond:
		return "<0.1 ms"
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d min %d s", int(d.Minutes()), int(d.Seconds())%60)
}

func fact(name, value string) fyne.CanvasObject { return kit.Fact(name, kit.Body(value).Wrap()) }

func listFact(name string, values []string, color kit.Color) fyne.CanvasObject {
	if len(values) == 0 {
		return kit.Fact(name, kit.Note("None"))
	}
	return kit.Fact(name, kit.Body(strings.Join(values, ", ")).In(color).Wrap())
}

// linesFact lists phrases that call for care, one below the other.
func linesFact(name string, lines []string) fyne.CanvasObject {
	if len(lines) == 0 {
		return kit.Fact(name, kit.Note("None"))
	}
	column := kit.Column(3)
	for _, line := range lines {
		column.Add(kit.Body(line).In(kit.Warn).Wrap())
	}
	return kit.Fact(name, column)
}

func encryptionPage(t trace.Trace) fyne.CanvasObject {
	seal := t.Seal
	switch {
	case t.Mode == trace.Direct:
		return kit.Notice(kit.Alert, kit.Warn, "This request was not sealed.",
			"It went straight to the provider, who knows who you are. Join a relay to hide that too.")
	case seal == nil:
		return kit.Notice(kit.Dash, kit.Muted, "Nothing has been sealed or sent for this request.", "")
	}
	page := kit.Column(16, kit.Rows(
		fact("Suite", seal.Suite),
		fact("Exit's key", fmt.Sprintf("Number %d, expires at %s", seal.KeyID, seal.KeyExpiry.Local().Format(time.TimeOnly))),
		fact("Size", fmt.Sprintf("%s, padded to %s", trace.Size(seal.RealBytes), trace.Size(seal.PaddedBytes))+seal.Reuse()),
		listFact("Headers that the relay saw", seal.Headers, kit.Ink),
		kit.Fact("First bytes of ciphertext", kit.Code(fmt.Sprintf("% x", seal.Ciphertext)).Wrap()),
	))
	if len(seal.Cells) == 0 {
		return page
	}
	var total trace.Cell
	for _, cell := range seal.Cells {
		total.Size, total.Real = total.Size+cell.Size, total.Real+cell.Real
	}
	key := func(color kit.Color, text string) fyne.CanvasObject {
		return kit.Row(6, kit.Column(0).Pad(5, 5).On(color, 2), kit.Small(text))
	}
	explanation := "An answer that is not streamed is padded, so the relay learns only its rough size."
	if t.Stream {
		explanation = "The exit sends cells of one size at a steady beat, text or no text, so the relay cannot read the rhythm of the words."
	}
	return page.Add(kit.Section("The answer on the wire", explanation, kit.Column(12,
		kit.Row(18, key(kit.Edge, "What the relay saw: "+trace.Size(total.Size)), key(kit.Accent, "Real content: "+trace.Size(total.Real))),
		newCellPlot(seal.Cells),
	).Card().Pad(14, 12)))
}

func detailsPage(t trace.Trace) fyne.CanvasObject {
	request := kit.Section("Request", "", kit.Rows(
		fact("Route", t.Method+" "+t.Path),
		fact("Size", fmt.Sprintf("%s written, %s after redaction", trace.Size(t.RequestBytes), trace.Size(t.SentBytes))),
		listFact("Headers removed", t.RemovedHeaders, kit.Ink),
		listFact("Headers passed on", t.SentHeaders, kit.Ink),
		listFact("Identity fields removed", t.RemovedFields, kit.Ink),
		linesFact("Injection signals", t.Signals),
	))
	answer := kit.Section("Answer", "", kit.Rows(
		fact("Tokens", fmt.Sprintf("%d in, %d out", t.PromptTokens, t.CompletionTokens)),
		fact("Labels restored", fmt.Sprint(t.Restored)),
		listFact("Labels not restored", t.Unrestored, kit.Warn),
		linesFact("Tool calls with secrets", t.Calls),
		listFact("Headers removed", t.RemovedAnswerHeaders, kit.Ink),
	))
	page := kit.Column(16, kit.Row(16, request.Grow(1), answer.Grow(1)).Top())
	if len(t.Stages) > 0 {
		page.Add(kit.Section("Time in each stage", "", stageChart(t.Stages)))
	}
	return page
}

// stageChart draws each stage as a bar that starts where the one before ended.
func stageChart(stages []trace.Stage) fyne.CanvasObject {
	var total, before time.Duration
	for _, stage := range stages {
		total += stage.Took
	}
	chart := kit.Column(4).Card().Pad(14, 10)
	for _, stage := range stages {
		share := func(d time.Duration) float32 { return float32(d) / float32(total+1) }
		bar := kit.Row(0,
			kit.Spring().Grow(share(before)),
			kit.Column(0).Pad(1, 4).On(kit.Accent, 0), // the least that can be seen
			kit.Column(0).Pad(0, 4).On(kit.Accent, 0).Grow(share(stage.Took)),
			kit.Spring().Grow(share(total-before-stage.Took)),
		)
		name := strings.TrimSuffix(kit.Sentence(stage.Name), ".")
		chart.Add(kit.Row(12, kit.Column(0, kit.Body(name).In(kit.Muted).Cut()).Width(100),
			kit.Row(0, kit.Spring(), kit.Body(Duration(stage.Took))).Width(76), bar.Grow(1)))
		before += stage.Took
	}
	return chart
}

// warnings lists what a reader should not have to look for.
func warnings(t trace.Trace) (list []string) {
	add := func(applies bool, text string) {
		if applies {
			list = append(list, text)
		}
	}
	list = trace.DescribeChecks(t.Checks)
	add(t.Exposed() && len(t.Passed) > 0, "sent in clear: "+trace.Describe(t.Passed))
	add(t.Exposed() && len(t.Unsought) > 0, "not looked for: "+trace.Name(t.Unsought))
	add(len(t.Unrestored) > 0, "a label in the answer could not be restored")
	add(t.Unread > 0, trace.Plural(t.Unread, "file")+" passed unread")
	add(t.LeftOut > 0, trace.Plural(t.LeftOut, "file")+" could not be read: see Files")
	add(t.AnswerCut, "only the start of this answer is kept here")
	return list
}
