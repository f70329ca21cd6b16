package files

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/core/guard"
	"tunic/core/privacy"
	"tunic/server/mock"
	"tunic/test/attachments"
	"tunic/test/rig"
	"tunic/test/testenv"
)

// place is where an API takes a file. In its members, DATA stands for base64, TYPE for a media type.
type place struct {
	name    string
	api     mock.API
	members string
}

const gemini mock.API = "/v1beta/models/mock-text:generateContent"

const (
	dataURL  = `"data:TYPE;base64,DATA"`
	source   = `"source":{"type":"base64","media_type":"TYPE","data":"DATA"},"cache_control":{"type":"ephemeral"}`
	fileName = `"for file.name@gmail.com"`
	blob     = `{"mimeType":"TYPE","data":"DATA"}`
)

func inUserTurn(field, part string) string {
	return `"` + field + `":[{"role":"user","content":[` + part + `]}]`
}

func inToolResult(part string) string {
	return inUserTurn("messages", `{"type":"tool_result","tool_use_id":"t","content":[`+part+`]}`)
}

func inCallOutput(part string) string {
	return `"input":[{"type":"function_call_output","call_id":"c","output":[` + part + `]}]`
}

var (
	messagesDocument = place{"Messages, document", mock.Messages, inUserTurn("messages", `{"type":"document","title":`+fileName+`,`+source+`}`)}
	messagesImage    = place{"Messages, image", mock.Messages, inUserTurn("messages", `{"type":"image",`+source+`}`)}
	chatFile         = place{"Chat, file", mock.Chat, inUserTurn("messages", `{"type":"file","file":{"filename":`+fileName+`,"file_data":`+dataURL+`}}`)}

	places = []place{
		messagesDocument, messagesImage, chatFile,
		{"Messages, a tool's document", mock.Messages, inToolResult(`{"type":"document",` + source + `}`)},
		{"Messages, a tool's image", mock.Messages, inToolResult(`{"type":"image",` + source + `}`)},
		{"count_tokens", mock.CountTokens, messagesDocument.members},
		{"Chat, image", mock.Chat, inUserTurn("messages", `{"type":"image_url","image_url":{"detail":"high","url":`+dataURL+`}}`)},
		{"Chat, sound", mock.Chat, inUserTurn("messages", `{"input_audio":{"format":"wav","data":"DATA"},"type":"input_audio"}`)},
		{"Chat, Mistral's document", mock.Chat, inUserTurn("messages", `{"type":"document_url","document_name":`+fileName+`,"document_url":`+dataURL+`}`)},
		{"Chat, Mistral's sound", mock.Chat, inUserTurn("messages", `{"type":"input_audio","input_audio":"DATA"}`)},
		{"Chat, a tool's image", mock.Chat, `"messages":[{"role":"tool","tool_call_id":"c","content":[{"type":"image_url","image_url":{"url":` + dataURL + `}}]}]`},
		{"Chat, an odd data URL", mock.Chat, inUserTurn("messages", `{"type":"file","file":{"file_data":"DATA:TYPE; name=file.name@gmail.com;BASE64,DATA"}}`)},
		{"Responses, file", mock.Responses, inUserTurn("input", `{"filename":`+fileName+`,"file_data":`+dataURL+`,"type":"input_file"}`)},
		{"Responses, image", mock.Responses, inUserTurn("input", `{"type":"input_image","image_url":`+dataURL+`,"detail":"auto"}`)},
		{"Responses, a tool's file", mock.Responses, inCallOutput(`{"type":"input_file","file_data":"DATA"}`)},
		{"Responses, a tool's image", mock.Responses, inCallOutput(`{"type":"input_image","image_url":` + dataURL + `}`)},
		{"Gemini", gemini, `"contents":[{"role":"user","parts":[{"inlineData":` + blob + `}]}]`},
		{"Gemini, snake case", gemini, `"contents":[{"parts":[{"inline_data":{"mime_type":"TYPE","data":"DATA"}}]}]`},
		{"Gemini, a tool's part", gemini, `"contents":[{"role":"user","parts":[{"functionResponse":{"name":"read","response":{},"parts":[{"inlineData":` + blob + `}]}}]}]`},
		{"Gemini, an MCP result", gemini, `"contents":[{"role":"user","parts":[{"functionResponse":{"name":"read","response":{"content":[` + blob + `]}}}]}]`},
	}
)

func (p place) body(mediaType string, file []byte) string {
	filled := strings.NewReplacer(`"DATA:`, `"DATA:`, "DATA", base64.StdEncoding.EncodeToString(file), "TYPE", mediaType).Replace(p.members)
	return `{"model":"mock-text","max_tokens":99,` + filled + "}"
}

// send returns the body that reached the provider.
func (p place) send(t *testing.T, path *rig.Path, mediaType string, file []byte) string {
	t.Helper()
	if answer := path.Post(t, p.api, p.body(mediaType, file)); answer.Status != http.StatusOK {
		t.Fatalf("%s: %d %s", p.name, answer.Status, answer.Raw())
	}
	return string(path.Provider.Last(t).Body)
}

// opened returns all the text in a body, with that of its base64, and the last picture.
func opened(body string) (text string, picture []byte) {
	var walk func(gjson.Result)
	walk = func(value gjson.Result) {
		if value.Type == gjson.JSON {
			value.ForEach(func(_, inner gjson.Result) bool { walk(inner); return true })
			return
		}
		data, err := base64.StdEncoding.DecodeString(value.Str[strings.LastIndexByte(value.Str, ',')+1:])
		switch {
		case err != nil || len(data) < 12:
			text += value.Str + "\n"
		case strings.HasPrefix(http.DetectContentType(data), "image/"):
			picture = data
		default:
			text += value.Str + "\n" + string(data) + "\n"
		}
	}
	walk(gjson.Parse(body))
	return text, picture
}

func wantAll(t *testing.T, name, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s: %q is not in %.3000s", name, want, text)
		}
	}
}

func TestNoValueSurvivesInADocument(t *testing.T) {
	testenv.Need(t, "tesseract")
	path := rig.Start(t, rig.Options{})
	for _, sample := range attachments.Documents {
		text, _ := opened(messagesDocument.send(t, path, sample.MediaType, attachments.Bytes(sample.Name)))
		rig.WantNone(t, sample.Name+": the provider", text, sample.Values...)
		wantAll(t, sample.Name, text, sample.Kept...)
	}
}

func TestValuesAreGoneFromPictures(t *testing.T) {
	testenv.Need(t, "tesseract")
	path := rig.Start(t, rig.Options{})
	var planted int
	var left []string
	for _, sample := range attachments.Pictures {
		_, picture := opened(messagesImage.send(t, path, sample.MediaType, attachments.Bytes(sample.Name)))
		text, err := attachments.ReadAgain(picture)
		testenv.Must(t, err)
		wantAll(t, sample.Name, text, sample.Kept...)
		for _, value := range sample.Values {
			if planted++; attachments.Shows(text, value) {
				left = append(left, sample.Name+": "+value)
			}
		}
	}
	t.Logf("%d of %d values can still be read: %q", len(left), planted, left)
	if 20*len(left) > planted {
		t.Error("that is more than one in twenty")
	}
	// The measure itself must see values that are there.
	text, err := attachments.ReadAgain(attachments.Bytes("order.png"))
	if err != nil || !attachments.Shows(text, attachments.Card) || !attachments.Shows(text, attachments.Email) {
		t.Errorf("in the picture as it was: %v\n%s", err, text)
	}
}

func TestEveryPlaceTakesEveryKindOfFile(t *testing.T) {
	testenv.Need(t, "tesseract")
	path := rig.Start(t, rig.Options{})
	screenshot := attachments.Bytes("terminal-light.png")
	sound := []byte("RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00 said by " + attachments.Email)
	for _, p := range places {
		t.Run(p.name, func(t *testing.T) {
			for _, file := range []struct {
				mediaType string
				data      []byte
				want      string
				fate      guard.Fate
			}{
				{"text/csv", []byte("id,contact\r\n7," + attachments.Email + "\r\n"), "id,contact\r\n7,[EMAIL_", guard.Redacted},
				{"image/png", attachments.Bytes("contract.docx"), "Consulting agreement", guard.AsText}, // the bytes count, not the type
				{"audio/wav", sound, "was left out by Tunic", guard.LeftOut},
				{"image/png", screenshot, "", guard.Covered},
			} {
				body := p.send(t, path, file.mediaType, file.data)
				text, picture := opened(body)
				rig.WantNone(t, "the provider", text, attachments.Email, "file.name@", base64.StdEncoding.EncodeToString(file.data))
				wantAll(t, file.mediaType, text, file.want)
				if (picture != nil) != (file.fate == guard.Covered) || bytes.Equal(picture, screenshot) {
					t.Errorf("%s: a picture of %d bytes", file.fate, len(picture))
				}
				if files := path.LastTrace(t).Files; len(files) != 1 || files[0].Fate != file.fate {
					t.Errorf("the trace has %+v, want %s", files, file.fate)
				}
				if strings.Contains(p.members, "cache_control") {
					wantAll(t, "the body", body, `"cache_control":{"type":"ephemeral"}`)
				}
			}
		})
	}
}

func TestTextTakesTheShapeOfItsAPI(t *testing.T) {
	path := rig.Start(t, rig.Options{})
	for name, want := range map[string]string{
		"Messages, document":       `{"type":"document","title":"for [EMAIL_1]","source":{"type":"text","media_type":"text/plain","data":"(An`,
		"Messages, a tool's image": `"content":[{"type":"text","text":"(An`,
		"Chat, file":               `{"type":"text","text":"File: for [EMAIL_1]\n\n(An`,
		"Chat, sound":              `holds.)","type":"text"}`,
		"Responses, file":          `[{"text":"File: for [EMAIL_1]\n\n(An`,
		"Responses, image":         `holds.)"}]`,
		"Responses, a tool's file": `{"type":"input_text","text":"(An`,
		"Gemini":                   `"parts":[{"text":"(An`,
		"Gemini, a tool's part":    `{"inlineData":{"mimeType":"text/plain","data":"KEFu`,
	} {
		for _, p := range places {
			if p.name == name {
				wantAll(t, name, p.send(t, path, "application/octet-stream", make([]byte, 64)), want)
			}
		}
	}
}

// The model reads a label off the picture, and the user gets the value.
func TestAnAnswerAboutAScreenshotIsRestored(t *testing.T) {
	testenv.Need(t, "tesseract")
	label := regexp.MustCompile(`for \[EMAIL.?(\d)\]`)
	path := rig.Start(t, rig.Options{Script: func(r mock.Request) mock.Reply {
		_, picture := opened(string(r.Body))
		text, _ := attachments.ReadAgain(picture)
		if read := label.FindStringSubmatch(text); read != nil {
			return mock.Say("Number " + read[1] + " is [EMAIL_" + read[1] + "].")
		}
		return mock.Say(text)
	}})
	p := place{api: mock.Messages, members: inUserTurn("messages", `{"type":"text","text":"I am ada@example.org. Whose login failed?"},{"type":"image",`+source+`}`)}
	path.Post(t, p.api, p.body("image/png", attachments.Bytes("terminal-hidpi.png"))).WantText(t, "Number 3 is second.row@gmail.com.")
}

func TestAHistoryKeepsItsBytesAndCostsOCROnce(t *testing.T) {
	testenv.Need(t, "tesseract")
	program, _ := exec.LookPath("tesseract")
	folder := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(folder, "tesseract"), fmt.Appendf(nil, "#!/bin/sh\necho \"$1\" >>'%s/calls'\nexec '%s' \"$@\"\n", folder, program), 0o700))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))

	path, turns, before := rig.Start(t, rig.Options{}), "", ""
	const screenshots = 3
	for i := range screenshots {
		picture := base64.StdEncoding.EncodeToString(append(attachments.Bytes("terminal-light.png"), byte(i)))
		turns += `{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"` + picture + `"}}]},`
		turns += fmt.Sprintf(`{"role":"assistant","content":"Seen."},{"role":"user","content":"I am guest%d@example.org"},`, i)
		path.Post(t, mock.Messages, `{"model":"mock-ok","messages":[`+strings.TrimSuffix(turns, ",")+"]}")
		sent := gjson.GetBytes(path.Provider.Last(t).Body, "messages").Raw
		if !strings.HasPrefix(sent, strings.TrimSuffix(before, "]")) {
			t.Errorf("turn %d changed the history", i)
		}
		before = sent
	}
	if calls, _ := os.ReadFile(filepath.Join(folder, "calls")); strings.Count(string(calls), "stdin") != screenshots {
		t.Errorf("tesseract ran as:\n%s", calls)
	}
	restarted := rig.Start(t, rig.Options{})
	restarted.Post(t, mock.Messages, `{"model":"mock-ok","messages":[`+strings.TrimSuffix(turns, ",")+"]}")
	if gjson.GetBytes(restarted.Provider.Last(t).Body, "messages").Raw != before {
		t.Error("a new sidecar sends other bytes")
	}
}

func skill(text string, noise []byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	part, _ := w.Create("SKILL.md")
	_, _ = part.Write([]byte(text))
	part, _ = w.Create("font.woff2")
	_, _ = part.Write(append([]byte("wOF2\x00"), noise...))
	w.Close()
	return out.Bytes()
}

func TestWhatMustStayWholeIsNeverAltered(t *testing.T) {
	path := rig.Start(t, rig.Options{})
	inSkill := place{"a skill", mock.Responses, `"input":"go","tools":[{"type":"shell","environment":{"type":"container_auto","skills":[` +
		`{"type":"inline","name":"sums","source":{"type":"base64","media_type":"TYPE","data":"DATA"}}]}}]`}
	random := rand.NewChaCha8([32]byte{16})
	noise := make([]byte, 20_000)
	planted, _ := base64.StdEncoding.DecodeString("/AKIAQ3EGRV7XK2M4PZ5T/4111111111111111+A")
	for i := range 50 {
		_, _ = random.Read(noise)
		file := append(skill("Adds numbers up.", noise), planted...)
		if i%2 == 0 {
			file = append(planted, skill("Adds numbers up.", noise)...) // in step with the base64, which then looks like a key
		}
		wantAll(t, "a skill", inSkill.send(t, path, "application/zip", file), base64.StdEncoding.EncodeToString(file))
	}
	for _, p := range []place{
		{"a generated picture", mock.Responses, `"input":[{"type":"image_generation_call","id":"i","status":"completed","result":"DATA"}]`},
		{"a signed picture", gemini, `"contents":[{"role":"model","parts":[{"inlineData":` + blob + `,"thoughtSignature":"c2ln"}]}]`},
		{"a fetched page", mock.Messages, `"messages":[{"role":"assistant","content":[{"type":"web_fetch_tool_result","tool_use_id":"t",` +
			`"content":{"type":"web_fetch_result","url":"https://example.org","content":{"type":"document",` + source + `}}}]}]`},
	} {
		wantAll(t, p.name, p.send(t, path, "image/png", planted), base64.StdEncoding.EncodeToString(planted))
	}
	calls := len(path.Provider.Seen())
	answer := path.Post(t, inSkill.api, inSkill.body("application/zip", skill("Log in with "+attachments.Token, nil)))
	if answer.Status != http.StatusBadRequest || !strings.Contains(answer.Raw(), "it holds SECRET") || len(path.Provider.Seen()) != calls {
		t.Errorf("a skill with a secret: %d %s", answer.Status, answer.Raw())
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	part, _ := w.Create("template.pdf")
	_, _ = part.Write(attachments.PDF(attachments.Page("Add the numbers up.")))
	w.Close()
	answer = path.Post(t, inSkill.api, inSkill.body("application/zip", packed.Bytes()))
	if answer.Status != http.StatusBadRequest || !strings.Contains(answer.Raw(), "metadata") || len(path.Provider.Seen()) != calls {
		t.Errorf("a skill with a document: %d %s", answer.Status, answer.Raw())
	}
}

func TestRefusals(t *testing.T) {
	screen := place{api: mock.Responses, members: `"input":[{"type":"computer_call_output","call_id":"c","output":{"type":"computer_screenshot","image_url":` + dataURL + `}}]`}
	for _, c := range []struct {
		want   string
		policy func(*privacy.Policy)
		place  place
		file   []byte
	}{
		{"policy.attachments is block", func(p *privacy.Policy) { p.Attachments = privacy.BlockFiles }, chatFile, []byte("hello")},
		{"which the policy blocks", func(p *privacy.Policy) { p.Input.Default = privacy.Block }, messagesImage, attachments.Bytes("pitch.pptx")},
		{"set policy.attachments to pass", nil, screen, attachments.Bytes("order.png")[:999]},
	} {
		path := rig.Start(t, rig.Options{Policy: c.policy})
		answer := path.Post(t, c.place.api, c.place.body("image/png", c.file))
		if answer.Status != http.StatusBadRequest || !strings.Contains(answer.Raw(), c.want) || len(path.Provider.Seen()) > 0 {
			t.Errorf("want %q, got %d %s", c.want, answer.Status, answer.Raw())
		}
	}
}

func TestWithOnlyAlertsAFileIsReadAndNotChanged(t *testing.T) {
	path := rig.Start(t, rig.Options{Policy: func(p *privacy.Policy) { p.Input.Default = privacy.Alert }})
	file := attachments.Bytes("pitch.pptx")
	wantAll(t, "the body", chatFile.send(t, path, "application/zip", file), base64.StdEncoding.EncodeToString(file))
	if passed := path.LastTrace(t).Passed; passed["EMAIL"] != 4 {
		t.Errorf("the trace says that %v passed", passed)
	}
}
