// Package traces is the screen that lists requests and shows what became of each.
package traces

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

const listWidth = 284

// Options is what the screen draws from.
type Options struct {
	Store  *trace.Store
	Loop   kit.Loop
	Window fyne.Window
	Empty  fyne.CanvasObject // shown until there is a request

	// Never lists the values that are never hidden. The two setters are
	// called off the UI goroutine.
	Never      func() []string
	SetNever   func(value string, never bool) error
	HideAlways func(term string) error
}

// Screen is the list of requests beside the chosen one.
type Screen struct {
	*kit.Box
	options Options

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

	rows      []trace.Summary
	chosen    trace.ID
	loading   trace.ID // whose prompt is being set out
	following bool     // the newest request is chosen as it arrives
	choosing  bool     // the screen is moving the selection itself
}

// New returns the screen. Put its Box in a window, and call Update when the store changes.
func New(options Options) *Screen {
	s := &Screen{options: options, following: true, searches: kit.Latest{Loop: options.Loop}, loads: kit.Latest{Loop: options.Loop}}
	s.detail = newDetail(options, func() { s.setFollowing(false) })
	s.search = kit.NewEntry("Search requests")
	s.search.OnChanged = func(string) { s.Update() }
	s.search.OnSubmitted = func(string) { s.FocusList() }

	s.list = &requestList{step: s.step}
	s.list.HideSeparators = true
	s.list.Length = func() int { return len(s.rows) }
	s.list.CreateItem = newRequestRow
	s.list.UpdateItem = func(i int, o fyne.CanvasObject) {
		row := o.(*requestRow)
		row.summary, row.chosen, row.focused = s.rows[i], s.rows[i].ID == s.chosen, s.list.focused
		row.Refresh()
	}
	s.list.OnSelected = func(i int) {
		if !s.choosing {
			s.chosen = s.rows[i].ID
			s.setFollowing(false)
			s.list.Refresh()
			s.showChosen(loadedPrompt{})
		}
	}
	s.list.ExtendBaseWidget(s.list)

	s.count = kit.Small("").Cut()
	s.follow = kit.NewButton("Follow newest", s.FollowNewest).Compact()
	s.follow.Hide()
	s.clear = kit.NewButton("Clear all", func() { options.Store.Clear(); s.FollowNewest() }).Quiet().Compact()
	s.noMatch = kit.Empty("No request matches", "The search looks at the tool, the model, the status, the categories and all the text that is kept.")
	s.right = kit.Grow(kit.Spring())
	s.Box = kit.Row(0,
		kit.Column(0,
			kit.Column(0, s.search).Pad(10, 10),
			kit.Grow(s.list).Pad(8, 0),
			kit.Line(),
			kit.Row(4, kit.Grow(s.count).Pad(4, 0), s.follow, s.clear).Pad(10, 7),
		).Width(listWidth),
		kit.Line(),
		s.right,
	).Stretch()
	return s
}

// Update brings the screen up to date with the store.
func (s *Screen) Update() {
	query, following, prompt := s.search.Text, s.following, s.detail.loaded
	s.searches.Run(func() func() {
		rows := s.options.Store.Search(query)
		// With the newest prompt at hand, list and request change in one frame.
		if following && len(rows) > 0 && rows[0].ID != prompt.id {
			if t, _ := s.options.Store.Get(rows[0].ID); t.HasPrompt() {
				prompt = loadPrompt(t)
			}
		}
		return func() {
			s.setRows(rows)
			s.showChosen(prompt)
		}
	})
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
func (s *Screen) FocusSearch() { s.options.Window.Canvas().Focus(s.search) }

// FocusList puts the keyboard on the list.
func (s *Screen) FocusList() { s.options.Window.Canvas().Focus(s.list) }

func (s *Screen) setFollowing(following bool) {
	if s.following != following {
		s.following, s.follow.Hidden = following, following
		s.Refresh()
	}
}

func (s *Screen) index() int {
	return slices.IndexFunc(s.rows, func(row trace.Summary) bool { return row.ID == s.chosen })
}

func (s *Screen) step(rows int) {
	if len(s.rows) > 0 {
		s.list.Select(max(0, min(s.index()+rows, len(s.rows)-1)))
	}
}

func (s *Screen) setRows(rows []trace.Summary) {
	was, offset := s.index(), s.list.GetScrollOffset()
	s.rows = rows
	now := s.index()
	// A request that has left the store stays on show while it is being read.
	if len(rows) > 0 && (s.following || now < 0 && (s.search.Text != "" || s.chosen == 0 || s.chosen != s.detail.trace.ID)) {
		s.chosen, now, offset = rows[0].ID, 0, 0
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

	s.count.SetText(trace.Plural(len(rows), "request"))
}

// showChosen shows all of the request in one frame. If its prompt is neither
// the one given nor on show, that is first set out off the UI goroutine.
func (s *Screen) showChosen(prompt loadedPrompt) {
	id := s.chosen
	t, kept := s.options.Store.Get(id)
	switch {
	case kept && t.HasPrompt() && prompt.id != id && s.detail.loaded.id != id:
		if s.loading == id {
			return
		}
		s.loading = id
		s.loads.Run(func() func() {
			prompt := loadPrompt(t)
			return func() {
				if s.loading == id {
					s.showChosen(prompt)
				}
			}
		})
		return
	case kept:
		s.detail.show(t, prompt)
		s.place(s.detail.Box)
	case id != 0: // it has left the store
	case s.search.Text != "":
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
