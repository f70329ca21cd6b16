package faults

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"

	"tunic/core/base/audit"
	"tunic/core/base/fault"
	"tunic/core/guard"
	"tunic/core/oblivious/invite"
	"tunic/core/oblivious/keyset"
	"tunic/core/privacy"
	"tunic/desktop/tunnel"
	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// A process's clock cannot be set alone, so the sidecar's guard and tunnel run
// here on a made-up one, against a real relay and exit.
func TestAClockThatIsHoursOffIsNamedAndForgivenOnceItIsRight(t *testing.T) {
	t.Parallel()
	s := newSite(t, rig.Plan{})
	link, err := invite.Parse(invite.ToRelay, s.Invite)
	testenv.Must(t, err)
	exitKey, err := keyset.ParseExitKey(s.ExitKey)
	testenv.Must(t, err)
	now := time.Now()
	synctest.Test(t, func(t *testing.T) {
		sealed, err := tunnel.New(tunnel.Config{RelayURL: link.URL, Token: link.Token.Reveal(), ExitKey: exitKey, Transport: &http.Transport{DisableKeepAlives: true}})
		testenv.Must(t, err)
		sidecar, err := guard.New(guard.Config{Hop: fault.Sidecar, Policy: privacy.SidecarPolicy()}, sealed)
		testenv.Must(t, err)
		for _, off := range []time.Duration{-3 * time.Hour, 0, 30 * time.Hour} {
			time.Sleep(time.Until(now.Add(off)))
			answer := httptest.NewRecorder()
			sidecar.Serve(answer, s.Request(t.Context(), mock.Chat, prompt(mock.Chat, mock.ModelOK, false).Body()), guard.Call{})
			if blamed := strings.Contains(answer.Body.String(), "clock"); blamed != (off != 0) || blamed == (answer.Code == http.StatusOK) {
				t.Errorf("with the clock off by %v: %d %s", off, answer.Code, answer.Body)
			}
		}
	})
}

// A limit of zero on the size of files fails each write, as a full disk does.
func TestAFullDiskStopsOnlyWhatMustBeRecorded(t *testing.T) {
	t.Parallel()
	s := newSite(t, rig.Plan{})
	setLimit(t, s.Sidecar, unix.RLIMIT_FSIZE, 0)
	if answer := s.Ask(t, prompt(mock.Chat, mock.ModelOK, false)); !strings.Contains(answer.Error, "the vault cannot be used") || answer.Text() != "" {
		t.Errorf("an answer was given with no record of it: %v", answer)
	}
	s.Ask(t, rig.Prompt{API: mock.Chat}.Say("Nothing to hide.")).WantText(t, "Nothing to hide.")
	setLimit(t, s.Sidecar, unix.RLIMIT_FSIZE, unix.RLIM_INFINITY)
	setLimit(t, s.Exit, unix.RLIMIT_FSIZE, 0)
	s.wantWorking(t)
	s.wantWorking(t)

	setLimit(t, s.Relay, unix.RLIMIT_FSIZE, 0)
	served := 11
	testenv.Eventually(t, "the relay notices", func() bool {
		ok := s.Ask(t, prompt(mock.Chat, mock.ModelOK, false)).OK()
		if ok {
			served++
			s.Relay.Signal(t, unix.SIGHUP) // writes the totals before the minute's end
		}
		return !ok
	})
	s.wantFaults(t, "relay")

	for _, server := range s.Hops() {
		setLimit(t, server, unix.RLIMIT_FSIZE, unix.RLIM_INFINITY)
	}
	testenv.Eventually(t, "the relay has written what it owed", func() bool {
		files, _ := filepath.Glob(filepath.Join(s.Dir, "relay", "*audit*"))
		s.Relay.Signal(t, unix.SIGHUP)
		report, err := audit.Sum(files, time.Time{})
		return err == nil && len(report.Usage) == 1 && report.Usage[0].Requests-report.Usage[0].Failed == served
	})
	s.wantWorking(t)
}
