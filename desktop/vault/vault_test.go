package vault

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/conversation"
	"tunic/core/detect"
	"tunic/core/redact"
	"tunic/test/testenv"
)

var key = []byte("a key for the tests' vaults")

// sidecar is one process's view of a vault.
type sidecar struct {
	tb       testing.TB
	editor   *conversation.Editor
	warnings []error
}

func start(tb testing.TB, dir string, key []byte) *sidecar {
	s := &sidecar{tb: tb}
	store, err := Open(dir, key, func(err error) { s.warnings = append(s.warnings, err) })
	testenv.Must(tb, err)
	detector, err := detect.New(detect.Options{})
	testenv.Must(tb, err)
	s.editor = conversation.NewEditor(conversation.Options{Store: store, Redactor: redact.New(redact.Options{
		Detectors: redact.Detectors{Hide: detector}, Categories: detect.Builtin(), Hidden: detect.Builtin(), Restore: true,
	})})
	return s
}

// say sends text after the answer with some id, if any, and returns what leaves.
// The new answer gets the id next.
func (s *sidecar) say(after, text, next string) string {
	exchange, results, err := s.editor.Edit(&conversation.Request{Stored: after, Turns: []conversation.Turn{{
		Speaker: conversation.Prompt, Raw: text,
		Read: func() conversation.Contents {
			return conversation.Contents{Texts: []conversation.Text{{End: len(text)}}}
		},
	}}})
	if err == nil {
		exchange.RecordHandle(next)
		err = exchange.Flush(true)
	}
	if err != nil {
		s.tb.Error(err)
		return ""
	}
	return redact.Apply(text, results[0].Changes)
}

func (s *sidecar) want(after, text, want string) {
	s.tb.Helper()
	if got := s.say(after, text, ""); got != want {
		s.tb.Errorf("got %q, want %q", got, want)
	}
}

func logOf(t *testing.T, dir string) (path string, data []byte) {
	paths, _ := filepath.Glob(filepath.Join(dir, folderName, "*"+logSuffix))
	if len(paths) != 1 {
		t.Fatalf("the logs are %q", paths)
	}
	data, err := os.ReadFile(paths[0])
	testenv.Must(t, err)
	return paths[0], data
}

const password = "Tr0ub4dor-x9k"

func TestTheVaultIsEncryptedAndItsOwnersOnly(t *testing.T) {
	dir := t.TempDir()
	start(t, dir, key).say("", "Mail a@corp.example.com, password="+password, "first")
	path, data := logOf(t, dir)
	for _, text := range []string{"corp.example", password, "EMAIL", "Mail"} {
		if bytes.Contains(data, []byte(text)) {
			t.Errorf("the file shows %q", text)
		}
	}
	for _, path := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	start(t, dir, []byte("another key")).want("", "It is "+password, "It is "+password)
	start(t, dir, key).want("first", "b@corp.example.com and "+password, "[EMAIL_2] and [SECRET_1]")
}

func TestAKillAtAnyPointOfAWriteLosesOnlyThatWrite(t *testing.T) {
	dir := t.TempDir()
	s := start(t, dir, key)
	s.say("", "a@corp.example.com", "first")
	path, before := logOf(t, dir)
	s.say("first", "b@corp.example.com", "")
	_, after := logOf(t, dir)
	for cut := len(before); cut < len(after); cut += 3 {
		torn := after[:cut:cut]
		if cut == len(before) {
			torn = append(torn, make([]byte, 500)...) // as after a power cut
		}
		testenv.Must(t, os.WriteFile(path, torn, 0o600))
		s := start(t, dir, key)
		s.want("first", "c@corp.example.com", "[EMAIL_2]")
		again := start(t, dir, key)
		again.want("first", "a@corp.example.com d@corp.example.com c@corp.example.com", "[EMAIL_1] [EMAIL_3] [EMAIL_2]")
		if len(s.warnings)+len(again.warnings) > 0 {
			t.Fatalf("cut at %d: %v %v", cut, s.warnings, again.warnings)
		}
	}
}

func TestTwoSidecarsAtOnceNeverGiveOneLabelTwoValues(t *testing.T) {
	dir := t.TempDir()
	start(t, dir, key).say("", "a@corp.example.com", "first")
	var labels sync.Map
	var running sync.WaitGroup
	for n := range 2 {
		s := start(t, dir, key)
		for m := range 2 {
			running.Go(func() {
				for i := range 50 {
					value := fmt.Sprintf("user%d.%d.%d@corp.example.com", n, m, i)
					if other, taken := labels.LoadOrStore(s.say("first", value, ""), value); taken {
						t.Errorf("%s has the label of %s", value, other)
					}
				}
			})
		}
	}
	running.Wait()
	s := start(t, dir, key)
	for label, value := range labels.Range {
		s.want("first", fmt.Sprint("Again ", value), fmt.Sprint("Again ", label))
	}
}

func TestADamagedVaultIsSetAsideWithAMessage(t *testing.T) {
	for _, at := range []int{0, headerLength - 1, headerLength + 1, headerLength + 40} {
		dir := t.TempDir()
		start(t, dir, key).say("", "a@corp.example.com", "first")
		path, data := logOf(t, dir)
		data[at] ^= 1
		testenv.Must(t, os.WriteFile(path, data, 0o600))
		s := start(t, dir, key)
		if got := s.say("first", "b@corp.example.com", "second"); !strings.HasSuffix(got, "001]") {
			t.Errorf("the lost conversation goes on with %s", got)
		}
		if kept, _ := os.ReadFile(path + damagedSuffix); !bytes.Equal(kept, data) || len(s.warnings) != 1 || !strings.Contains(s.warnings[0].Error(), path) {
			t.Errorf("damage at %d: %v", at, s.warnings)
		}
	}
}

func TestANewerVaultIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	start(t, dir, key).say("", "a@corp.example.com", "first")
	path, data := logOf(t, dir)
	data[len(magic)] = '2'
	testenv.Must(t, os.WriteFile(path, data, 0o600))
	if err := start(t, dir, key).editor.Store.Refresh(); !errors.Is(err, errNewer) {
		t.Errorf("got %v", err)
	}
}

func TestForgetReachesRunningSidecars(t *testing.T) {
	dir := t.TempDir()
	sidecars := []*sidecar{start(t, dir, key), start(t, dir, nil)}
	for _, s := range sidecars {
		s.say("", "password="+password, "")
		s.want("", "It is "+password, "It is [SECRET_1]")
	}
	testenv.Must(t, Forget(dir))
	for _, s := range sidecars {
		s.want("", "It is "+password, "It is "+password)
	}
	if size, err := Size(dir); size != 0 || err != nil {
		t.Errorf("%d bytes are left: %v", size, err)
	}
}

func TestWithNoKeyNothingIsWritten(t *testing.T) {
	dir := t.TempDir()
	start(t, dir, nil).say("", "password="+password, "first")
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("it wrote %v", entries)
	}
}

func TestAConversationGoesAfterThirtyUnusedDays(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s, other := start(t, dir, key), start(t, dir, key)
		s.say("", "password="+password, "old")
		s.say("", "a@corp.example.com", "used")
		time.Sleep(20 * 24 * time.Hour)
		other.want("used", "b@corp.example.com", "[EMAIL_2]")
		time.Sleep(11 * 24 * time.Hour)
		for i, s := range []*sidecar{s, other, start(t, dir, key)} {
			s.want("", "It is "+password, "It is "+password)
			s.want("used", fmt.Sprintf("new%d@corp.example.com", i), fmt.Sprintf("[EMAIL_%d]", 3+i))
		}
	})
}

func TestManySingleRequestsPushOutNoConversation(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the vault")
	}
	dir := t.TempDir()
	s := start(t, dir, key)
	s.say("", "a@corp.example.com", "first")
	s.say("first", "b@corp.example.com", "")
	filler := strings.Repeat("x", 60)
	for i := range 350 {
		var list strings.Builder
		for j := range 250 {
			fmt.Fprintf(&list, "%s@h%d-%d.example.com ", filler, i, j)
		}
		s.say("", list.String(), "")
	}
	if size, _ := Size(dir); size > 9<<20 {
		t.Errorf("the vault has %d bytes", size)
	}
	start(t, dir, key).want("first", "c@corp.example.com", "[EMAIL_3]")
}

func TestAListTooLongToKeepTakesNoSecretWithIt(t *testing.T) {
	dir := t.TempDir()
	s := start(t, dir, key)
	s.say("", "a@corp.example.com", "other")
	s.say("", "password="+password, "first")
	exchange, _, err := s.editor.Edit(&conversation.Request{Stored: "first"})
	testenv.Must(t, err)
	// What a replaced call leaves is as large as what the model wrote.
	exchange.RecordCall(strings.Repeat("x", 25<<20), "refused", redact.Plain, nil)
	testenv.Must(t, exchange.Flush(true))
	s.say("", "Hello.", "")
	if size, _ := Size(dir); size > 1<<20 {
		t.Errorf("the vault has %d bytes", size)
	}
	start(t, dir, key).want("other", "b@corp.example.com "+password, "[EMAIL_2] [SECRET_1]")
}

var update = flag.Bool("update", false, "write the fixture of the current format")

func TestVersion1Opens(t *testing.T) {
	const fixture = "testdata/v1"
	if *update {
		start(t, fixture, key).say("", "Mail a@corp.example.com, password="+password, "first")
	}
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS(fixture)))
	// The clock stands before the fixture was made, so it has not expired.
	synctest.Test(t, func(t *testing.T) {
		start(t, dir, key).want("first", "b@corp.example.com a@corp.example.com "+password, "[EMAIL_2] [EMAIL_1] [SECRET_1]")
	})
}

func TestAVersion1LedgerBecomesAFloorForUnknownHistory(t *testing.T) {
	dir := t.TempDir()
	ledger, err := os.ReadFile("testdata/ledger-v1")
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "ledger"), ledger, 0o600))
	for range 2 {
		if floor := start(t, dir, nil).editor.Store.Floor; floor != 2000 {
			t.Errorf("the floor is %d", floor)
		}
		if _, err := os.Stat(filepath.Join(dir, "ledger")); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the ledger is still there: %v", err)
		}
	}
}

func FuzzLog(f *testing.F) {
	f.Add([]byte(version + "0123456789abcdef\x00\x00\x00\x00\x21\x44\xdf\x1c"))
	dir := f.TempDir()
	start(f, dir, key).say("", "a@corp.example.com", "first")
	paths, _ := filepath.Glob(filepath.Join(dir, folderName, "*"+logSuffix))
	f.Fuzz(func(t *testing.T, data []byte) {
		testenv.Must(t, os.WriteFile(paths[0], data, 0o600))
		if err := start(t, dir, key).editor.Store.Refresh(); err != nil && !errors.Is(err, errNewer) {
			t.Fatal(err)
		}
	})
}

// BenchmarkRequest gives a conversation one more turn with a new value, with no
// vault and with one that holds 100,000 values, a tenth of them secrets.
func BenchmarkRequest(b *testing.B) {
	run := func(b *testing.B, s *sidecar) {
		i := 0
		for b.Loop() {
			i++
			s.say(fmt.Sprint("answer ", i/50), fmt.Sprintf("Please write to someone%d@corp.example.com about the order, and tell me what they say.", i), fmt.Sprint("answer ", (i+1)/50))
		}
	}
	dir := b.TempDir()
	full := start(b, dir, key)
	for i := range 1000 {
		var list strings.Builder
		for j := range 10 {
			fmt.Fprintf(&list, "API_TOKEN=Zq%xLm7 ", uint64(i*10+j+1)*0x9e3779b97f4a7c15)
		}
		for j := range 90 {
			fmt.Fprintf(&list, "user%d.%d@corp.example.com ", i, j)
		}
		full.say("", list.String(), "")
	}
	b.Run("opening", func(b *testing.B) {
		for b.Loop() {
			testenv.Must(b, start(b, dir, key).editor.Store.Refresh())
		}
	})
	b.Run("none", func(b *testing.B) {
		s := start(b, b.TempDir(), nil)
		s.editor = conversation.NewEditor(conversation.Options{Redactor: s.editor.Redactor})
		run(b, s)
	})
	b.Run("100000", func(b *testing.B) { run(b, full) })
}
