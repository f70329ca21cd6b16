package ui

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"fyne.io/fyne/v2/canvas"

	"tunic/core/attach/picture"
	"tunic/test/attachments"
	"tunic/test/testenv"
	"tunic/test/uitest"
)

// attach sends one turn with the named samples.
func (r *running) attach(names ...string) {
	var parts []string
	for _, name := range names {
		parts = append(parts, `{"type":"file","file":{"filename":"`+name+`","file_data":"`+base64.StdEncoding.EncodeToString(attachments.Bytes(name))+`"}}`)
	}
	state := r.control.State()
	request, _ := http.NewRequestWithContext(r.t.Context(), http.MethodPost, state.BaseURL+"/chat/completions",
		strings.NewReader(`{"model":"mock-ok","messages":[{"role":"user","content":[`+strings.Join(parts, ",")+`]}]}`))
	request.Header = http.Header{"Authorization": {"Bearer " + state.Key}, "Content-Type": {"application/json"}}
	if response, err := http.DefaultClient.Do(request); err == nil {
		response.Body.Close()
	}
}

func TestTheTraceShowsEachFileAndTheCoveredPicture(t *testing.T) {
	testenv.Need(t, "tesseract")
	r := start(t)
	r.attach("payroll.xlsx", "terminal-dark.png")
	r.See("200 OK", "Findings (")
	r.Press("Files (2)")
	r.See("payroll.xlsx (XLSX", "Its text was sent", "Sent without its metadata", "faces and handwriting")
	r.Await("the picture", func() bool {
		for _, shown := range uitest.All[*canvas.Image](r.Desk) {
			if shown.Image != nil && shown.Image.Bounds().Dx() == 652 {
				return true
			}
		}
		return false
	})
	r.Shoot("traces-files")
}

func TestTheAppOffersToLetOneFilePass(t *testing.T) {
	t.Setenv(picture.EnvLanguages, "none")
	r := start(t)
	r.Await("the app to attend", r.control.Questions().Attended)
	main := r.Window
	for _, c := range []struct{ file, answer, chip string }{
		{"order.png", "Do not send it", "1 file left out"},
		{"photo.jpg", "Send this file", "1 file not read"},
	} {
		go r.attach(c.file)
		r.Await("the question", func() bool { return r.app.question != nil && r.app.question.shown != nil })
		r.Window = r.app.question.Window
		r.See("Send this file unchecked?", c.file, "tesseract")
		r.Shoot("question-file")
		r.Press(c.answer)
		r.Window = main
		r.See(c.chip)
	}
}
