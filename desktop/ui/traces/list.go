package traces

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/core/guard"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

const rowHeight = 72

// requestList is a list whose selection follows the arrow keys.
type requestList struct {
	widget.List
	step, turn func(by int)
	focused    bool
}

func (l *requestList) FocusGained() { l.focused = true; l.Refresh() }
func (l *requestList) FocusLost()   { l.focused = false; l.Refresh() }

func (l *requestList) TypedKey(event *fyne.KeyEvent) {
	const page, all = 8, 1 << 30
	steps := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page, fyne.KeyHome: -all, fyne.KeyEnd: all,
	}
	if rows, ok := steps[event.Name]; ok {
		l.step(rows)
	} else if by, ok := map[fyne.KeyName]int{fyne.KeyLeft: -1, fyne.KeyRight: 1}[event.Name]; ok {
		l.turn(by)
	}
}

// conversation is the requests of one that pass the search, newest first.
type conversation struct {
	turns   []trace.Summary
	preview *string // nil if it was out of sight
}

// requestRow is one conversation in the list, shown by its newest request.
type requestRow struct {
	widget.BaseWidget
	conversation
	chosen, focused bool
}

func newRequestRow() fyne.CanvasObject {
	r := &requestRow{}
	r.ExtendBaseWidget(r)
	return r
}

func (r *requestRow) CreateRenderer() fyne.WidgetRenderer {
	return kit.NewDrawing(r, func() fyne.Size { return fyne.NewSize(200, rowHeight) }, r.paint)
}

func stateColor(s trace.Summary) kit.Color {
	if s.State == trace.Done && s.Exposed() {
		return kit.Warn
	}
	switch s.State {
	case trace.Running:
		return kit.Blue
	case trace.Done:
		return kit.Good
	case trace.Refused:
		return kit.Warn
	case trace.Failed:
		return kit.Bad
	}
	return kit.Muted
}

// subject is the model, or the route where there is none.
func subject(s trace.Summary) string {
	if s.Model != "" {
		return s.Model
	}
	return s.Method + " " + s.Path
}

func (r *requestRow) paint(d *kit.Drawing, size fyne.Size) {
	const left = 26
	if len(r.turns) == 0 {
		return
	}
	s, right := r.turns[0], size.Width-12
	small, bold := kit.FaceOf(kit.SmallSize, fyne.TextStyle{}), kit.FaceOf(kit.BodySize, fyne.TextStyle{Bold: true})
	pair := func(face *kit.Face, text string, color kit.Color, aside string, y float32) {
		d.Text(small, aside, kit.Muted, right-small.Width(aside), y+(face.LineHeight()-small.LineHeight())/2)
		d.Text(face, face.Cut(text, right-left-small.Width(aside)-10), color, left, y)
	}
	if r.chosen {
		edge := kit.Edge
		if r.focused {
			edge = kit.Accent
		}
		d.Rect(edge, 0, 0, size.Width, size.Height, 6)
		d.Rect(kit.Surface, 1, 1, size.Width-2, size.Height-2, 5)
	}
	d.Rect(stateColor(s), 11, 13, 7, 7, 3.5)
	title, source, face := s.Tool, subject(s), bold
	if r.preview != nil && *r.preview != "" {
		// The prompt's own face: for Chinese or Japanese, each other loads a font of 20 MB.
		title, source, face = *r.preview, s.Tool+" · "+source, kit.FaceOf(kit.SmallSize, fyne.TextStyle{Monospace: true})
	}
	pair(face, title, kit.Ink, s.Started.Format(time.TimeOnly), 7)
	status := Duration(s.Duration)
	if s.Status != 0 {
		status = fmt.Sprintf("%d · %s", s.Status, status)
	}
	if len(r.turns) > 1 {
		status = trace.Plural(len(r.turns), "turn")
	}
	pair(small, source, kit.Muted, status, 26)

	const y = 46
	chips := chipsOf(s)
	if !troubled(s) && slices.ContainsFunc(r.turns, troubled) {
		chips = slices.Insert(chips, 0, chip{"see earlier turns", kit.Warn})
	}
	x := float32(left)
	for i, c := range chips {
		more := fmt.Sprintf("+%d", len(chips)-i)
		room := right - x - 12
		if i+1 < len(chips) {
			room -= small.Width(more) + 4
		}
		if i > 0 && small.Width(c.text) > room {
			d.Text(small, more, kit.Muted, x+2, y)
			break
		}
		text := small.Cut(c.text, room)
		d.Rect(kit.Tint(c.color), x, y, small.Width(text)+12, small.LineHeight()+1, 5)
		d.Text(small, text, c.color, x+6, y)
		x += small.Width(text) + 16
	}
	if len(chips) == 0 && s.State != trace.Running {
		d.Text(small, "Nothing was hidden", kit.Muted, left, y)
	}
}

func stopped(s trace.Summary) bool { return s.State == trace.Refused || s.State == trace.Failed }

func troubled(s trace.Summary) bool {
	return stopped(s) || s.Exposed() || len(trace.DescribeChecks(s.Checks)) > 0
}

type chip struct {
	text  string
	color kit.Color
}

// chipsOf says what went wrong, if anything, and then what was hidden.
func chipsOf(s trace.Summary) (chips []chip) {
	if s.State != trace.Done && s.State != trace.Running {
		text := s.Outcome()
		if s.State == trace.Refused && len(s.Blocked) > 0 {
			text = "blocked: " + trace.Name(slices.Sorted(maps.Keys(s.Blocked)))
		}
		if s.Repeats > 0 {
			text += fmt.Sprintf(" ×%d", s.Repeats+1)
		}
		chips = append(chips, chip{text, stateColor(s)})
	}
	if passed := Total(s.Passed); passed > 0 && s.State != trace.Refused {
		chips = append(chips, chip{fmt.Sprintf("%d not hidden", passed), kit.Bad})
	}
	if s.Exposed() && len(s.Unsought) > 0 {
		chips = append(chips, chip{"off: " + trace.Name(s.Unsought), kit.Warn})
	}
	for _, phrase := range trace.DescribeChecks(s.Checks) {
		chips = append(chips, chip{phrase, kit.Warn})
	}
	if s.Unread > 0 && s.State != trace.Refused {
		chips = append(chips, chip{trace.Plural(s.Unread, "file") + " not read", kit.Warn})
	}
	if s.LeftOut > 0 {
		chips = append(chips, chip{trace.Plural(s.LeftOut, "file") + " left out", kit.Warn})
	}
	for _, category := range slices.Sorted(maps.Keys(s.Hidden)) {
		chips = append(chips, chip{trace.Describe(guard.Counts{category: s.Hidden[category]}), CategoryColor(category)})
	}
	return chips
}

// Total adds up the counts of all categories.
func Total(counts guard.Counts) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}
