package traces

import (
	"fyne.io/fyne/v2"

	"tunic/core/guard"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/textview"
)

// pane shows a prompt or an answer. On the left is always the text as this
// computer has it, and on the right the text as others have it.
type pane struct {
	*kit.Box
	view       *textview.View
	rightTitle *kit.Text
	body       *kit.Box
	note       string
}

func newPane(loop kit.Loop, leftTitle, rightTitle string, touched func()) *pane {
	p := &pane{view: textview.New(), rightTitle: kit.Body(rightTitle).Bold().Cut()}
	p.view.OnTouched = touched
	header := func(title *kit.Text, side int) *kit.Box {
		copyButton := kit.NewCopyButton(loop, "", func() string { return p.view.Text(side) }).Quiet().Compact()
		return kit.Row(0, kit.Column(0).Width(textview.Margin), kit.Grow(title), copyButton, kit.Column(0).Width(6)).Pad(0, 5).Grow(1)
	}
	p.body = kit.Grow(p.view)
	p.Box = kit.Column(0, kit.Row(0, header(kit.Body(leftTitle).Bold().Cut(), 0), header(p.rightTitle, 1)), kit.Line(), p.body).
		Card().Pad(1, 1).Grow(1)
	return p
}

// explain puts a note in place of the text, or the text back for "".
func (p *pane) explain(note string) {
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

var roleNames = map[string]string{
	"system": "System prompt", "user": "User", "assistant": "Assistant", "tool": "Tool result", "tools": "Tool definitions", "": "Other field",
}

// PromptBlocks sets out passages that are on their way out.
func PromptBlocks(passages []guard.Passage, reveal bool) []textview.Block {
	blocks := make([]textview.Block, len(passages))
	for i, passage := range passages {
		if !reveal {
			passage = trace.Cover(passage)
		}
		block := &blocks[i]
		block.Sides[0].Text, block.Sides[1].Text = passage.Before, passage.After
		for _, mark := range passage.Marks {
			for s, span := range [2]guard.Span{mark.Before, mark.After} {
				highlight := textview.Highlight{Start: span.Start, End: span.End, Color: CategoryColor(mark.Category)}
				block.Sides[s].Highlights = append(block.Sides[s].Highlights, highlight)
			}
		}
		if len(passages) > 1 {
			block.Heading, block.Detail = roleNames[passage.Role], passage.Where
		}
	}
	return blocks
}

// answerBlocks sets out passages that came in, so their sides change places.
func answerBlocks(passages []guard.Passage, reveal bool) []textview.Block {
	blocks := PromptBlocks(passages, reveal)
	for i := range blocks {
		block := &blocks[i]
		block.Sides[0], block.Sides[1] = block.Sides[1], block.Sides[0]
		if len(blocks) > 1 {
			block.Heading = roleNames["assistant"]
		}
	}
	return blocks
}
