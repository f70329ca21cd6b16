package guard

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"tunic/core/privacy"
)

// citing returns a text around value, and the positions of its last word.
func citing(value string) (text, positions string) {
	before := "Für " + value + " 见 "
	start := utf8.RuneCountInString(before)
	return before + "source", fmt.Sprintf(`"start_index":%d,"end_index":%d`, start, start+len("source"))
}

func TestCitationsStayOnTheirWordsAndGoBackAsTheyCame(t *testing.T) {
	const value, label = "a.long.address@corp.io", "[EMAIL_1]"
	chatMessage := func(value string) string {
		text, positions := citing(value)
		return `{"role":"assistant","annotations":[{"url_citation":{` + positions + `}},{"url_citation":{"start_index":0,"end_index":4}}],"content":"` + text + `"}`
	}
	responsesItem := func(value string) string {
		text, positions := citing(value)
		return `{"type":"message","content":[{"type":"output_text","text":"` + text + `","annotations":[{` + positions + `}]}]}`
	}
	for _, c := range []struct {
		path, answer, history string
		message               func(string) string
	}{
		{chat, `{"choices":[{"message":%s}]}`, `{"messages":[{"content":%q},%s]}`, chatMessage},
		{responses, `{"output":[%s]}`, `{"input":[{"content":%q},%s]}`, responsesItem},
	} {
		r := newRig(t, privacy.SidecarPolicy())
		r.answer = fmt.Sprintf(c.answer, c.message(label))
		equal(t, r.post(c.path, fmt.Sprintf(c.history, value, c.message(value))), fmt.Sprintf(c.answer, c.message(value)))
		equal(t, r.sent, fmt.Sprintf(c.history, label, c.message(label)))
	}

	text, positions := citing(label)
	_, want := citing(value)
	first, second, _ := strings.Cut(text, "MAIL")
	const part = `data: {"output_index":2,"content_index":0,"type":"response.output_text.`
	r := newRig(t, privacy.SidecarPolicy())
	for path, answer := range map[string]string{
		chat: stream(contentDelta(first+"MAIL"), contentDelta(second),
			`{"choices":[{"delta":{"annotations":[{"url_citation":{`+positions+`}}]},"finish_reason":"stop"}]}`),
		responses: part + `delta","delta":"` + text + "\"}\n\n" + part + `annotation.added","annotation":{` + positions + "}}\n\n" +
			stream(`{"type":"response.completed"}`),
	} {
		r.answer = answer
		if got := r.post(path, chatOf(value)); !strings.Contains(got, want) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
