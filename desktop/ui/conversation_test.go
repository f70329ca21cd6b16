package ui

import (
	"encoding/json"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tunic/desktop/ui/textview"
	"tunic/test/uitest"
)

func TestRequestsAreGroupedByConversation(t *testing.T) {
	r := start(t)
	first := "please draft a long note to ada@example.org and to bob@example.org, with " + secret
	_, body := r.say(first)
	var answer struct{ Choices []struct{ Message message } }
	if err := json.Unmarshal([]byte(body), &answer); err != nil {
		t.Fatal(err)
	}
	r.ask(chat{"curl/8", "mock-error", false, []string{"something else"}})
	r.See("The provider says: the mock failed, as asked · api_error")
	r.Shoot("traces-provider-error")
	r.say(first, answer.Choices[0].Message.Content, "now make it shorter")
	r.See("3 requests", "2 turns", "Turn 2 of 2", "now make it shorter", "something else")
	r.Shoot("traces-conversation")
	r.Key(fyne.KeyLeft)
	r.See("Turn 1 of 2")

	r.Press("Prompt")
	view := uitest.All[*textview.View](r.Desk)[0]
	for _, step := range [][2]string{{"Next", "ada@example.org"}, {"Next", "bob@example.org"}, {"Previous", "ada@example.org"}} {
		if r.Press(step[0]); view.Selected() != step[1] {
			t.Errorf("%s selected %q", step[0], view.Selected())
		}
	}
	r.Field("Search").SetText("DRAFT")
	if r.Press("Next"); view.Selected() != "draft" {
		t.Errorf("the search selected %q", view.Selected())
	}
	r.Field("Search").SetText("")

	r.Press("JSON")
	r.See(`"user": "account-17"`, "[SECRET_1]")
	r.Shoot("traces-json")
	if text := uitest.All[*textview.View](r.Desk)[0].Text(0); strings.Contains(text, secret) {
		t.Errorf("the JSON is %s", text)
	}
	r.Press("Reveal secrets")
	r.See(secret)

	uitest.All[*widget.Select](r.Desk)[0].SetSelected("Blocked or failed")
	r.See("1 request", "The provider says")
}

func TestArabicAndHebrewRunFromTheRight(t *testing.T) {
	r := start(t)
	r.say("שלח אל ada@example.org היום\nأرسل إلى bob@example.org اليوم\nsend שלום עולם to me")
	r.Press("Prompt")
	r.See("היום [EMAIL_1] אל שלח", "اليوم [EMAIL_2] إلى أرسل", "send עולם שלום to me") // as drawn, from the left
	r.Shoot("traces-hebrew")
}
