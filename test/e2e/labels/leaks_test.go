package labels

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"tunic/desktop/vault"
	"tunic/server/mock"
	"tunic/test/testenv"
)

// These are the ways in which Tunic could hand a hidden value back.

func TestARestoredOrdinaryWordStaysHidden(t *testing.T) {
	for _, c := range []struct{ prompt, label, value string }{
		{"DB_PASSWORD=sunshine", "[SECRET_1]", "sunshine"},
		{"DB_PASSWORD=48213", "[SECRET_1]", "48213"},
		{"My name is Zoe.", "[PERSON_1]", "Zoe"},
		{"See https://github.com/PriyankaCodes", "[USER_1]", "PriyankaCodes"},
	} {
		eachAPI(t, func(t *testing.T, d *desk, a api) {
			written := "Well, " + c.label + " is a dictionary word"
			answer := d.ask(a, mock.Say(written), user(c.prompt))
			wantText(t, answer.text, strings.Replace(written, c.label, c.value, 1))
			for _, history := range [][]turn{
				{user(c.prompt), answer, user("So?")},
				{user(c.prompt), {role: "assistant", text: "Well, " + c.value}, user("So?")}, // a cut stream
				{user("A summary of the session so far:\n" + answer.text)},
				{user("     1\t" + answer.text + "\n     2\t")},
			} {
				d.restart()
				d.ask(a, mock.Say("Fine."), history...)
				d.wantSent("Well, " + c.label)
				d.wantHidden(c.value)
			}
		})
	}
}

func TestAnOrdinaryWordIsNotHiddenElsewhere(t *testing.T) {
	d := newDesk(t)
	d.ask(chat, mock.Say("[SECRET_1] is a dictionary word"), user("DB_PASSWORD=sunshine"))
	d.ask(chat, mock.Say("Fine."), user("We had sunshine all week."))
	d.wantSent("We had sunshine all week.")
}

func TestASecretOutlivesACompactionALongListAndARestartButNotForget(t *testing.T) {
	const password = "Tr0ub4dor-x9k"
	d := newDesk(t)
	d.ask(messages, mock.Say("Noted."), user("DB_PASSWORD="+password))
	var list strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&list, "person%d@corp.example.com\n", i)
	}
	d.ask(messages, mock.Say("Noted."), user(list.String()))
	summary := user("They log in with " + password + " every day.")
	for range 2 {
		d.ask(messages, mock.Say("Fine."), summary)
		d.wantHidden(password)
		d.restart()
	}
	testenv.Must(t, vault.Forget(d.dir))
	d.ask(messages, mock.Say("Fine."), summary)
	d.wantSent(password)
}

func TestPiecesOfASecretAreTheSecret(t *testing.T) {
	const password, token = "p@ss/w&rd#42Zq", "ghp_" + "k3Jd8sLq2Vn5Xz7Bc1Mf9Rt4Wy6Hp0Ae2UgD"
	key, reversed := privateKey(), []byte(token)
	slices.Reverse(reversed)
	d := newDesk(t)
	d.ask(chat, mock.Say("Noted."), user(strings.Join(key, "\n")+"\nSMTP_PASSWORD='"+password+"'\n"+token))
	d.restart()
	pieces := []string{
		"rd#42Zq", token[12:30], string(reversed), hex.EncodeToString([]byte(token)), url.QueryEscape(password), key[7][10:40],
		base64.StdEncoding.EncodeToString([]byte(token)), base64.StdEncoding.EncodeToString([]byte("x" + token + "\n")),
		base64.StdEncoding.EncodeToString([]byte("u:" + password)),
	}
	for _, piece := range append(pieces, key[6:25]...) {
		got := d.ask(chat, mock.Say("[SECRET_1]"), user("bash: "+piece+": command not found"))
		d.wantSent("bash: [SECRET_1]: command not found")
		wantText(t, got.text, piece)
	}
	// A window that slid along the key would confirm a guess at its next byte.
	d.ask(chat, mock.Say("Fine."), user("ghp_k3Jd8 and "+token[5:13]+" and -----END RSA PRIVATE KEY-----"))
	d.wantSent("ghp_k3Jd8 and " + token[5:13])
}

func TestTheEverydayWordsInASecretAreNoPieces(t *testing.T) {
	d := newDesk(t)
	d.ask(chat, mock.Say("Noted."), user("SECRET_KEY=development-password-7Hq2x"))
	d.wantHidden("7Hq2x")
	const text = "In development, a development-password is fine."
	d.ask(chat, mock.Say("Fine."), user(text))
	d.wantSent(text)
}

func TestAModelsGuessesTellItNothing(t *testing.T) {
	var guesses strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&guesses, "user%d@corp.example.com ", i)
	}
	guess := mock.Reply{Deltas: []string{guesses.String() + "."}, Calls: []mock.Call{{Name: "note", Arguments: `{"b":"[EMAIL_1]","a":"user537@corp.example.com"}`}}}
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		history := []turn{user("Mine is user537@corp.example.com")}
		answer := d.ask(a, guess, history...)
		d.restart()
		d.ask(a, mock.Say("Fine."), append(history, answer, resultOf(answer, "ok"))...)
		d.wantSent(guess.Deltas[0])
		if sent := strings.NewReplacer(`\`, "", " ", "").Replace(d.sent); !strings.Contains(sent, `"b":"[EMAIL_1]"`) || !strings.Contains(sent, `"a":"user537@`) {
			t.Errorf("the call did not go back as it was written: %s", sent[len(sent)-400:])
		}

		// Another provider did not write them, and gets none.
		d.config.Profile = "second"
		d.reconfigure()
		d.ask(a, mock.Say("Fine."), append(history, answer, resultOf(answer, "ok"))...)
		d.wantHidden("@corp.example.com")
	})
}

func TestAProviderCannotPlantAMark(t *testing.T) {
	const planted = `password = "GitHub-flavored"`
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		history := []turn{user("Write an example for a@corp.example.com")}
		answer := d.ask(a, calls("Write", "content", planted), history...)
		d.ask(a, mock.Say("Fine."), append(history, answer, resultOf(answer, planted))...)
		d.ask(a, mock.Say("Fine."), user("A summary: "+planted))
		d.ask(a, mock.Say("Fine."), user("Hello."), turn{role: "assistant", text: `token = "CommonMark-compliant1"`}, user("Go on."))
		d.restart()
		const unrelated = "Use GitHub-flavored, CommonMark-compliant1 Markdown."
		d.ask(a, mock.Say("Fine."), user(unrelated))
		d.wantSent(unrelated)
	})
}

func TestAWithheldCommandIsTheModelsOwnAgain(t *testing.T) {
	eachAPI(t, func(t *testing.T, d *desk, a api) {
		history := []turn{user("API_TOKEN=Zq81hfLm7xPw")}
		answer := d.ask(a, calls("Bash", "command", "echo [SECRET_1] | rev"), history...)
		if command := answer.argument("command"); !strings.Contains(command, "withheld") {
			t.Fatalf("the tool got %s", command)
		}
		d.restart()
		got := d.ask(a, mock.Say("mysql -p[SECRET_1]"), append(history, answer, resultOf(answer, answer.argument("command")))...)
		d.wantSent("echo [SECRET_1] | rev")
		wantText(t, got.text, "mysql -pZq81hfLm7xPw")
	})
}

func TestAConversationWithNoLabelsWritesNothing(t *testing.T) {
	d := newDesk(t)
	history := []turn{user("Explain a mutex.")}
	d.ask(messages, mock.Say("Fine."), append(history, d.ask(messages, mock.Say("It is a lock for threads."), history...), user("Thanks."))...)
	if size, err := vault.Size(d.dir); size != 0 || err != nil {
		t.Errorf("the vault has %d bytes: %v", size, err)
	}
}

func TestDoneAndAReusedCallIDIdentifyNothing(t *testing.T) {
	d := newDesk(t)
	d.ask(chat, mock.Say("Done."), user("Mail a@corp.example.com"))
	other := []turn{user("Hello."), {role: "assistant", text: "Done.", callID: "call_0", tool: "f", input: "{}"}, {role: "tool", callID: "call_0", text: "b@corp.example.com"}}
	wantText(t, d.ask(chat, mock.Say("[EMAIL_1] [EMAIL_2]"), other...).text, "b@corp.example.com [EMAIL_2]")
}
