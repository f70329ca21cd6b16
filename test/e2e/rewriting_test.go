package e2e

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/core/privacy"
	"tunic/server/mock"
	"tunic/test/rig"
)

// everyPlace has, for each API, a request with § wherever text can stand.
var everyPlace = map[mock.API]string{
	mock.Chat: `{"model":"mock-ok","stop":["§"],"prediction":{"type":"content","content":"§"},"from_the_future":{"deep":["§"],"§":1},
		"tools":[{"type":"function","function":{"name":"f","description":"§","parameters":{"properties":{"id":{"enum":["§"]},"name":{"default":"§"}}}}}],
		"response_format":{"type":"json_schema","json_schema":{"name":"n","description":"§","schema":{"title":"§"}}},
		"messages":[{"role":"system","content":"§"},{"role":"user","content":[{"type":"text","text":"§"},{"type":"file","file":{"filename":"§","file_data":"AAAA"}}]},
		{"role":"assistant","reasoning_content":"§","refusal":"§","tool_calls":[
			{"id":"call_1","type":"function","function":{"name":"f","arguments":"{\"id\":\"§\",\"signature\":\"§\",\"§\":[\"line\\n§\"]}"}},
			{"id":"call_2","type":"custom","custom":{"name":"g","input":"mail('§')"}}]},
		{"role":"tool","tool_call_id":"call_1","content":"{\"type\":\"thinking\",\"thinking\":\"§\"}"}]}`,
	mock.Completions: `{"model":"mock-ok","prompt":["§","§"],"suffix":"§","stop":"§"}`,
	mock.Embeddings:  `{"model":"mock-embedding","input":["§"]}`,
	mock.Responses: `{"model":"mock-ok","instructions":"§","text":{"format":{"type":"json_schema","name":"n","description":"§","schema":{"title":"§"}}},
		"tools":[{"type":"namespace","name":"n","description":"§","tools":[{"type":"function","name":"f","description":"§"}]}],
		"input":[{"type":"additional_tools","tools":[{"type":"custom","name":"g","description":"§"}]},
		{"role":"user","content":[{"type":"input_text","text":"§"}]},
		{"type":"function_call","call_id":"call_1","name":"f","arguments":"{\"name\":\"§\",\"encrypted_content\":\"§\"}"},
		{"type":"function_call_output","call_id":"call_1","output":"{\"output\":\"a\\t§\"}"},
		{"type":"custom_tool_call","call_id":"call_2","name":"g","input":"text(\"§\")"},
		{"type":"custom_tool_call_output","call_id":"call_2","output":[{"type":"input_text","text":"§"}]},
		{"type":"local_shell_call","call_id":"call_3","action":{"command":["mail","§"],"env":{"TO":"§"},"user":"§"}},
		{"type":"shell_call_output","call_id":"call_4","output":[{"stdout":"§","stderr":"§"}]},
		{"type":"apply_patch_call","call_id":"call_5","operation":{"path":"§","diff":"@@\n+ §"}},
		{"type":"program_output","result":"§"},{"type":"item_from_the_future","data":"§"}]}`,
	mock.Messages: `{"model":"mock-ok","max_tokens":9,"system":[{"type":"text","text":"§"}],"stop_sequences":["§"],
		"tools":[{"name":"f","description":"§","input_schema":{"properties":{"data":{"default":"§"}}},"input_examples":[{"id":"§"}]}],
		"messages":[{"role":"user","content":[{"type":"document","title":"§","context":"§","source":{"type":"text","media_type":"text/plain","data":"§"}},
			{"type":"search_result","title":"§","source":"§","content":[{"type":"text","text":"§"}]}]},
		{"role":"system","content":"§"},
		{"role":"assistant","content":[{"type":"text","text":"§","citations":[{"cited_text":"§"}]},
			{"type":"tool_use","id":"toolu_1","name":"f","input":{"type":"thinking","thinking":"§","signature":"§","id":"§","§":{"type":"base64","data":"§"}}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":[{"type":"text","text":"§"}]}]}]}`,
}

func TestEveryStringIsScanned(t *testing.T) {
	path := startPath(t, rig.Options{})
	for api, template := range everyPlace {
		got := forwarded(t, path, api, strings.ReplaceAll(template, "§", rig.Email))
		rig.WantNone(t, string(api), got, rig.Email)
		if labels, want := strings.Count(got, "[EMAIL_"), strings.Count(template, "§"); labels != want || !gjson.Valid(got) {
			t.Errorf("%s: %d labels for %d values in %s", api, labels, want, got)
		}
	}
}

func TestEscapesDoNotHideAValueFromTheGuard(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, message := range []string{
		`{"role":"user","content":"\u0061da.quill\u0040corp.example.com"}`,
		`{"role":"user","\u0063ontent":"` + rig.Email + `"}`,
		`{"role":"tool","content":"{\"to\":\"ada.quill\\u0040corp.example.com\"}"}`,
		`{"role":"user","content":"\ud83c ` + rig.Email + ` \udf4a"}`,
	} {
		rig.WantNone(t, "the provider", forwarded(t, path, mock.Chat, `{"model":"mock-ok","messages":[`+message+`]}`), "quill", "example.com")
	}
}

func TestAmbiguousJSONIsRefusedOrScannedInEveryReading(t *testing.T) {
	path := startPath(t, rig.Options{})
	for _, members := range []string{
		`"messages":[{"role":"user","content":"§","content":"hi"}]`,
		`"messages":[{"role":"user","content":"hi","content":"§"}]`,
		`"messages":[],"Messages":[{"role":"user","content":"§"}]`,
		`"messages":[{"role":"user","content":[{"type":"thinking","type":"text","signature":"s","text":"§"}]}]`,
		`"messages":[{"role":"user","content":"` + "\xff\xc0" + ` §"}]`,
		`"messages":[]} {"messages":[{"role":"user","content":"§"}]`,
		`"messages":[],"user":"a","user":"§"`,
	} {
		for _, api := range []mock.API{mock.Chat, mock.Messages} {
			if answer := path.Post(t, api, `{"model":"mock-ok",`+strings.ReplaceAll(members, "§", rig.Email)+"}"); !answer.OK() {
				answer.WantRefusal(t, http.StatusBadRequest, "tunic")
			}
		}
	}
	rig.WantNone(t, "the provider", path.Provider.Everything(), rig.Email)
}

// bareSecret is found only next to a word such as "password".
const bareSecret = "vK7-plum-Orbit-93"

func TestAValueFoundOnceIsHiddenInLaterTurnsWithoutItsContext(t *testing.T) {
	path := startPath(t, rig.Options{})
	rig.Each(t, rig.Conversing, func(t *testing.T, p rig.Prompt) {
		path.Ask(t, p.Say("DB_PASSWORD="+bareSecret).Say("I see "+bareSecret).Say("try "+bareSecret)).WantText(t, "try "+bareSecret)
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), bareSecret)
}

func TestARestoredValueStaysHiddenInASummaryThatLostItsContext(t *testing.T) {
	path := startPath(t, rig.Options{})
	path.Ask(t, chatPrompt.Say("DB_PASSWORD="+bareSecret)).WantText(t, "DB_PASSWORD="+bareSecret)
	const summary = "So far we logged in with " + bareSecret + " and stopped."
	path.Ask(t, chatPrompt.Say(summary)).WantText(t, summary)
	rig.WantNone(t, "the provider", path.Provider.Everything(), bareSecret)
}

func TestAnOrdinaryWordIsHiddenOnlyInItsTellingContext(t *testing.T) {
	path := startPath(t, rig.Options{})
	got := forwarded(t, path, mock.Chat, chatPrompt.Say("DB_PASSWORD=postgres").Say("ok").Say("Is postgres a good database?").Body())
	wantWithin(t, "the provider's copy", got, "Is postgres a good database?")
}

func TestOverlappingFindingsEatNoNearbyText(t *testing.T) {
	path := startPath(t, rig.Options{Policy: func(p *privacy.Policy) { p.Always = []string{"quill@corp", "example.com today"} }})
	const text = "before " + rig.Email + " today, " + rig.CNPhone + "@mail.example.org after"
	path.Ask(t, chatStreamPrompt.Say(text)).WantText(t, text)
	got := path.Provider.Last(t).Prompt
	if strings.Count(got, "[") != 2 || !strings.HasPrefix(got, "before [") || !strings.Contains(got, "], [") || !strings.HasSuffix(got, "] after") {
		t.Errorf("the provider read %q", got)
	}
}

func TestWideCharactersShiftNothing(t *testing.T) {
	path := startPath(t, rig.Options{})
	const body = `{"model":"mock-text","messages":[{"role":"user","content":"👩‍👩‍👧\ud83c\udf4a é\n§🍊邮箱§。"}]}`
	forwarded(t, path, mock.Chat, strings.ReplaceAll(body, "§", rig.Email))
	if got, want := path.Provider.Last(t).Prompt, "👩‍👩‍👧🍊 é\n[EMAIL_1]🍊邮箱[EMAIL_1]。"; got != want {
		t.Errorf("the provider read %q, want %q", got, want)
	}
}

func TestWhatEveryCodingTurnHoldsIsLeftAlone(t *testing.T) {
	path := startPath(t, rig.Options{})
	const text = `commit 9fceb02d0ae598e95dc970b74767f19372d61af8 (v2.14.1)
Co-Authored-By: bot <noreply@example.com>
git@code.example.com:tools/parser.git listens on 127.0.0.1:8080 since 1767225600
id 3f2504e0-4f89-41d3-9a0c-0305e82c3301, order 20260101123456, /usr/lib/x86_64-linux-gnu/libssl.so.3
apiKey := os.Getenv("OPENAI_API_KEY"); password = config.password; token: ${GITHUB_TOKEN}
sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`
	forwarded(t, path, mock.Chat, chatPrompt.Say(text).Body())
	if got := path.Provider.Last(t).Prompt; got != text {
		t.Errorf("the provider read:\n%s", got)
	}
}

func TestAlwaysHideAndNeverHideListsMatchWholeValues(t *testing.T) {
	path := startPath(t, rig.Options{Policy: func(p *privacy.Policy) { p.Always, p.Never = []string{"bluefinch"}, []string{rig.Email} }})
	const text = "bluefinch: " + rig.Email + " x" + rig.Email
	path.Ask(t, chatPrompt.Say(text)).WantText(t, text)
	if got, want := path.Provider.Last(t).Prompt, "[TERM_1]: "+rig.Email+" [EMAIL_1]"; got != want {
		t.Errorf("the provider read %q, want %q", got, want)
	}
}

func TestWithPassFilesGoUntouchedAndTheTraceSaysSo(t *testing.T) {
	path := startPath(t, rig.Options{Policy: func(p *privacy.Policy) { p.Attachments = privacy.PassFiles }})
	image := "iVBORw0KGgo/AKIAQ3EGRV7XK2M4PZ5T/4111111111111111+A" + strings.Repeat("A", 1001)
	if _, err := base64.StdEncoding.DecodeString(image); err != nil {
		t.Fatal(err)
	}
	for api, members := range map[mock.API]string{
		mock.Chat:      `"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,§"}}]}]`,
		mock.Responses: `"input":[{"role":"user","content":[{"type":"input_image","image_url":"data:image/png;base64,§"}]}]`,
		mock.Messages:  `"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"§"}}]}]}]`,
	} {
		members = strings.ReplaceAll(members, "§", image)
		wantWithin(t, string(api), forwarded(t, path, api, `{"model":"mock-ok",`+members+"}"), members)
		if last := path.LastTrace(t); last.Unread != 1 {
			t.Errorf("%s: the trace lists %+v", api, last.Files)
		}
	}
}

func TestSignedThinkingAndIDsPassUntouchedBothWays(t *testing.T) {
	path := startPath(t, rig.Options{Policy: func(p *privacy.Policy) { p.Output.Default = privacy.Redact }})
	rig.Each(t, []mock.API{mock.Responses, mock.Messages}, func(t *testing.T, p rig.Prompt) {
		answer := path.Ask(t, p.With(mock.ModelThinking).Say(rig.Email))
		answer.WantText(t, rig.Email)
		wantWithin(t, "the answer", answer.Raw(), mock.Signature)
	})
	const thinking = `{"type":"thinking","thinking":"is [EMAIL_1] the same as made.up@corp.example.com?","signature":"` + mock.Signature + `"}`
	const callID = "toolu_4111111111111111"
	for api, kept := range map[mock.API]string{
		mock.Messages: `{"role":"assistant","content":[` + thinking + `,{"type":"redacted_thinking","data":"` + mock.Signature +
			`"},{"type":"tool_use","id":"` + callID + `","name":"f","input":{}}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"` + callID + `"}]}`,
		mock.Responses: `{"type":"reasoning","summary":[],"encrypted_content":"` + mock.Signature + `"},{"type":"function_call_output","call_id":"` + callID + `","output":"ok"}`,
	} {
		body := strings.TrimSuffix(rig.Prompt{API: api}.Say(rig.Email).Body(), "]}") + "," + kept + "]}"
		wantWithin(t, string(api), forwarded(t, path, api, body), kept)
	}
}

func TestOnlyTheValuesChangeInABody(t *testing.T) {
	path := startPath(t, withoutNote)
	const body = "{ \"zebra\" : 1.0e2,\r\n\t\"store\":false, \"seed\":12345678901234567890, \"messages\":[ " +
		`{"content":"caf\u00e9 <b> \/","role":"user"},{"content":"to §","role":"user"} ],"model":"mock-ok","alpha":[null,-0.0,{}] }`
	if got, want := forwarded(t, path, mock.Chat, strings.ReplaceAll(body, "§", rig.Email)), strings.ReplaceAll(body, "§", "[EMAIL_1]"); got != want {
		t.Errorf("the provider got\n%s\nwant\n%s", got, want)
	}
}
