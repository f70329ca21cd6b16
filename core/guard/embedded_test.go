package guard

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tunic/core/base/jsontree"
	"tunic/core/privacy"
	"tunic/test/attachments"
)

func wrapped(text string, width int, between func(line int) string) string {
	var out strings.Builder
	for line := 2; len(text) > width; line++ {
		out.WriteString(text[:width] + between(line))
		text = text[width:]
	}
	return out.String() + text
}

func TestAFileInsideATextStaysHereAndComesBack(t *testing.T) {
	for _, name := range []string{"terminal-light.png", "photo.jpg", "order.pdf", "contract.docx"} {
		file := base64.StdEncoding.EncodeToString(attachments.Bytes(name))
		lines := func(between string) string { return wrapped(file, 76, func(int) string { return between }) }
		for _, c := range []struct{ before, file, after string }{
			{".logo { background: url(data:image/png;base64,", file, "); }"},
			{`<img alt="a" src="data:image/png;base64,`, file, `"> Done`},
			{"See ![a](data:image/png;base64,", file, ")\ndone"},
			{`   "image/png": "`, file, `\n",`},
			{`url: "data:image\/png;base64,`, strings.ReplaceAll(file, "/", `\/`), `" }`},
			{"Content-Transfer-Encoding: base64\r\n\r\n", lines("\r\n"), "\r\n\r\nBest"},
			{"     1\t", wrapped(file, 76, func(line int) string { return fmt.Sprintf("\n%6d\t", line) }), "\n"},
			{`const logo = "`, lines("\" +\n  \""), `";`},
			{"cut short: ", file[:1999], "… [truncated]"},
		} {
			r, text := newRig(t, privacy.SidecarPolicy()), c.before+c.file+c.after
			sent := r.say(text)[0]
			if !strings.HasPrefix(sent, c.before+"[BASE64_1]") || !strings.HasSuffix(sent, "]"+c.after) {
				t.Errorf("%s after %q went out as %.100q … %q", name, c.before, sent, sent[max(0, len(sent)-60):])
			}
			for word := range strings.FieldsSeq(sent) {
				if len(word) > 60 {
					t.Fatalf("%s after %q left %.80q", name, c.before, word)
				}
			}
			if got := r.hear(sent, text); got != text {
				t.Errorf("%s after %q came back as %.100q", name, c.before, got)
			}
		}
	}
}

func TestAFileThatWasRestoredIntoACallDoesNotLeaveWithTheHistory(t *testing.T) {
	file := base64.StdEncoding.EncodeToString(attachments.Bytes("terminal-light.png"))
	const call = `{"role":"assistant","content":[{"type":"tool_use","id":"toolu_0123456789","name":"Write",` +
		`"input":{"file_path":"a.txt","content":"data:image/png;base64,%s"}}]}`
	request := func(file, history string) string {
		return `{"messages":[{"role":"user","content":` + jsontree.Quote("save "+file) + `}` + history + `]}`
	}
	r := newRig(t, privacy.SidecarPolicy())
	r.answer = fmt.Sprintf(call, "[BASE64_1]")
	equal(t, r.post(messages, request(file, "")) == fmt.Sprintf(call, file), true)
	for _, r := range []*rig{r, newRig(t, privacy.SidecarPolicy())} {
		r.post(messages, request(file, ","+fmt.Sprintf(call, file)))
		equal(t, r.sent[:min(len(r.sent), 999)], request("[BASE64_1]", ","+fmt.Sprintf(call, "[BASE64_1]")))
	}
}

func TestAFileInsideATextIsWrittenBackExactly(t *testing.T) {
	data := make([]byte, 256<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	file := base64.StdEncoding.EncodeToString(append([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"), data...))
	for path, text := range map[string]string{
		"a.css": "a { background: url(data:image/png;base64,§) }", "a.html": `<img src="data:image/png;base64,§">`,
		"a.ipynb": `{"image/png": "§\n"}`, "a.md": "![a](data:image/png;base64,§)", "a.yaml": "logo: §\n",
	} {
		call := func(file string) string {
			return `{"content":[{"type":"tool_use","name":"Write","input":{"file_path":"` + path + `","content":` + jsontree.Quote(strings.Replace(text, "§", file, 1)) + `}}]}`
		}
		r := newRig(t, privacy.SidecarPolicy())
		r.answer = call("[BASE64_1]")
		if got := r.post(messages, chatOf(strings.Replace(text, "§", file, 1))); got != call(file) || len(r.sent) > 200 {
			t.Errorf("%s: sent %.200s, and got %.200s", path, r.sent, got)
		}
	}
}

func TestOnlyFilesThatCannotBeReadAreHiddenInAText(t *testing.T) {
	picture := "![a](data:image/png;base64," + base64.StdEncoding.EncodeToString(attachments.Bytes("terminal-light.png")) + ")"
	drawing := "url(data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte("<svg>"+strings.Repeat(`<path d="M0 0"/>`, 20)+"</svg>")) + ")"
	r := newRig(t, privacy.SidecarPolicy())
	equal(t, r.say(drawing)[0], drawing)
	for _, elsewhere := range []string{"![a](https://example.org/data:image/png;base64,[BASE64_1])", `<iframe src="data:text/html;base64,[BASE64_1]">`} {
		equal(t, r.hear(elsewhere, picture), elsewhere)
	}

	passing := privacy.SidecarPolicy()
	passing.Attachments = privacy.PassFiles
	equal(t, strings.Contains(newRig(t, passing).say(picture)[0], "iVBORw0KGgo"), true)
	equal(t, strings.Contains(newGatewayRig(t, privacy.GatewayPolicy()).hear(picture, "Draw"), "iVBORw0KGgo"), true)
}
