//go:build clients && linux

package clients

import (
	"encoding/base64"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/attachments"
	"tunic/test/rig"
	"tunic/test/testenv"
)

var (
	pictureData  = regexp.MustCompile(`"data":"(iVBOR[^"]+|/9j/[^"]+)"`)
	reachedAt    = regexp.MustCompile(`who is reached at (\[EMAIL_\d+\])`)
	loginFailure = regexp.MustCompile(`for \[EMAIL.?(\d+)\]`)
)

// pictureText reads the picture in a request, as a model would.
func pictureText(body []byte) string {
	data := pictureData.FindSubmatch(body)
	if data == nil {
		return ""
	}
	picture, _ := base64.StdEncoding.DecodeString(string(data[1]))
	text, _ := attachments.ReadAgain(picture)
	return text
}

func claudeReadsAttachments(t *testing.T) {
	testenv.Need(t, "tesseract")
	const question = "Who signs the contract, and whose login failed?"
	d := newDesk(t, func(r mock.Request) mock.Reply {
		if !strings.Contains(string(r.Body), question) || !slices.Contains(r.Tools, "Read") {
			return mock.Say(`{"title":"Summary"}`)
		}
		if len(r.Results) < 2 {
			file := []string{"/contract.pdf", "/terminal-hidpi.png"}[len(r.Results)]
			return mock.Reply{Calls: []mock.Call{claude.read(string(projectPath.Find(r.Body)) + file)}}
		}
		signer, login := reachedAt.FindSubmatch(r.Body), loginFailure.FindStringSubmatch(pictureText(r.Body))
		if signer == nil || login == nil {
			return mock.Say("I cannot tell from: " + strings.Join(r.Results, "\n"))
		}
		return mock.Say(string(signer[1]) + " signs, and [EMAIL_" + login[1] + "] failed.")
	})
	for _, name := range []string{"contract.pdf", "terminal-hidpi.png"} {
		write(t, filepath.Join(d.project, name), string(attachments.Bytes(name)))
	}
	output := d.run(t, "claude", "-p", question, "--allowedTools", "Read")
	if !strings.Contains(output, attachments.Email+" signs, and second.row@gmail.com failed.") {
		t.Errorf("the agent printed:\n%s", output)
	}
	values := []string{attachments.Email, attachments.Card, attachments.IBAN, attachments.Phone, attachments.Token}
	rig.WantNone(t, "the provider", d.provider.Everything(), append(values, "JVBERi0", "second.row")...)
	shown := pictureText(d.provider.Last(t).Body)
	for _, value := range values {
		if attachments.Shows(shown, value) {
			t.Errorf("%s can be read in the picture:\n%s", value, shown)
		}
	}
}
