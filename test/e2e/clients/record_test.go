//go:build clients && linux

package clients

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/compress/zstd"

	"tunic/server/mock"
	"tunic/test/rig"
	"tunic/test/testenv"
)

const (
	survey, subtask    = "Survey the source files.", "Look through the remaining files."
	sessions           = 4 // prompts of the user's, in one conversation
	readsInSession     = 22
	readsInSubtask     = 6
	recordedFileLength = 8 << 10
)

// TestRecord writes the conversations that the benchmark replays. Each agent
// reads Go's source over several prompts, and hands some of it to a subagent.
//
//	go test -tags ci,clients -run TestRecord ./test/e2e/clients
func TestRecord(t *testing.T) {
	if !enterMachine(t) {
		return
	}
	outside = watchNetwork(t)
	delegate := func(tool, kind string) *mock.Call {
		return &mock.Call{Name: tool, Arguments: `{"description":"Look further","subagent_type":"` + kind + `","prompt":"` + subtask + `"}`}
	}
	for name, run := range map[string]struct {
		reader       *reader
		first, later []string
	}{
		"claude": {&reader{agent: claude, delegate: delegate("Agent", "general-purpose")},
			[]string{"claude", "--allowedTools", "Read", "-p"}, []string{"claude", "--allowedTools", "Read", "--continue", "-p"}},
		"codex": {&reader{agent: codex},
			[]string{"codex", "exec", "--sandbox", "danger-full-access"}, []string{"codex", "exec", "--sandbox", "danger-full-access", "resume", "--last"}},
		"opencode": {&reader{agent: opencode, delegate: delegate("task", "general")},
			[]string{"opencode", "run", "-m", "tunic/some-model"}, []string{"opencode", "run", "-m", "tunic/some-model", "--continue"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, run.reader.model)
			run.reader.files = writeSources(t, d.project)
			for session, args := 0, run.first; session < sessions; session, args = session+1, run.later {
				d.run(t, append(args, survey)...)
			}
			if run.reader.reads < sessions*readsInSession {
				t.Fatalf("the agent made only %d reads", run.reader.reads)
			}
			root, err := rig.Root()
			testenv.Must(t, err)
			write(t, filepath.Join(root, "test", "bench", "testdata", name+".txt.zst"), outline(t, d.provider.Seen()))
		})
	}
}

func writeSources(t *testing.T, project string) (files []string) {
	goRoot := strings.TrimSpace(rig.Output(t, os.Environ(), "go", "env", "GOROOT"))
	sources, err := filepath.Glob(filepath.Join(goRoot, "src", "go", "*", "*.go"))
	testenv.Must(t, err)
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if testenv.Must(t, err); len(text) >= recordedFileLength {
			files = append(files, filepath.Join(project, fmt.Sprintf("part%d.txt", len(files))))
			write(t, files[len(files)-1], strings.ToValidUTF8(string(text[:recordedFileLength]), ""))
		}
	}
	return files
}

// reader is a model that reads one file in each turn.
type reader struct {
	agent
	delegate *mock.Call
	files    []string

	mu                   sync.Mutex
	reads, sinceFinished int
}

func (m *reader) model(r mock.Request) mock.Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	inSubtask := !strings.Contains(string(r.Body), survey)
	if !slices.Contains(r.Tools, m.read("").Name) || inSubtask && len(r.Results) >= readsInSubtask {
		return mock.Say("Nothing more.")
	}
	if !inSubtask {
		m.sinceFinished++
		if m.sinceFinished > readsInSession+1 {
			m.sinceFinished = 0
			return mock.Say("That is all for now.")
		}
		if m.sinceFinished == readsInSession/2 && m.delegate != nil {
			return mock.Reply{Calls: []mock.Call{*m.delegate}}
		}
	}
	m.reads++
	return mock.Reply{Deltas: []string{"On to the next file."}, Calls: []mock.Call{m.read(m.files[m.reads%len(m.files)])}}
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// outline returns a line for each request: its path, and its body with each text
// as "@NUMBER:LENGTH". That keeps how bodies change, and none of the vendors' words.
func outline(t *testing.T, requests []mock.Request) string {
	var out bytes.Buffer
	packed, _ := zstd.NewWriter(&out, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	numbers := map[string]int{}
	for _, r := range requests {
		fmt.Fprintf(packed, "%s %s\n", r.API, jsonString.ReplaceAllStringFunc(string(r.Body), func(text string) string {
			if len(text) < 100 && !strings.ContainsAny(text, ` /\`) {
				return text
			}
			if numbers[text] == 0 {
				numbers[text] = len(numbers) + 1
			}
			return fmt.Sprintf(`"@%d:%d"`, numbers[text], len(text)-2)
		}))
	}
	testenv.Must(t, packed.Close())
	return out.String()
}
