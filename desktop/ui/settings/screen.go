// Package settings is the screen where the user changes what the sidecar
// does. Each change is saved and applied at once.
package settings

import (
	"context"
	"reflect"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

const pageWidth = 900

// Options is what the screen works on.
type Options struct {
	Control       *control.Controller
	Loop          kit.Loop
	Window        fyne.Window
	AddProfile    func() // leads to the set-up screen
	EditProfile   func(profile.Profile)
	StartsAtLogin func() bool
	// SetStartAtLogin is called off the UI goroutine.
	SetStartAtLogin func(on bool) error
}

// Screen is a menu of pages beside the chosen one.
type Screen struct {
	*kit.Box
	Options
	right   *kit.Box
	menu    *kit.Choice
	shown   snapshot
	binders []func(snapshot) // make the open page's controls show the settings
	queue   []func()         // changes to be saved, the first under way
}

// snapshot is all that the pages show.
type snapshot struct {
	profile.Settings // with the policy that is in force
	floor            profile.Floor
	lowest           privacy.Policy // that the floor allows
	ownCategories    []detect.Category
	state            control.State
	atLogin          bool
	vaultSize        int64
}

const (
	generalPage = 4
	todayPage   = 5
)

var pages = []struct {
	name  string
	build func(*Screen) *kit.Box
}{
	{"What is hidden", (*Screen).policyPage},
	{"Categories", (*Screen).categoriesPage},
	{"Terms and patterns", (*Screen).termsPage},
	{"Profiles", (*Screen).profilesPage},
	generalPage: {"General", (*Screen).generalPage},
	todayPage:   {"Today", (*Screen).todayPage},
}

// New returns the screen. Put its Box in a window, and call Update when the controller changes.
func New(options Options) *Screen {
	s := &Screen{Options: options, right: kit.Grow(kit.Spring())}
	var names []string
	for _, page := range pages {
		names = append(names, page.name)
	}
	s.menu = kit.NewMenu(names, 0, s.show)
	s.Box = kit.Row(0, s.menu.Pad(12, 16).Width(172), kit.Line(), s.right).Stretch()
	s.show(0)
	return s
}

func (s *Screen) show(page int) {
	s.menu.Choose(page)
	s.binders = nil
	content := kit.Column(18, kit.Heading(pages[page].name))
	if page < generalPage {
		content.Add(s.lockNotice())
	}
	content.Add(pages[page].build(s))
	s.sync()
	s.right.Set(kit.Page(pageWidth, content.Pad(24, 20)))
}

// ShowGeneral opens the page that has the port.
func (s *Screen) ShowGeneral() { s.show(generalPage) }

// Update brings the screen up to date with the controller.
func (s *Screen) Update() {
	if len(s.queue) == 0 && (s.menu.Chosen == todayPage || !reflect.DeepEqual(s.read(), s.shown)) {
		s.sync()
	}
}

func (s *Screen) read() snapshot {
	state := s.Control.State()
	state.Status = "" // it changes with every request, and no page shows it
	settings, floor := s.Control.Settings(), s.Control.Floor()
	own := settings.Policy.Categories()
	settings.Policy = floor.Raise(settings.Policy)
	return snapshot{settings, floor, floor.Raise(privacy.OffPolicy()), own, state, s.StartsAtLogin(), s.vaultSize()}
}

func (s *Screen) vaultSize() int64 {
	if s.menu.Chosen != generalPage {
		return 0
	}
	return s.Control.VaultSize()
}

func (s *Screen) sync() {
	s.shown = s.read()
	for _, bind := range s.binders {
		bind(s.shown)
	}
	s.right.Refresh()
}

func (s *Screen) bind(show func(snapshot)) { s.binders = append(s.binders, show) }

// act runs changes off the UI goroutine, in the order in which they were
// made. A nil done reports a failure in a dialog.
func (s *Screen) act(change func(context.Context) error, done func(error)) {
	if done == nil {
		done = func(err error) { kit.Report(s.Window.Canvas(), "That did not work", err) }
	}
	s.queue = append(s.queue, func() {
		kit.Background(s.Loop, func() error { return change(context.Background()) }, func(err error) {
			s.queue = s.queue[1:]
			done(err)
			if len(s.queue) > 0 {
				s.queue[0]()
			} else {
				s.sync()
			}
		})
	})
	if len(s.queue) == 1 {
		s.queue[0]()
	}
}

func (s *Screen) edit(edit func(*profile.Settings), done func(error)) {
	s.act(func(ctx context.Context) error { return s.Control.Update(ctx, edit) }, done)
}

// reportIn shows a change's failure in a slot of the page, or else calls succeeded.
func reportIn(slot *kit.Box, succeeded func()) func(error) {
	return func(err error) {
		if err != nil {
			slot.Set(kit.Problem(err))
			return
		}
		slot.Set()
		succeeded()
	}
}
