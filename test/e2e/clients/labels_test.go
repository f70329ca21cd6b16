//go:build clients && linux

package clients

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

const (
	// No detector finds these in the model's own sentence about them.
	ordinaryPassword, lastingPassword = "sunshine", "Tr0ub4dor-x9k"
	rememberTask, recallTask          = "Remember what is in mail.cfg.", "What were they again?"
)

var (
	readPasswords     = regexp.MustCompile(`OLD_PASSWORD=(\S+)\s+NEW_PASSWORD=(\[\w+\])`)
	recalledPasswords = regexp.MustCompile(`They went from (\S+) over to (\[\w+\]) last week`)
)

// remembering plays a model that reads two passwords, and says them again from
// whatever it is still shown: the file, its own answer, or its summary of that.
func (a agent) remembering(r mock.Request) mock.Reply {
	found := recalledPasswords.FindStringSubmatch(string(r.Body))
	if found == nil && len(r.Results) > 0 {
		found = readPasswords.FindStringSubmatch(r.Results[0])
	}
	switch {
	case found != nil:
		reply := mock.Say("They went from " + found[1] + " over to " + found[2] + " last week.")
		reply.Thinking = "The old one is " + found[1]
		return reply
	case strings.Contains(string(r.Body), rememberTask) && slices.Contains(r.Tools, a.read("").Name) && len(r.Results) == 0:
		return mock.Reply{Calls: []mock.Call{a.shell("cat mail.cfg")}}
	}
	return mock.Say(`{"title":"Mail"}`)
}

// Each step is a `tunic run` with a sidecar of its own, so only the vault lasts.
func resume(t *testing.T) {
	for _, run := range []struct {
		name  string
		agent agent
		steps [][]string
	}{
		{"claude", claude, [][]string{
			{"claude", "-p", rememberTask, "--allowedTools", "Bash"},
			{"claude", "--continue", "-p", recallTask},
			{"claude", "--continue", "-p", "/compact"},
			{"claude", "--continue", "-p", recallTask},
		}},
		{"codex", codex, [][]string{
			{"codex", "exec", "--sandbox", "danger-full-access", rememberTask},
			{"codex", "exec", "resume", "--last", recallTask},
			{"codex", "exec", "-c", "model_auto_compact_token_limit=10", "resume", "--last", recallTask},
		}},
		{"opencode", opencode, [][]string{
			{"opencode", "run", "-m", "tunic/some-model", rememberTask},
			{"opencode", "run", "-m", "tunic/some-model", "--continue", recallTask},
		}},
		{"qwen", qwen, [][]string{
			{"qwen", "--model", "some-model", "--yolo", rememberTask},
			{"qwen", "--model", "some-model", "--continue", "-p", recallTask},
		}},
	} {
		t.Run(run.name, func(t *testing.T) {
			d := newDesk(t, run.agent.remembering)
			d.Sidecar.Kill()
			d.env = append(d.env, "TUNIC_INVITE="+d.Invite, "TUNIC_EXIT_KEY="+d.ExitKey)
			write(t, filepath.Join(d.project, "mail.cfg"), "OLD_PASSWORD="+ordinaryPassword+"\nNEW_PASSWORD="+lastingPassword+"\n")
			for _, step := range run.steps {
				output := d.run(t, step...)
				if !slices.Contains(step, "/compact") && !strings.Contains(output, "from "+ordinaryPassword+" over to "+lastingPassword) {
					t.Errorf("%q printed:\n%s", step, output)
				}
			}
			if compacts := len(run.steps) > 2; compacts && strings.Contains(string(d.provider.Last(t).Body), "OLD_PASSWORD=") {
				t.Error("the history was not compacted")
			}
			rig.WantNone(t, "the provider", d.provider.Everything(), ordinaryPassword, lastingPassword)
		})
	}
}

const keyTask = "Put a comment after the key in deploy.key, and copy its last lines."

var keyLabel = regexp.MustCompile(`\[SECRET_\d+\]`)

// keyModel plays a model that reads a key as its agent shows it, often with line
// numbers, looks at its end, and edits across two of its lines.
func (a agent) keyModel(r mock.Request) mock.Reply {
	if !strings.Contains(string(r.Body), keyTask) || !slices.Contains(r.Tools, a.read("").Name) {
		return mock.Say(`{"title":"Key"}`)
	}
	file := string(projectPath.Find(r.Body)) + "/deploy.key"
	switch len(r.Results) {
	case 0:
		return mock.Reply{Calls: []mock.Call{a.read(file)}}
	case 1:
		return mock.Reply{Calls: []mock.Call{a.shell("tail -4 deploy.key")}}
	case 2:
		lines := keyLabel.FindAllString(r.Results[0], -1)
		end := strings.Join(lines[max(len(lines)-2, 0):], "\n")
		return mock.Reply{Calls: []mock.Call{a.edit(file, end, end+"\n# for deploys")}}
	}
	return mock.Say("All set.")
}

func privateKey(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P521(), rand.Reader)
	testenv.Must(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	testenv.Must(t, err)
	text := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
	lines := strings.Split(text, "\n")
	for _, run := range []struct {
		agent agent
		args  []string
	}{
		{claude, []string{"claude", "-p", keyTask, "--allowedTools", "Read", "Bash", "Edit"}},
		{codex, []string{"codex", "exec", "--sandbox", "danger-full-access", keyTask}},
		{opencode, []string{"opencode", "run", "-m", "tunic/some-model", keyTask}},
		{qwen, []string{"qwen", "--model", "some-model", "--yolo", keyTask}},
	} {
		t.Run(run.args[0], func(t *testing.T) {
			d := newDesk(t, run.agent.keyModel)
			file := filepath.Join(d.project, "deploy.key")
			write(t, file, text)
			d.run(t, run.args...)
			if got, _ := os.ReadFile(file); string(got) != text+"# for deploys\n" {
				t.Errorf("the file is now:\n%s\nthe tools returned %q", got, d.provider.Last(t).Results)
			}
			rig.WantNone(t, "the provider", d.provider.Everything(), lines[1:len(lines)-2]...)
		})
	}
}
