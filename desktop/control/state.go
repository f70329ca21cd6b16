package control

import (
	"cmp"
	"errors"
	"fmt"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/privacy"
	"tunic/desktop/anonymous"
	"tunic/desktop/launch"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// Status is the state in one word. With Mode it picks the tray's icon.
type Status string

// The statuses.
const (
	Starting  Status = "starting" // perhaps waiting for the keychain to be unlocked
	NoProfile Status = "no profile"
	Ready     Status = "ready"
	Busy      Status = "busy"
	Paused    Status = "paused"
	Fault     Status = "fault" // see State.Problem
)

// Problem is something wrong, and what to do about it.
type Problem struct{ Text, Remedy string }

func problem(err error) Problem { return Problem{err.Error(), fault.Remedy(err)} }

// State is a snapshot of the controller. It can be compared with ==.
type State struct {
	Status   Status
	Paused   bool
	Mode     trace.Mode       // empty with no profile
	Profile  string           // the one in use; empty in the demo
	Peer     string           // the relay's host, or in direct mode the provider's
	LockedBy string           // the system-wide policy file, if there is one
	Hiding   bool             // false if the policy lets some category through, or files
	Unhidden string           `json:",omitempty"` // names them
	Passes   anonymous.Status `json:",omitzero"`  // in anonymous mode

	Address string // host and port; empty while not listening
	Origin  string // http://Address, the base URL for Anthropic's tools
	BaseURL string // Origin + /v1, the base URL for OpenAI's tools
	Key     string // the local key
	// AnthropicLogin and OpenAILogin are set if tools of that API bring their own login.
	AnthropicLogin, OpenAILogin bool

	// Problem says why requests are refused, or why the last one failed on its way.
	Problem Problem
	// Notice is a problem that requests are served in spite of, such as a
	// settings file that went bad.
	Notice Problem
}

// ForTools returns what a tool is told of the sidecar.
func (s State) ForTools() launch.Sidecar {
	return launch.Sidecar{BaseURL: s.BaseURL, Key: s.Key, ClaudeLogin: s.AnthropicLogin, CodexLogin: s.OpenAILogin}
}

// Words puts the state in one short line.
func (s State) Words() string {
	if !s.Hiding {
		return s.words("Sealed, through %s")
	}
	return s.words("Protected, through %s")
}

// WordsOnRoute is Words for a program that may not be using the sidecar at all.
func (s State) WordsOnRoute() string { return s.words("What is sent to Tunic goes through %s") }

func (s State) words(private string) string {
	switch s.Status {
	case Starting:
		return "Starting"
	case NoProfile:
		return "Not set up yet"
	case Paused:
		return "Paused: requests are refused"
	case Fault:
		return "Not working: " + s.Problem.Text
	}
	words := fmt.Sprintf(private, s.Peer)
	switch s.Mode {
	case trace.Demo:
		words = "Demo: no privacy"
	case trace.Anonymous:
		words += " and Tor, with no name"
	case trace.Direct:
		words = fmt.Sprintf("Direct: %s knows who you are", s.Peer)
	}
	if !s.Hiding {
		words += "; not hidden: " + s.Unhidden
	}
	return words
}

// Unhidden names what a policy lets leave as it is, or returns "" if that is nothing.
func Unhidden(policy privacy.Policy) string {
	names := trace.Name(trace.WithAction(policy, privacy.Alert, privacy.Off))
	switch {
	case policy.Attachments != privacy.PassFiles:
		return names
	case names == "":
		return "files"
	}
	return "files, " + names
}

// State returns the state as it stands. It never blocks.
func (c *Controller) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now
	unhidden := Unhidden(now.policy)
	s := State{
		Status: Ready, Paused: c.paused, Profile: now.profile.Name, Key: now.key, Address: now.address,
		Hiding: unhidden == "", Unhidden: unhidden,
	}
	s.AnthropicLogin, s.OpenAILogin = now.profile.TakesLogin(dialect.Anthropic), now.profile.TakesLogin(dialect.OpenAI)
	s.Mode, s.Peer = now.modeAndPeer()
	if now.floor.IsSet() {
		s.LockedBy = profile.FloorPath
	}
	if s.Address != "" {
		s.Origin, s.BaseURL = "http://"+s.Address, "http://"+s.Address+"/v1"
	}
	if now.inDemo {
		now.keyErr = nil
	}
	if err := cmp.Or(now.settingsErr, now.moveErr, now.keyErr, now.projectsErr, now.containersErr, c.warning, now.vaultErr); err != nil {
		s.Notice = problem(err)
	}
	switch err := now.err(); {
	case errors.Is(err, errStarting):
		s.Status = Starting
	case errors.Is(err, profile.ErrNoProfile):
		s.Status, s.Problem = NoProfile, problem(err)
	case err != nil:
		s.Status, s.Problem = Fault, problem(err)
	case c.paused:
		s.Status = Paused
	case c.handler.InFlight() > 0:
		s.Status = Busy
	case c.lastFault != nil:
		s.Status, s.Problem = Fault, Problem{c.lastFault.Message, "Test the connection: in the app, or with `tunic doctor`."}
	}
	if now.route != nil && now.route.Anonymous != nil {
		s.notePasses(now.route.Anonymous.Status())
	}
	return s
}
