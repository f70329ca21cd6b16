package traces

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/textview"
)

const (
	overviewTab = iota
	promptTab
	answerTab
	findingsTab
	encryptionTab
	detailsTab
)

const margin = 16

// detail shows one request.
type detail struct {
	*kit.Box
	options Options
	touched func() // the user is reading this request

	title, subtitle  *kit.Text
	status, notices  *kit.Box
	tabs             *kit.Choice
	reveal           *kit.Button
	body, path, page *kit.Box
	scroll           fyne.CanvasObject // around page
	prompt, answer   *pane
	findings         *findings

	trace      trace.Trace
	stops      []trace.Stop // as drawn in path
	noticesSay string
	loaded     loadedPrompt
	revealed   bool
}

func newDetail(options Options, touched func()) *detail {
	d := &detail{
		options: options, touched: touched,
		title: kit.Heading("").Cut(), subtitle: kit.Small("").Cut(), status: kit.Row(0), notices: kit.Column(6),
		body: kit.Column(10).Grow(1), path: kit.Column(0), page: kit.Column(0).Pad(margin, 1),
		prompt: newPane(options.Loop, "What you wrote", "What left this computer", touched),
		answer: newPane(options.Loop, "What your tool got", "What the model wrote", touched),
	}
	d.scroll = kit.Page(0, d.page)
	d.findings = newFindings(options, d.goTo)
	d.tabs = kit.NewTabs([]string{"Overview", "Prompt", "Answer", "Findings", "Encryption", "Details"}, overviewTab, func(int) {
		touched()
		d.showTab()
	})
	d.reveal = kit.NewButton("", d.toggleReveal).Quiet()
	export := kit.NewButton("Export", func() { export(options, d.trace) }).With(kit.Download).Quiet()
	d.Box = kit.Column(10, kit.Column(10,
		kit.Row(12, kit.Column(0, d.title, d.subtitle).Grow(1), d.status, export),
		d.notices,
		kit.Row(2, d.tabs.Box, kit.Spring(), d.reveal),
	).Pad(margin, 0), d.body).Pad(0, 12)
	d.showTab()
	return d
}

// forget lets go of the request, and covers secrets again.
func (d *detail) forget() {
	d.trace, d.stops, d.loaded, d.revealed = trace.Trace{}, nil, loadedPrompt{}, false
	d.prompt.view.Open(nil, textview.Place{})
	d.answer.view.Open(nil, textview.Place{})
	d.findings.set(nil, nil, false)
}

// loadedPrompt is a request's prompt, ready to be drawn with its secrets covered.
type loadedPrompt struct {
	id       trace.ID
	passages []guard.Passage
	blocks   []textview.Block
	findings []trace.Finding
}

func loadPrompt(t trace.Trace) loadedPrompt {
	passages := t.Prompt()
	return loadedPrompt{t.ID, passages, PromptBlocks(passages, false), trace.Findings(passages)}
}

// show draws a trace. A prompt that is another trace's is ignored.
func (d *detail) show(t trace.Trace, prompt loadedPrompt) {
	fresh := t.ID != d.trace.ID
	if fresh {
		d.forget()
	}
	if prompt.id == t.ID && d.loaded.id != t.ID {
		d.loaded = prompt
		d.prompt.view.Open(prompt.blocks, textview.Place{Block: trace.NewestTurn(prompt.passages)})
	} else if !fresh && t.Revision == d.trace.Revision && t.State != trace.Running {
		return
	}
	d.trace = t
	d.showHead()
	if stops := t.Stops(); !reflect.DeepEqual(stops, d.stops) {
		d.stops = stops
		d.path.Set(pathPicture(t, stops))
	}
	if blocks := answerBlocks(t.Answer, d.revealed); fresh && t.State != trace.Running {
		d.answer.view.Open(blocks, textview.Place{})
	} else {
		d.answer.view.Update(blocks)
	}
	d.explainGaps()
	d.showPage()
	d.showFindings()
}

func (d *detail) showHead() {
	t := d.trace
	d.title.SetText(t.Tool + " → " + subject(t.Summary))
	facts := []string{t.Started.Format(time.TimeOnly), Duration(t.Duration)}
	if t.API != "" {
		facts = append(facts, t.API)
	}
	if t.Stream {
		facts = append(facts, "streamed")
	}
	if len(t.Hidden) > 0 {
		facts = append(facts, "hid "+trace.Describe(t.Hidden))
	}
	d.subtitle.SetText(strings.Join(facts, "  ·  "))
	d.status.Set(kit.Chip(t.Outcome(), stateColor(t.State)))

	var cause, worries string
	if t.Fault != nil && t.State != trace.Cancelled {
		cause = kit.Sentence(trace.Line(t.Fault.Message))
	}
	if list := warnings(t); len(list) > 0 {
		worries = kit.Sentence(strings.Join(list, "; "))
	}
	if cause+worries == d.noticesSay {
		return
	}
	d.noticesSay = cause + worries
	var notices []fyne.CanvasObject
	if cause != "" {
		notices = append(notices, kit.Notice(kit.Alert, stateColor(t.State), cause, ""))
	}
	if worries != "" {
		notices = append(notices, kit.Notice(kit.Alert, kit.Warn, worries, ""))
	}
	d.notices.Set(notices...)
}

func (d *detail) explainGaps() {
	const dropped = "This text has made room for newer requests."
	t := d.trace
	switch {
	case len(d.loaded.passages) > 0, t.State == trace.Running:
		d.prompt.explain("")
	case t.TextDropped:
		d.prompt.explain(dropped)
	case t.State == trace.Refused:
		d.prompt.explain("The request was refused before its text was read. Nothing left this computer.")
	default:
		d.prompt.explain("This request had no text.")
	}
	if t.Forwarded || t.State == trace.Running {
		d.prompt.rightTitle.SetText("What left this computer")
	} else {
		d.prompt.rightTitle.SetText("Not sent")
	}
	switch {
	case len(t.Answer) > 0:
		d.answer.explain("")
	case t.TextDropped:
		d.answer.explain(dropped)
	case t.State == trace.Running:
		d.answer.explain("Waiting for the answer…")
	default:
		d.answer.explain("No text came back.")
	}
}

func (d *detail) showFindings() {
	inAnswer := trace.Findings(d.trace.Answer)
	isSecret := func(f trace.Finding) bool { return f.Category == detect.Secret }
	d.reveal.Hidden = !slices.ContainsFunc(d.loaded.findings, isSecret) && !slices.ContainsFunc(inAnswer, isSecret)
	if d.revealed {
		d.reveal.Set("Cover secrets", kit.EyeShut)
	} else {
		d.reveal.Set("Reveal secrets", kit.Eye)
	}
	inAnswer = slices.DeleteFunc(inAnswer, func(f trace.Finding) bool { return f.Restored })
	d.findings.set(d.loaded.findings, inAnswer, d.revealed)
	label := "Findings"
	if n := len(d.loaded.findings) + len(inAnswer); n > 0 {
		label = fmt.Sprintf("Findings (%d)", n)
	}
	d.tabs.Buttons[findingsTab].Set(label, "")
	d.Refresh()
}

func (d *detail) toggleReveal() {
	d.touched()
	d.revealed = !d.revealed
	d.prompt.view.Replace(PromptBlocks(d.loaded.passages, d.revealed))
	d.answer.view.Replace(answerBlocks(d.trace.Answer, d.revealed))
	d.showFindings()
}

func (d *detail) showTab() {
	d.body.Pad(margin, 0)
	switch d.tabs.Chosen {
	case overviewTab:
		d.body.Set(d.path, d.prompt.Box, d.answer.Box)
	case promptTab:
		d.body.Set(d.prompt.Box)
	case answerTab:
		d.body.Set(d.answer.Box)
	case findingsTab:
		d.body.Set(d.findings.Box)
	default:
		d.showPage()
		d.body.Pad(0, 0).Set(kit.Grow(d.scroll)) // the scroll bar lies in the margin
	}
}

// showPage builds the pages that are made anew for each change, if one is open.
func (d *detail) showPage() {
	switch d.tabs.Chosen {
	case encryptionTab:
		d.page.Set(encryptionPage(d.trace))
	case detailsTab:
		d.page.Set(detailsPage(d.trace))
	default:
		return
	}
	d.scroll.Refresh()
}

// goTo shows a finding where it first stands.
func (d *detail) goTo(f finding) {
	tab, in, passages := promptTab, d.prompt, d.loaded.passages
	if f.inAnswer {
		tab, in, passages = answerTab, d.answer, d.trace.Answer
	}
	d.tabs.Choose(tab)
	d.showTab()
	passage := passages[f.Passage]
	mark := slices.IndexFunc(passage.Marks, func(m guard.Mark) bool { return passage.Before[m.Before.Start:m.Before.End] == f.Value })
	highlight := in.view.Blocks()[f.Passage].Sides[0].Highlights[mark]
	in.view.Select(textview.Place{Block: f.Passage, Offset: highlight.Start}, highlight.End-highlight.Start)
}
