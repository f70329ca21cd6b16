package labels

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/core/guard"
	"tunic/core/privacy"
	"tunic/server/mock"
)

// These are the ways in which a label could come back as the wrong value.

func TestClearingAToolResultMovesNoNumberUnderSignedThinking(t *testing.T) {
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		history := []turn{user("Find our client.")}
		read := d.ask(a, calls("lookup", "query", "the client's address"), history...)
		history = append(history, read, resultOf(read, "a@corp.example.com, then client@corp.example.com"))
		thought := mock.Say("I have the address, and will use it.")
		thought.Thinking = "send it to [EMAIL_2]"
		history = append(history, d.ask(a, thought, history...), user("Not to x@rival.example.com or y@rival.example.com. Send it."))
		history[2].text = "[Old tool result content cleared]"
		d.restart()
		wantText(t, d.ask(a, calls("send", "to", "[EMAIL_2]"), history...).argument("to"), "client@corp.example.com")
	})
}

func TestANameInOneConversationDoesNotRenumberAnother(t *testing.T) {
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		d.ask(a, mock.Say("Noted: [PERSON_1] has an appointment."), user("Patient: Victoria"))
		d.wantHidden("Victoria")
		history := []turn{user("We met at Victoria station. Pay John Miller, and not Sarah Connor-Lee")}
		history = append(history, d.ask(a, mock.Say("Shall I pay now?"), history...), user("Yes."))
		payee := regexp.MustCompile(`Pay ([^,]+),`).FindStringSubmatch(d.sent)[1]
		d.wantSent("Victoria station", "Pay [PERSON_1] [PERSON_2],")
		d.restart()
		wantText(t, d.ask(a, calls("pay", "to", payee), history...).argument("to"), "John Miller")
	})
}

func (d *desk) post(path, body string, reply mock.Reply) gjson.Result {
	d.script = func(string) mock.Reply { return reply }
	tool := httptest.NewRecorder()
	d.outcome = d.guard.Serve(tool, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)), guard.Call{})
	return gjson.Parse(tool.Body.String())
}

func TestAThreadThatTheProviderHoldsKeepsItsNumbers(t *testing.T) {
	d := newDesk(t)
	request := func(thread, text string) string {
		return `{"model":"m","max_tokens":9,"thread":` + thread + `,"messages":[{"role":"user","content":"` + text + `"}]}`
	}
	continuing := func(id string) string { return `{"type":"continue","previous_message_id":` + q(id) + "}" }
	first := d.post(messages.path, request(`{"type":"create"}`, "a@corp.example.com"), mock.Say("Noted."))
	d.restart()
	got := d.post(messages.path, request(continuing(first.Get("id").Str), "b@corp.example.com"), mock.Say("[EMAIL_1] [EMAIL_2]"))
	wantText(t, got.Get("content.0.text").Str, "a@corp.example.com b@corp.example.com")

	got = d.post(messages.path, request(continuing("msg_unknown"), "b@corp.example.com"), mock.Say("[EMAIL_1]"))
	wantText(t, got.Get("content.0.text").Str, "[EMAIL_1]")
}

func TestSignedHistoryWithNoRecordNumbersFromAnUnusedThousand(t *testing.T) {
	d := newDesk(t)
	label := regexp.MustCompile(`Now (\[EMAIL_\d+001\])`)
	history := []turn{user("Hello."), {role: "assistant", thinking: "Use [EMAIL_1].", signature: "from-an-earlier-release", text: "Hi."}, user("Now b@corp.example.com")}
	thought := mock.Say("[EMAIL_1] it is.")
	thought.Thinking = "More."
	answer := d.ask(messages, thought, history...)
	wantText(t, answer.text, "[EMAIL_1] it is.")
	first := label.FindStringSubmatch(d.sent)
	if first == nil {
		t.Fatalf("sent %s", d.sent)
	}
	history = append(history, answer, user("And c@corp.example.com"))
	d.restart()
	wantText(t, d.ask(messages, mock.Say(first[1]), history...).text, "b@corp.example.com")
}

func TestTheUsersOwnConstantIsNoLabel(t *testing.T) {
	const path, code = "I work in /home/jdoe42/app.", "USER_1 = 7\nprint(balances[USER_1])"
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		wantText(t, d.ask(a, mock.Say("balances[USER_1], in /home/[USER_2]"), user(path+"\n"+code)).text, "balances[USER_1], in /home/jdoe42")

		history := []turn{user(path)}
		history = append(history, d.ask(a, mock.Say("Show me the code, please."), history...), user(code+"\ncp backup_jdoe42 ."))
		got := d.ask(a, mock.Say("USER_1, balances[USER_1], /home/[USER_1], backup_[USER_2]"), history...)
		d.wantSent(code, "backup_[USER_2]")
		wantText(t, got.text, "USER_1, balances[USER_1], /home/jdoe42, backup_jdoe42")
	})
}

// privateKey has 26 lines that are no real key.
func privateKey() []string {
	lines := []string{"-----BEGIN RSA PRIVATE" + " KEY-----"}
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	for state := uint32(7); len(lines) < 25; {
		line := make([]byte, 64)
		for i := range line {
			state = state*1664525 + 1013904223
			line[i] = alphabet[state>>26]
		}
		lines = append(lines, string(line))
	}
	return append(lines, "-----END RSA PRIVATE KEY-----")
}

func TestAKeyReadWithLineNumbersIsWrittenWithout(t *testing.T) {
	key := privateKey()
	for name, format := range map[string]string{"cat": "%6d\t%s", "arrow": "%6d→%s", "colon": "%d: %s", "bar": "%05d| %s", "grep": "%d:%s"} {
		t.Run(name, func(t *testing.T) {
			var numbered, wanted, labels []string
			for i, line := range key {
				label := fmt.Sprintf("[SECRET_%d]", i+1)
				numbered, wanted, labels = append(numbered, fmt.Sprintf(format, i+1, line)), append(wanted, fmt.Sprintf(format, i+1, label)), append(labels, label)
			}
			d := newDesk(t)
			write := mock.Reply{Calls: []mock.Call{{Name: "Write", Arguments: `{"file_path":"copy.pem","content":` + q(strings.Join(labels, "\n")) + "}"}}}
			got := d.ask(messages, write, user(strings.Join(numbered, "\n")))
			d.wantSent(strings.Join(wanted, "\n"))
			wantText(t, got.argument("content"), strings.Join(key, "\n"))
		})
	}
}

func TestNamesAndAddressesHaveALabelForEachPart(t *testing.T) {
	d := newDesk(t)
	got := d.ask(chat, mock.Say("Dear [PERSON_1], or Ms [PERSON_2]'[PERSON_3] of [ADDRESS_2]"),
		user("My name is Siobhan O'Callaghan. Ship to 742 Evergreen Terrace, Springfield, IL 62704"))
	d.wantSent("[PERSON_1] [PERSON_2]'[PERSON_3]. Ship to [ADDRESS_1], [ADDRESS_2], [ADDRESS_3] [ADDRESS_4]")
	wantText(t, got.text, "Dear Siobhan, or Ms O'Callaghan of Springfield")
	wantText(t, fmt.Sprint(d.outcome.Input, d.outcome.Restored), "map[ADDRESS:1 PERSON:1] 2")
}

func TestAGatewaysOwnLabelsPassUnchanged(t *testing.T) {
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		d.config.Policy, d.config.Store = privacy.GatewayPolicy(), nil
		d.reconfigure()
		history := []turn{user("Write to a@corp.example.com")}
		answer := d.ask(a, mock.Say("To [EMAIL_1], and to new@corp.example.com"), history...)
		wantText(t, answer.text, "To [EMAIL_1], and to [EMAIL_2]")
		d.ask(a, mock.Say("Yes."), append(history, answer, user("Is [EMAIL_2] right? Or b@corp.example.com?"))...)
		d.wantSent("Write to [EMAIL_1]", answer.text, "Is [EMAIL_2] right? Or [EMAIL_3]?")
		d.wantHidden("Privacy note")
	})
}

func TestEmbeddingsTellValuesApartAndOutliveARestart(t *testing.T) {
	d := newDesk(t)
	d.config.EmbeddingKey = func() ([]byte, error) { return []byte("an embedding key"), nil }
	embed := func(inputs string) []gjson.Result {
		d.restart()
		d.post("/v1/embeddings", `{"model":"m","input":`+inputs+`}`, mock.Reply{})
		return gjson.GetBytes(d.model.Last(t).Body, "input").Array()
	}
	both, one := embed(`["Contract of John Miller","Contract of Sarah Connor-Lee"]`), embed(`["Contract of Sarah Connor-Lee"]`)
	if both[0].Str == both[1].Str || both[1].Str != one[0].Str || strings.Contains(both[0].Str+both[1].Str, "Miller") {
		t.Errorf("got %v and %v", both, one)
	}
}

func TestAlteredLabelsAndNumbersReachATool(t *testing.T) {
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		history := []turn{user(`{"card": 4539148803436467, "mail": "a@corp.example.com"}`)}
		history = append(history, turn{role: "assistant", callID: "call_0", tool: "charge", input: `{"card":4539148803436467}`})
		history = append(history, resultOf(history[1], "declined"))
		const arguments = `{"card":"[CREDIT_CARD_1]","to":["EMAIL_1","[email_1]","【EMAIL_1】","&#91;EMAIL_1&#93;"]}`
		got := d.ask(a, mock.Reply{Calls: []mock.Call{{Name: "charge", Arguments: arguments}}}, history...)
		wantText(t, gjson.Get(got.input, "@ugly").Raw, `{"card":4539148803436467,"to":[`+strings.Repeat(`"a@corp.example.com",`, 3)+`"a@corp.example.com"]}`)
		d.ask(a, mock.Say("Charged."), append(history, got, resultOf(got, "ok"))...)
		d.wantSent("【EMAIL_1】", "[email_1]")
		d.wantHidden("4539", "a@corp")
	})
}

func TestTheNoteStandsWhereItChangesNoHistory(t *testing.T) {
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		d.ask(a, mock.Say("Fine."), user("Nothing to hide."))
		d.wantHidden("Privacy note")
		d.ask(a, mock.Say("Fine."), user("Mail a@corp.example.com"))
		if system := gjson.Get(d.sent, `[system,instructions,systemInstruction,messages.#(role=="system")]`).Raw; !strings.Contains(system, "Privacy note") {
			t.Errorf("the system prompt has no note: %s", d.sent)
		}

		history := []turn{user("Hello there.")}
		history = append(history, d.ask(a, mock.Say("Hello. What can I do for you?"), history...), user("Mail a@corp.example.com"))
		history = append(history, d.ask(a, mock.Say("I have mailed [EMAIL_1]."), history...), user("And b@corp.example.com"))
		d.ask(a, mock.Say("Fine."), history...)
		if sent := items(d.sent, a); strings.Count(d.sent, "Privacy note") != 1 || !strings.Contains(sent[2], "Privacy note") {
			t.Errorf("the note is not beside the first label alone: %s", d.sent)
		}

		d.config.Policy.Note = new(false)
		d.reconfigure()
		d.ask(a, mock.Say("Fine."), history...)
		d.wantHidden("Privacy note")
	})
}

func TestOnlyAChangeOfPolicyRewritesHistoryAndDropsTheThinkingAfterIt(t *testing.T) {
	d := newDesk(t)
	thinking := func(text string) mock.Reply {
		reply := mock.Say(text)
		reply.Thinking = "Thinking of: " + strings.Fields(text)[0]
		return reply
	}
	history := []turn{user("Mail a@corp.example.com")}
	history = append(history, d.ask(messages, thinking("First, [EMAIL_1] or guess@corp.example.com."), history...), user("It is about Bluebird on zeta-box."))
	history = append(history, d.ask(messages, thinking("Second, Bluebird it is."), history...), user("Go on."))

	d.config.Terms = []string{"zeta-box"} // learnt, and not asked for
	d.restart()
	d.ask(messages, mock.Say("Fine."), history...)
	d.wantSent("on zeta-box.", "Thinking of: Second")

	d.config.Policy.Always = []string{"Bluebird"}
	d.restart()
	history = append(history, d.ask(messages, thinking("Third, [TERM_1]."), history...), user("And on."))
	d.ask(messages, mock.Say("Fine."), history...)
	d.wantSent("Thinking of: First", "First, [EMAIL_1] or guess@corp.example.com.", "Second, [TERM_1] it is.", "Thinking of: Third")
	d.wantHidden("Bluebird", "Thinking of: Second")
}
