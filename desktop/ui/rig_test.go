package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/desktop/control"
	"tunic/desktop/demo"
	"tunic/desktop/keychain"
	"tunic/desktop/profile"
	"tunic/test/uitest"
)

// TestMain keeps the tests from the user's own keychain, settings and login items.
func TestMain(m *testing.M) {
	keychain.ServeChild()
	home, err := os.MkdirTemp("", "tunic-ui")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for name, value := range map[string]string{
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=" + home + "/none", "XDG_CONFIG_HOME": home, "HOME": home,
		profile.EnvLocalKey: localKey, profile.EnvInvite: "", profile.EnvExitKey: "", profile.EnvProviderURL: "",
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

const localKey = "tunic-local-made-up-for-tests-k3x9"

type fakeTray struct {
	menu *fyne.Menu
	icon string
	sets int
}

func (f *fakeTray) SetSystemTrayMenu(menu *fyne.Menu)    { f.menu = menu; f.sets++ }
func (f *fakeTray) SetSystemTrayIcon(icon fyne.Resource) { f.icon = icon.Name() }

// fakeDesktop notes what the app asks of the system.
type fakeDesktop struct {
	fyne.App
	notices chan *fyne.Notification
	quit    bool
}

func (f *fakeDesktop) SendNotification(n *fyne.Notification) { f.notices <- n }
func (f *fakeDesktop) Quit()                                 { f.quit = true }

func item(menu *fyne.Menu, label string) *fyne.MenuItem {
	return menu.Items[slices.IndexFunc(menu.Items, func(item *fyne.MenuItem) bool { return item.Label == label })]
}

// running is the app with a real sidecar, under the test driver.
type running struct {
	*uitest.Desk
	t       testing.TB
	app     *App
	control *control.Controller
	tray    *fakeTray
	desktop *fakeDesktop
}

// start runs the app in the demo, unless adjust says otherwise.
func start(t testing.TB, adjust ...func(*control.Options)) *running {
	options := control.Options{Store: profile.At(t.TempDir()), Demo: true, OpenDemo: demo.Options{}.Open, Identity: &detect.Identity{}}
	if _, err := options.Store.Update(func(s *profile.Settings) error { s.Port = 0; return nil }); err != nil {
		t.Fatal(err)
	}
	for _, f := range adjust {
		f(&options)
	}
	r := &running{Desk: uitest.New(t), t: t, control: control.New(options), tray: &fakeTray{}}
	t.Cleanup(r.control.Close)
	_ = r.control.Start(t.Context()) // the window shows what went wrong
	r.desktop = &fakeDesktop{App: r.App, notices: make(chan *fyne.Notification, 64)}
	r.app = New(Options{Fyne: r.desktop, Control: r.control, Loop: r.Do, Tray: r.tray, TrayShown: func() bool { return true }})
	go r.app.Watch(t.Context())
	r.app.Show()
	r.Window = r.app.window.Window
	return r
}

func notInDemo(options *control.Options) { options.Demo = false }

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// chat is a request whose turns end with the user's.
type chat struct {
	tool, model string
	stream      bool
	turns       []string
}

func (c chat) send(ctx context.Context, state control.State) (status int, answer string) {
	var messages []message
	for i, turn := range c.turns {
		messages = append(messages, message{[]string{"user", "assistant"}[(len(c.turns)-1-i)%2], turn})
	}
	body, _ := json.Marshal(struct {
		Model    string    `json:"model"`
		Stream   bool      `json:"stream"`
		User     string    `json:"user"`
		Messages []message `json:"messages"`
	}{c.model, c.stream, "account-17", messages})
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, state.BaseURL+"/chat/completions", bytes.NewReader(body))
	request.Header = http.Header{
		"Authorization": {"Bearer " + state.Key}, "Content-Type": {"application/json"}, "User-Agent": {c.tool}, "X-Stainless-Os": {"Linux"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (r *running) ask(c chat) (status int, answer string) {
	return c.send(r.t.Context(), r.control.State())
}

func (r *running) say(turns ...string) (status int, answer string) {
	return r.ask(chat{tool: "curl/8", model: "mock-text", turns: turns})
}

func (r *running) edit(edit func(*profile.Settings)) {
	r.t.Helper()
	if err := r.control.Update(r.t.Context(), edit); err != nil {
		r.t.Fatal(err)
	}
}

func (r *running) awaitSettings(what string, hold func(profile.Settings) bool) {
	r.t.Helper()
	r.Await(what, func() bool { return hold(r.control.Settings()) })
}

func (r *running) wantHidden(phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		r.Await(phrase+" to leave the screen", func() bool { return !r.Shows(phrase) })
	}
}
