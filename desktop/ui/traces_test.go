package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/privacy"
	"tunic/desktop/profile"
	"tunic/desktop/ui/textview"
	"tunic/test/uitest"
)

// secret is in pieces, so that no scanner takes this file for a leak.
const secret = "ghp_" + "x7Kq2mV9pL4sT8wB1nC6dF3hJ5rY0zA2eG4u"

func TestTraceShowsWhatLeftAndWhatCameBack(t *testing.T) {
	r := start(t)
	r.See("No requests yet", "Demo: no privacy")
	r.Shoot("traces-empty")
	r.ask(chat{"claude-cli/2", "mock-text", true, []string{"请把合同发给 ada@example.org，或者打电话 13800138000。\n谢谢！ The card is 4111 1111 1111 1111."}})
	r.See("200 OK", "请把合同发给 [EMAIL_1]", "Claude Code", "1 CN_PHONE", "They did not learn the prompt", "so they give no privacy")
	for _, view := range uitest.All[*textview.View](r.Desk)[:2] {
		if mine, theirs := view.Text(0), view.Text(1); !strings.Contains(mine, "ada@example.org") || strings.Contains(theirs, "ada@") || !strings.Contains(theirs, "[EMAIL_1]") {
			t.Errorf("this computer's side: %q\nthe other: %q", mine, theirs)
		}
	}
	r.Shoot("traces-chinese")
	r.Press("Encryption")
	r.See("X-Wing", "padded to 4.0 KiB", "What the relay saw")
	r.Press("Details")
	r.See("User-Agent", "X-Stainless-Os", "Redact")
	r.Shoot("traces-details")
	r.Press("Export")
	r.See("Export this trace")
	r.Shoot("traces-export")
	r.Press("Copy")
	if got := r.App.Clipboard().Content(); !strings.Contains(got, "[EMAIL_1]") || strings.Contains(got, "ada@") {
		t.Errorf("exported %s", got)
	}
	r.Press("Clear all")
	r.Press("Clear them")
	r.See("No requests yet", "0 requests")
}

func TestAnswerAppearsWhileItStreams(t *testing.T) {
	r := start(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	go chat{"codex/1", "mock-slow", true, []string{"count for ada@example.org"}}.send(ctx, r.control.State())
	r.Press("Answer")
	r.See("answering", "count for [EMAIL_1]", "1 2 3 4 5 6 7 8 9 10 11 12")
	r.Press("Encryption")
	r.See("Real content")
	r.Shoot("traces-encryption")
	hangUp()
	r.See("cancelled")
}

func TestSecretsStayCoveredUntilRevealed(t *testing.T) {
	for _, action := range []privacy.Action{privacy.Redact, privacy.Alert, privacy.Block} {
		r := start(t)
		r.edit(func(s *profile.Settings) { s.Policy.Input.Default = action })
		r.say("push with " + secret)
		r.See("push with ••••••••")
		for _, tab := range []string{"Overview", "Prompt", "Answer", "Findings (", "Details", "JSON"} {
			r.Press(tab)
			if r.Shows(secret[4:14]) {
				t.Fatalf("%s: %s shows the secret", action, tab)
			}
		}
		r.Press("Prompt")
		r.Press("Reveal secrets")
		r.See(secret)
		r.app.window.hide()
		r.app.Show()
		r.See("push with ••••••••")
		r.wantHidden(secret)
	}
}

func TestLongConversationOpensAtItsNewestTurn(t *testing.T) {
	r := start(t)
	r.ask(chat{"curl/8", "mock-ok", false, []string{strings.Repeat("the oldest turn\n", 300), "ok", strings.Repeat("the newest turn\n", 300)}})
	r.See("the newest turn", "messages[2]")
	if top := uitest.All[*textview.View](r.Desk)[0].Top(); top.Block != 2 {
		t.Errorf("it opened at %v", top)
	}
}

func TestFindingsLeadToSettingsAndToTheText(t *testing.T) {
	r := start(t)
	r.say(strings.Repeat("filler\n", 200) + "Project Bluebird: mail help@example.org from 13800138000 with " + secret)
	r.Press("Findings (3)")
	r.See("[EMAIL_1]", "help@example.org", "messages[0].content")
	r.Shoot("traces-findings")
	r.Press("Never hide this")
	r.See("Hide it again")
	r.Field("Something Tunic missed").SetText(" Bluebird ")
	r.Press("Always hide")
	r.See("Hidden from now on")
	r.say("Bluebird help@example.org")
	if sent, _ := r.control.Traces().Get(2); !strings.Contains(string(sent.SentBody()), "[TERM_1] help@example.org") {
		t.Errorf("sent %s", sent.SentBody())
	}
	r.See("2 requests", "[CN_PHONE_1]") // the request being read stays
	r.Press("Hide it again")
	r.awaitSettings("the value to be hidden again", func(s profile.Settings) bool { return len(s.Policy.Never) == 0 })

	r.wantHidden("Hide it again")
	r.Buttons("Never hide this")[2].Tapped(nil)
	r.See("written to your settings file")
	r.Key(fyne.KeyEscape)
	r.wantHidden("written to your settings file")
	if never := r.control.Settings().Policy.Never; len(never) > 0 {
		t.Errorf("never hidden: %q", never)
	}

	r.Tap("13800138000")
	if got := uitest.All[*textview.View](r.Desk)[0].Selected(); got != "13800138000" || !r.Shows("Project Bluebird") {
		t.Errorf("selected %q in:\n%s", got, r.Words())
	}
}

func TestSearchAndKeyboard(t *testing.T) {
	r := start(t)
	for i := range 12 {
		r.say(fmt.Sprintf("request-%c", 'a'+i))
	}
	r.See("12 requests", "request-l")
	r.Key(fyne.KeyDown)
	r.See("request-k")
	r.say("a newer one")
	r.See("13 requests", "request-k")
	r.Window.Canvas().Unfocus() // as when the window opens
	r.Key(fyne.KeyEnd)
	r.See("request-a")
	r.Press("Follow newest")
	r.See("a newer one")

	r.Shortcut(fyne.KeyF)
	r.Type("REQUEST-C")
	r.See("1 request", "request-c")
	r.Type("zz")
	r.See("No request matches")
	r.Shortcut(fyne.Key3) // from inside the search field
	r.See("Replace values with")
}

func TestFailuresSayWhereAndWhy(t *testing.T) {
	r := start(t)
	r.edit(func(s *profile.Settings) {
		s.Policy.Input.Categories = map[detect.Category]privacy.Action{detect.CreditCard: privacy.Block}
	})
	r.ask(chat{"OpenAI/Python", "mock-broken", true, []string{"hello ada@example.org"}})
	r.See("failed at the provider", "stopped here")
	r.Shoot("traces-failed")
	r.say("pay with 4111 1111 1111 1111")
	r.See("blocked: CREDIT_CARD", "Not sent", "the request did not get here")
	r.wantHidden("What left this computer", "sealed")
	r.Shoot("traces-blocked")

	r.Press("Pause")
	r.See("Paused: requests are refused")
	if status, _ := r.say("while paused"); status != 400 {
		t.Errorf("status %d while paused", status)
	}
	r.See("refused: paused", "Nothing left this computer")
	r.Shoot("traces-paused")
	r.Press("Resume")
	r.say("hello")
	r.See("200 OK", "Demo: no privacy")
}

func TestFitsTheLeastWindow(t *testing.T) {
	r := start(t)
	r.Window.Resize(leastSize)
	r.ask(chat{strings.Repeat("long-tool ", 20), strings.Repeat("long-model/", 10), false, []string{"ada@example.org 13800138000 " + secret}})
	r.See("Reveal")
	r.Shoot("traces-least")
	for _, view := range uitest.All[*textview.View](r.Desk) {
		corner := r.App.Driver().AbsolutePositionForObject(view).Add(view.Size())
		if view.Size().Height < 40 || corner.X > leastSize.Width || corner.Y > leastSize.Height {
			t.Errorf("a text of size %v ends at %v", view.Size(), corner)
		}
	}
	if !slices.Contains(strings.Split(r.Words(), "\n"), "200 OK") {
		t.Errorf("the status was pushed out:\n%s", r.Words())
	}
	r.Press("All requests")
	r.See("1 request")
	r.Shoot("least-list")
	for _, page := range []string{"Connect", "Scratchpad", "Settings", "Categories", "Terms and patterns", "General"} {
		r.Press(page)
		r.Shoot("least-" + page)
	}
}

func TestRequestBeingReadOutlivesTheStore(t *testing.T) {
	r := start(t)
	r.edit(func(s *profile.Settings) { s.Traces = 2 })
	r.say("being read")
	r.Press("Prompt")
	r.say("second")
	r.say("third")
	r.See("2 requests", "being read")
	r.app.window.hide()
	r.app.Show()
	r.See("third")
}
