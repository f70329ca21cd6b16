package traces

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/textview"
)

const (
	overviewTab = iota
	promptTab
	answerTab
	findingsTab
	filesTab
	encryptionTab
	detailsTab
	jsonTab
)

const margin = 16

// detail shows one request.
type detail struct {
	*kit.Box
	touched func() // the user is reading this request

	title, subtitle      *kit.Text
	status, notices      *kit.Box
	tabs                 *kit.Choice
	reveal               *kit.Button
	body, path, page     *kit.Box
	scroll               fyne.CanvasObject // around page
	prompt, answer, json *Pane
	turns                *kit.Box // steps through the conversation
	bodies               kit.Latest
	findings             *findings
	files                *files

	trace      trace.Trace
	stops      []trace.Stop // as drawn in path
	noticesSay string
	loaded     loadedPrompt
	narrow     bool
	revealed   bool
	bodiesShow bodiesKey
}

func newDetail(options Options, touched func()) *detail {
	d := &detail{
		touched: touched,
		title:   kit.Heading("").Cut(), subtitle: kit.Small("").Cut(), status: kit.Row(0), notices: kit.Column(6),
		body: kit.Column(10).Grow(1), path: kit.Column(0), page: kit.Column(0).Pad(margin, 1),
		prompt: NewPane(options, "What you wrote", "What left this computer"),
		answer: NewPane(options, "What your tool got", "What the model wrote"),
		json:   NewPane(options, "What your tool sent", "What left this computer"),
		turns:  kit.Row(0), bodies: kit.Latest{Loop: options.Loop},
	}
	for _, pane := range d.panes() {
		pane.view.OnTouched = touched
	}
	d.scroll = kit.Page(0, d.page)
	d.findings = newFindings(options, d.goTo, func() []markup.Passage { return slices.Concat(d.loaded.passages, d.trace.Answer) })
	d.files = newFiles(options.Loop, func() { d.scroll.Refresh() })
	d.tabs = kit.NewTabs([]string{"Overview", "Prompt", "Answer", "Findings", "Files", "Encryption", "Details", "JSON"}, overviewTab, func(int) {
		touched()
		d.showTab()
	})
	d.reveal = kit.NewButton("", d.toggleReveal).Quiet()
	export := kit.NewButton("Export", func() { export(options, d.trace) }).With(kit.Download).Quiet()
	d.Box = kit.Column(10, kit.Column(10,
		kit.Row(12, kit.Column(0, d.title, d.subtitle).Grow(1), d.turns, d.status, export),
		d.notices,
		kit.Row(2, d.tabs.Box, kit.Spring(), d.reveal),
	).Pad(margin, 0), d.body).Pad(0, 12)
	d.showTab()
	return d
}

func (d *detail) panes() []*Pane { return []*Pane{d.prompt, d.answer, d.json} }

// forget lets go of the request, and covers secrets again.
func (d *detail) forget() {
	d.trace, d.stops, d.loaded, d.revealed = trace.Trace{}, nil, loadedPrompt{}, false
	for _, pane := range d.panes() {
		pane.Show(nil, false)
	}
	d.bodiesShow = bodiesKey{}
	d.findings.result.SetText("")
	d.findings.set(nil, nil, false)
	d.files.forget()
}

// loadedPrompt is a request's prompt, ready to be drawn with its secrets covered.
type loadedPrompt struct {
	id        trace.ID
	forwarded bool
	passages  []markup.Passage
	blocks    []textview.Block
	findings  []trace.Finding
}

func (p loadedPrompt) of(t trace.Trace) bool { return p.id == t.ID && p.forwarded == t.Forwarded }

func loadPrompt(t trace.Trace) loadedPrompt {
	passages := t.Prompt()
	return loadedPrompt{t.ID, t.Forwarded, passages, PromptBlocks(passages, false), trace.Findings(passages)}
}

// show draws a trace. A prompt that is another trace's is ignored.
func (d *detail) show(t trace.Trace, prompt loadedPrompt) {
	fresh := t.ID != d.trace.ID
	if fresh {
		d.forget()
	}
	// A review can have a request redacted again.
	if prompt.of(t) && !d.loaded.of(t) {
		d.loaded, d.prompt.passages = prompt, prompt.passages
		d.prompt.view.Open(prompt.blocks, textview.Place{Block: trace.NewestTurn(prompt.passages)})
	} else if !fresh && t.Revision == d.trace.Revision && t.State != trace.Running {
		return
	}
	d.trace, d.answer.passages = t, t.Answer
	d.showHead()
	if stops := t.Stops(); !reflect.DeepEqual(stops, d.stops) {
		d.stops = stops
		d.path.Set(pathPicture(t, stops))
	}
	if blocks := answerBlocks(t.Answer, d.revealed); fresh && t.State != trace.Running {
		d.answer.view.Open(blocks, textview.Place{})
	} else {
		d.answer.view.Update(blocks)
		d.answer.showSteps()
	}
	d.showFilesTab()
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
	d.status.Set(kit.Chip(t.Outcome(), stateColor(t.Summary)))

	var cause, worries string
	if t.Fault != nil && t.State != trace.Cancelled {
		cause = kit.Sentence(trace.Line(t.Fault.Message))
	} else if message := t.ProviderError(); message != "" {
		const longest = 400 // the Answer tab has all of it
		cause = "The provider says: " + trace.Line(strings.ToValidUTF8(message[:min(len(message), longest)], ""))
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
		notices = append(notices, kit.Notice(kit.Alert, stateColor(t.Summary), cause, ""))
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
	right := "Not sent"
	if t.Forwarded {
		right = "What left this computer"
	}
	d.prompt.rightTitle.SetText(right)
	d.json.rightTitle.SetText(right)
	d.json.explain(d.prompt.note)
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
	verb, glyph := "Reveal", kit.Eye
	if d.revealed {
		verb, glyph = "Cover", kit.EyeShut
	}
	if !d.narrow {
		verb += " secrets"
	}
	d.reveal.Set(verb, glyph)
	inAnswer = slices.DeleteFunc(inAnswer, func(f trace.Finding) bool { return f.Restored })
	d.findings.set(d.loaded.findings, inAnswer, d.revealed)
	label := "Findings"
	if n := len(d.loaded.findings) + len(inAnswer); n > 0 {
		label = fmt.Sprintf("Findings (%d)", n)
	}
	d.tabs.Buttons[findingsTab].Set(label, "")
	d.Refresh()
}

func (d *detail) setNarrow(narrow bool) {
	if narrow != d.narrow {
		d.narrow = narrow
		d.showTab()
		d.showFindings()
	}
}

// showFilesTab offers the tab only for a request that has files.
func (d *detail) showFilesTab() {
	tab := d.tabs.Buttons[filesTab]
	tab.Hidden = len(d.trace.Files) == 0
	tab.Set(fmt.Sprintf("Files (%d)", len(d.trace.Files)), "")
	if tab.Hidden && d.tabs.Chosen == filesTab {
		d.tabs.Choose(overviewTab)
		d.showTab()
	}
}

func (d *detail) toggleReveal() {
	d.touched()
	d.revealed = !d.revealed
	d.prompt.view.Replace(PromptBlocks(d.loaded.passages, d.revealed))
	d.answer.view.Replace(answerBlocks(d.trace.Answer, d.revealed))
	d.showPage()
	d.showFindings()
}

func (d *detail) showTab() {
	d.body.Pad(margin, 0)
	switch d.tabs.Chosen {
	case overviewTab:
		if d.narrow { // the path is taller, and leaves room for one text
			d.body.Set(d.path, d.prompt.Box)
		} else {
			d.body.Set(d.path, d.prompt.Box, d.answer.Box)
		}
	case promptTab:
		d.body.Set(d.prompt.Box)
	case answerTab:
		d.body.Set(d.answer.Box)
	case findingsTab:
		d.body.Set(d.findings.Box)
	case jsonTab:
		d.showPage()
		d.body.Set(d.json.Box)
	default:
		d.showPage()
		d.body.Pad(0, 0).Set(kit.Grow(d.scroll)) // the scroll bar lies in the margin
	}
}

// showPage builds the pages that are made anew for each change, if one is open.
func (d *detail) showPage() {
	switch d.tabs.Chosen {
	case filesTab:
		d.files.show(d.trace)
		d.page.Set(d.files.Box)
	case encryptionTab:
		d.page.Set(encryptionPage(d.trace))
	case detailsTab:
		d.page.Set(detailsPage(d.trace))
	case jsonTab:
		d.showBodies()
		return
	default:
		return
	}
	d.scroll.Refresh()
}

// bodiesKey is what the JSON tab's text depends on.
type bodiesKey struct {
	id                  trace.ID
	forwarded, revealed bool
}

func (d *detail) showBodies() {
	t, key, covered := d.trace, bodiesKey{d.loaded.id, d.loaded.forwarded, d.revealed}, d.loaded.findings
	if key == d.bodiesShow || key.id != t.ID { // its secrets are not known yet
		return
	}
	if d.bodiesShow = key; d.revealed {
		covered = nil
	}
	d.json.Show(nil, false)
	d.bodies.Run(func() func() {
		written, sent := t.Bodies(covered)
		return func() {
			if key == d.bodiesShow {
				d.json.view.Open([]textview.Block{{Sides: [2]textview.Side{{Text: written}, {Text: sent}}}}, textview.Place{})
			}
		}
	})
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
	mark := slices.IndexFunc(passage.Marks, func(m markup.Mark) bool { return passage.Before[m.Before.Start:m.Before.End] == f.Value })
	highlight := in.view.Blocks()[f.Passage].Sides[0].Highlights[mark]
	in.view.Select(textview.Place{Block: f.Passage, Offset: highlight.Start}, highlight.End-highlight.Start)
}
