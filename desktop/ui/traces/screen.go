// Package traces is the screen that lists requests and shows what became of each.
package traces

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"tunic/desktop/control"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// previewDelay lets a scroll go on before prompts are read for the rows in sight.
const previewDelay = 100 * time.Millisecond

// Options is what the screen, or a Pane, draws from.
type Options struct {
	Control *control.Controller
	Loop    kit.Loop
	Window  fyne.Window
	Empty   fyne.CanvasObject // shown until there is a request
}

var filters = []struct {
	name  string
	keeps func(trace.Summary) bool
}{
	{"All requests", func(trace.Summary) bool { return true }},
	{"With hidden values", func(s trace.Summary) bool { return len(s.Hidden) > 0 }},
	{"With values not hidden", trace.Summary.Exposed},
	{"With secrets in calls, or signals", func(s trace.Summary) bool { return len(trace.DescribeChecks(s.Checks)) > 0 }},
	{"Blocked or failed", stopped},
}

// Screen is the list of requests beside the chosen one.
type Screen struct {
	*kit.Box
	options Options
	store   *trace.Store

	split           *split
	filter          *widget.Select
	search          *kit.Entry
	list            *requestList
	count           *kit.Text
	follow          *kit.Button
	clear           *kit.Button
	right           *kit.Box
	shown           fyne.CanvasObject // in right
	noMatch         fyne.CanvasObject
	detail          *detail
	searches, loads kit.Latest

	rows      []conversation
	turnShown [2]int // the chosen request's place in its conversation, and that one's length
	scrolled  bool   // rows with no preview have come into sight
	chosen    trace.ID
	loading   trace.ID // whose prompt is being set out
	following bool     // the newest request is chosen as it arrives
	stepping  bool     // the keyboard is moving the selection
	choosing  bool     // the screen is moving the selection itself
}

// New returns the screen. Put its Box in a window, and call Update when the store changes.
func New(options Options) *Screen {
	s := &Screen{options: options, store: options.Control.Traces(), following: true, searches: kit.Latest{Loop: options.Loop}, loads: kit.Latest{Loop: options.Loop}}
	s.detail = newDetail(options, func() { s.setFollowing(false) })
	s.search = kit.NewEntry("Search requests")
	s.search.OnChanged = func(query string) {
		for _, pane := range s.detail.panes() {
			pane.seek(strings.Fields(query))
		}
		s.Update()
	}
	s.filter = widget.NewSelect(nil, nil)
	for _, filter := range filters {
		s.filter.Options = append(s.filter.Options, filter.name)
	}
	s.filter.Selected, s.filter.OnChanged = filters[0].name, func(string) { s.Update() }
	s.search.OnSubmitted = func(string) { s.FocusList() }

	s.list = &requestList{step: s.step, turn: s.turn}
	s.list.HideSeparators = true
	s.list.Length = func() int { return len(s.rows) }
	s.list.CreateItem = newRequestRow
	s.list.UpdateItem = func(i int, o fyne.CanvasObject) {
		row := o.(*requestRow)
		row.conversation, row.chosen, row.focused = s.rows[i], s.rows[i].find(s.chosen) >= 0, s.list.focused
		row.Refresh()
		if row.preview == nil && !s.scrolled {
			s.scrolled = true
			time.AfterFunc(previewDelay, func() { options.Loop(s.fillPreviews) })
		}
	}
	s.list.OnSelected = func(i int) {
		if !s.choosing {
			s.choose(s.rows[i].turns[0].ID)
			if !s.stepping {
				s.split.showList(false)
			}
		}
	}
	s.list.ExtendBaseWidget(s.list)

	s.count = kit.Small("").Cut()
	s.follow = kit.NewButton("Follow newest", s.FollowNewest).Compact()
	s.follow.Hide()
	s.clear = kit.NewButton("Clear all", func() {
		kit.Confirm(options.Window.Canvas(), "Clear all traces?", "They are kept nowhere else. Your conversations go on as before.", "Clear them",
			func() { s.store.Clear(); s.FollowNewest() })
	}).Quiet().Compact()
	s.noMatch = kit.Empty("No request matches", "The search looks at the tool, the model, the status, the categories and all the text that is kept.")
	s.right = kit.Grow(kit.Spring())
	s.split = newSplit(kit.Column(0,
		kit.Column(6, s.search, s.filter).Pad(10, 10),
		kit.Grow(s.list).Pad(8, 0),
		kit.Line(),
		kit.Row(4, kit.Grow(s.count).Pad(4, 0), s.follow, s.clear).Pad(10, 7),
	), s.right, s.detail.setNarrow)
	s.Box = kit.Fill(s.split.Container)
	return s
}

// Update brings the screen up to date with the store.
func (s *Screen) Update() {
	query, keeps, following, prompt := s.search.Text, filters[s.filter.SelectedIndex()].keeps, s.following, s.detail.loaded
	first, end := s.inSight()
	s.searches.Run(func() func() {
		var rows []conversation
		for i, turns := range trace.Conversations(slices.DeleteFunc(s.store.Search(query), func(t trace.Summary) bool { return !keeps(t) })) {
			if rows = append(rows, conversation{turns: turns}); first <= i && i < end {
				rows[i].preview = new(s.store.Preview(turns[0].ID))
			}
		}
		// With the newest prompt at hand, list and request change in one frame.
		if following && len(rows) > 0 {
			if t, _ := s.store.Get(rows[0].turns[0].ID); t.HasPrompt() && !prompt.of(t) {
				prompt = loadPrompt(t)
			}
		}
		return func() {
			s.setRows(rows)
			s.showChosen(prompt)
		}
	})
}

// inSight returns the range of rows that can be seen, with a few to spare.
func (s *Screen) inSight() (first, end int) {
	const spare = 4
	top, pitch := s.list.GetScrollOffset(), rowHeight+theme.Padding()
	return int(top/pitch) - spare, int((top+s.Size().Height)/pitch) + spare
}

func (s *Screen) fillPreviews() {
	if s.scrolled = false; s.detail.trace.ID != 0 { // or else the screen is at rest
		s.Update()
	}
}

func (c conversation) find(id trace.ID) int {
	return slices.IndexFunc(c.turns, func(turn trace.Summary) bool { return turn.ID == id })
}

func (s *Screen) choose(id trace.ID) {
	s.chosen = id
	s.setFollowing(false)
	s.list.Refresh()
	s.showChosen(loadedPrompt{})
}

// turn goes to a later or an earlier request of the chosen conversation.
func (s *Screen) turn(by int) {
	if i := s.index(); i >= 0 {
		turns := s.rows[i].turns
		s.choose(turns[max(0, min(s.rows[i].find(s.chosen)-by, len(turns)-1))].ID)
	}
}

func (s *Screen) showTurn() {
	var now [2]int
	if i := s.index(); i >= 0 {
		now = [2]int{len(s.rows[i].turns) - s.rows[i].find(s.chosen), len(s.rows[i].turns)}
	}
	if now == s.turnShown {
		return
	}
	s.turnShown = now
	s.detail.turns.Set()
	if now[1] > 1 {
		earlier, later := kit.NewButton("Earlier", func() { s.turn(-1) }), kit.NewButton("Later", func() { s.turn(1) })
		earlier.SetEnabled(now[0] > 1)
		later.SetEnabled(now[0] < now[1])
		s.detail.turns.Set(kit.Row(6, earlier.Compact(), kit.Small(fmt.Sprintf("Turn %d of %d", now[0], now[1])), later.Compact()))
	}
	s.detail.Refresh()
}

// Rest covers secrets and lets go of text, for while the screen is out of sight.
func (s *Screen) Rest() {
	s.loading = 0
	s.detail.forget()
	s.place(kit.Spring())
}

// FollowNewest chooses the newest request, now and as more arrive.
func (s *Screen) FollowNewest() {
	s.setFollowing(true)
	s.Update()
}

// FocusSearch puts the keyboard in the search field.
func (s *Screen) FocusSearch() {
	s.split.showList(true)
	s.options.Window.Canvas().Focus(s.search)
}

// FocusList puts the keyboard on the list.
func (s *Screen) FocusList() { s.options.Window.Canvas().Focus(s.list) }

// TypedKey takes a key for the list while nothing has the focus, which the list
// cannot take while a narrow layout hides it, as the window's first one does.
func (s *Screen) TypedKey(event *fyne.KeyEvent) { s.list.TypedKey(event) }

func (s *Screen) setFollowing(following bool) {
	if s.following != following {
		s.following, s.follow.Hidden = following, following
		s.Refresh()
	}
}

func (s *Screen) index() int {
	return slices.IndexFunc(s.rows, func(row conversation) bool { return row.find(s.chosen) >= 0 })
}

func (s *Screen) step(rows int) {
	if len(s.rows) > 0 {
		s.stepping = true
		s.list.Select(max(0, min(s.index()+rows, len(s.rows)-1)))
		s.stepping = false
	}
}

func (s *Screen) setRows(rows []conversation) {
	was, offset := s.index(), s.list.GetScrollOffset()
	s.rows = rows
	now := s.index()
	// A request that has left the store stays on show while it is being read.
	if len(rows) > 0 && (s.following || now < 0 && (s.narrowed() || s.chosen == 0 || s.chosen != s.detail.trace.ID)) {
		s.chosen, now, offset = rows[0].turns[0].ID, 0, 0
	} else if len(rows) == 0 {
		s.chosen = 0
	}
	s.choosing = true
	if now < 0 {
		s.list.UnselectAll()
	} else {
		s.list.Select(now)
	}
	s.choosing = false
	s.list.Refresh()
	if offset > 0 && was >= 0 && now >= 0 {
		offset += float32(now-was) * (rowHeight + theme.Padding()) // keep the rows still as new ones arrive above
	}
	s.list.ScrollToOffset(offset)

	requests := 0
	for _, row := range rows {
		requests += len(row.turns)
	}
	s.count.SetText(trace.Plural(requests, "request"))
}

func (s *Screen) narrowed() bool { return s.search.Text != "" || s.filter.SelectedIndex() > 0 }

// showChosen shows all of the request in one frame. If its prompt is neither
// the one given nor on show, that is first set out off the UI goroutine.
func (s *Screen) showChosen(prompt loadedPrompt) {
	id := s.chosen
	t, kept := s.store.Get(id)
	switch {
	case kept && t.HasPrompt() && !prompt.of(t) && !s.detail.loaded.of(t):
		if s.loading == id {
			return
		}
		s.loading = id
		s.loads.Run(func() func() {
			prompt := loadPrompt(t)
			return func() {
				if s.loading == id {
					s.loading = 0
					s.showChosen(prompt)
				}
			}
		})
		return
	case kept:
		s.detail.show(t, prompt)
		s.showTurn()
		s.place(s.detail.Box)
	case id != 0: // it has left the store
	case s.narrowed():
		s.detail.forget()
		s.place(s.noMatch)
	default:
		s.detail.forget()
		s.place(s.options.Empty)
	}
	s.loading = 0
}

func (s *Screen) place(content fyne.CanvasObject) {
	if content != s.shown {
		s.shown = content
		s.right.Set(content)
	}
}
