package traces

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/textview"
)

// Pane shows a prompt or an answer, and lets the user correct what is hidden in
// it. On the left is always the text as this computer has it, and on the right
// the text as others have it.
type Pane struct {
	*kit.Box
	// OnCorrected is called once a correction is saved.
	OnCorrected func()
	// HideOnly leaves out the offer to stop hiding a value.
	HideOnly bool

	options            Options
	view               *textview.View
	passages           []markup.Passage // with their secrets; one for each block of the view
	rightTitle         *kit.Text
	body, steps, offer *kit.Box
	rightHead          *kit.Box // gives way to offer, so that the text does not move under the pointer
	copies             [2]*kit.Button
	note               string
	sought             *regexp.Regexp // the search's words, if there are any
}

// NewPane returns an empty Pane.
func NewPane(options Options, leftTitle, rightTitle string) *Pane {
	p := &Pane{options: options, view: textview.New(), rightTitle: kit.Body(rightTitle).Bold().Cut(), offer: kit.Column(0), OnCorrected: func() {}}
	p.view.OnSelected = func() { p.showSteps(); p.showOffer() }
	p.steps = kit.Row(0,
		kit.NewButton("Previous", func() { p.step(-1) }).Quiet().Compact(), kit.NewButton("Next", func() { p.step(1) }).Quiet().Compact())
	header := func(title *kit.Text, side int, more *kit.Box) *kit.Box {
		p.copies[side] = kit.NewCopyButton(options.Loop, "", func() string { return p.view.Text(side) }).Quiet().Compact()
		return kit.Row(0, kit.Column(0).Width(textview.Margin), kit.Grow(title), more, p.copies[side], kit.Column(0).Width(6)).Pad(0, 5).Grow(1)
	}
	p.body = kit.Grow(p.view)
	p.rightHead, p.offer.Hidden = header(p.rightTitle, 1, kit.Row(0)), true
	titles := kit.Row(0, header(kit.Body(leftTitle).Bold().Cut(), 0, p.steps), p.rightHead, p.offer.Grow(1))
	p.Box = kit.Column(0, titles, kit.Line(), p.body).Card().Pad(1, 1).Grow(1)
	p.showSteps()
	return p
}

// Show opens passages that are on their way out.
func (p *Pane) Show(passages []markup.Passage, reveal bool) {
	p.passages = passages
	p.view.Open(PromptBlocks(passages, reveal), textview.Place{})
}

// Revise is Show for another form of the same text, and keeps the place in it.
func (p *Pane) Revise(passages []markup.Passage, reveal bool) {
	p.passages = passages
	p.view.Replace(PromptBlocks(passages, reveal))
}

// ShowAnswer opens passages that came in, with their secrets revealed.
func (p *Pane) ShowAnswer(passages []markup.Passage) {
	p.passages = passages
	p.view.Open(answerBlocks(passages, true), textview.Place{})
}

// WithoutCopy takes the copy buttons away.
func (p *Pane) WithoutCopy() *Pane {
	p.copies[0].Hidden, p.copies[1].Hidden = true, true
	return p
}

// explain puts a note in place of the text, or the text back for "".
func (p *Pane) explain(note string) {
	if note == p.note {
		return
	}
	p.note = note
	var content fyne.CanvasObject = p.view
	if note != "" {
		content = kit.Column(0, kit.Note(note)).Pad(textview.Margin, 10)
	}
	p.body.Set(content)
}

// seek makes Next and Previous go to words, or with none to findings.
func (p *Pane) seek(words []string) {
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	if p.sought = nil; len(words) > 0 {
		p.sought, _ = regexp.Compile("(?i)" + strings.Join(words, "|"))
	}
	p.showSteps()
}

func (p *Pane) showSteps() {
	none := p.sought == nil && !slices.ContainsFunc(p.passages, func(p markup.Passage) bool { return len(p.Marks) > 0 })
	if none != p.steps.Hidden {
		p.steps.Hidden = none
		p.Refresh()
	}
}

// stop is a finding or a match.
type stop struct {
	at     textview.Place
	length int
}

func (p *Pane) stops() (all []stop) {
	for b, block := range p.view.Blocks() {
		if p.sought == nil {
			for _, h := range block.Sides[0].Highlights {
				all = append(all, stop{textview.Place{Block: b, Offset: h.Start}, h.End - h.Start})
			}
			continue
		}
		for side := range block.Sides { // a label stands only on the right
			matches := p.sought.FindAllStringIndex(block.Sides[side].Text, -1)
			for _, match := range matches {
				all = append(all, stop{textview.Place{Block: b, Side: side, Offset: match[0]}, match[1] - match[0]})
			}
			if len(matches) > 0 {
				break
			}
		}
	}
	return all
}

// step selects the next stop or the one before, from the selection or else from
// the top of the view, and goes round at the ends.
func (p *Pane) step(by int) {
	p.view.OnTouched()
	stops := p.stops()
	if len(stops) == 0 {
		p.say(kit.Small("Nothing matches in this text."))
		return
	}
	from, to := p.view.Selection()
	selected := from != to
	if !selected {
		from = p.view.Top()
	}
	i, exact := slices.BinarySearchFunc(stops, from, func(s stop, at textview.Place) int {
		return cmp.Or(s.at.Block-at.Block, s.at.Offset-at.Offset)
	})
	if by < 0 || exact && selected {
		i += by
	}
	next := stops[(i+len(stops))%len(stops)]
	p.view.Select(next.at, next.length)
}

// say puts something in the place of the right title, or with no parts puts that back.
func (p *Pane) say(parts ...fyne.CanvasObject) {
	if len(parts) == 0 && p.offer.Hidden {
		return
	}
	p.offer.Hidden, p.rightHead.Hidden = len(parts) == 0, len(parts) > 0
	p.offer.Set(kit.Row(8, parts...).Pad(textview.Margin, 0))
	p.Refresh()
}

// showOffer says what can be done with the selection.
func (p *Pane) showOffer() {
	from, to := p.view.Selection()
	if from == to || from.Block != to.Block || from.Block >= len(p.passages) {
		p.say()
		return
	}
	corrected := func(outcome string) {
		p.say(kit.Grow(kit.Small(outcome).In(kit.Good).Cut()))
		p.OnCorrected()
	}
	offer := func(words, label string, act func()) {
		p.say(kit.Grow(kit.Small(words).Cut()), kit.NewButton(label, act).Primary().Compact())
	}
	passage, text := p.passages[from.Block], strings.TrimSpace(p.view.Selected())
	for i, h := range p.view.Blocks()[from.Block].Sides[from.Side].Highlights {
		switch {
		case h.End <= from.Offset || h.Start >= to.Offset:
		case h.Start == from.Offset && h.End == to.Offset:
			passage.Marks = passage.Marks[i : i+1]
			found := trace.Findings([]markup.Passage{passage})[0]
			words := fmt.Sprintf("%s, found by the rule %s", found.Category, cmp.Or(found.Rule, "“seen before”"))
			if found.Label == "" && found.Category != detect.Secret {
				offer(words+", and not hidden", "Always hide", func() { p.options.alwaysHide(found.Value, p.passages, corrected) })
			} else if found.Label == "" || p.HideOnly {
				p.say(kit.Grow(kit.Small(words).Cut()))
			} else {
				label, act := p.options.choiceFor(found, corrected)
				offer(words, label, act)
			}
			return
		case from.Side == 1 || passage.Marks[i].Category == detect.Secret: // what is shown is not the value
			p.say()
			return
		}
	}
	if text == "" || strings.Contains(text, "\n") {
		p.say()
		return
	}
	label := "Always hide"
	if p.HideOnly {
		label = "Hide this"
	}
	offer("“"+text+"”", label, func() { p.options.alwaysHide(text, p.passages, corrected) })
}

var roleNames = map[string]string{
	"system": "System prompt", "user": "User", "assistant": "Assistant", "tool": "Tool result", "tools": "Tool definitions", "": "Other field",
}

func heading(p markup.Passage) string {
	switch {
	case p.Tool != "" && p.Foreign:
		return "Result of " + trace.Line(p.Tool)
	case p.Tool != "":
		return "Call of " + trace.Line(p.Tool)
	case p.Foreign:
		return "Tool result or document"
	}
	return roleNames[p.Role]
}

// PromptBlocks sets out passages that are on their way out.
func PromptBlocks(passages []markup.Passage, reveal bool) []textview.Block {
	blocks := make([]textview.Block, len(passages))
	for i, passage := range passages {
		if !reveal {
			passage = trace.Cover(passage)
		}
		block := &blocks[i]
		block.Sides[0].Text, block.Sides[1].Text = passage.Before, passage.After
		for _, mark := range passage.Marks {
			for s, span := range [2]markup.Span{mark.Before, mark.After} {
				highlight := textview.Highlight{Start: span.Start, End: span.End, Color: CategoryColor(mark.Category)}
				if mark.Action == privacy.Alert {
					highlight.Color, highlight.Solid = kit.Bad, true
				}
				block.Sides[s].Highlights = append(block.Sides[s].Highlights, highlight)
			}
		}
		if len(passages) > 1 {
			block.Heading, block.Detail = heading(passage), passage.Where
		}
	}
	return blocks
}

// answerBlocks sets out passages that came in, so their sides change places.
func answerBlocks(passages []markup.Passage, reveal bool) []textview.Block {
	blocks := PromptBlocks(passages, reveal)
	for i := range blocks {
		block := &blocks[i]
		block.Sides[0], block.Sides[1] = block.Sides[1], block.Sides[0]
		for _, side := range block.Sides {
			for j := range side.Highlights {
				if h := &side.Highlights[j]; h.Solid { // the model wrote it, so it has not leaked
					h.Color, h.Solid = kit.Muted, false
				}
			}
		}
		if len(blocks) > 1 {
			block.Heading = roleNames["assistant"]
		}
	}
	return blocks
}
