package audit

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/test/testenv"
)

func open(t testing.TB, path string, maxSize int64) *Log {
	log, err := Open(Options{Path: path, MaxSize: maxSize, Keep: 2, Logger: slog.New(slog.DiscardHandler)})
	testenv.Must(t, err)
	return log
}

func sample() Record {
	return Record{
		Time: time.Now(), RequestID: "R1", Key: "algo", Path: "/v1/chat/completions", Model: "m", Stream: true, Status: 200,
		Latency: 1500 * time.Millisecond, PromptTokens: 12, CompletionTokens: 34, Input: Counts{"EMAIL": 2},
	}
}

func requests(t *testing.T, path string) (count, skipped int) {
	report, err := Sum(Files(path), time.Time{})
	testenv.Must(t, err)
	for _, u := range report.Usage {
		count += u.Requests
	}
	return count, report.Skipped
}

func TestLinesAreThoseOfVersion1(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "log")
		log := open(t, path, 1<<20)
		log.Write(sample())
		totals := NewTotals(log)
		time.Sleep(17 * time.Second)
		totals.Add(sample())
		totals.Add(Record{Key: "algo", Status: 502, Reason: "unreachable"})
		totals.Add(Record{Key: "algo", Status: 200, Reason: "connection_broken"})
		time.Sleep(44 * time.Second)
		got, _ := os.ReadFile(path)
		if string(got) != firstLine(t, "testdata/v1.jsonl")+firstLine(t, "testdata/v1-minutes.jsonl") {
			t.Errorf("got\n%s", got)
		}
	})
}

func TestVersion1SumsUp(t *testing.T) {
	got, err := Sum([]string{"testdata/v1.jsonl"}, time.Time{})
	want := []Usage{{Key: "algo", Requests: 4, Failed: 1, PromptTokens: 24, CompletionTokens: 68, Input: 2}}
	if err != nil || got.Skipped != 0 || !slices.Equal(got.Usage, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func firstLine(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	testenv.Must(t, err)
	return strings.SplitAfter(string(text), "\n")[0]
}

func TestMinutesSumUpFromWithinTheFirst(t *testing.T) {
	midnight := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	got, err := Sum([]string{"testdata/v1-minutes.jsonl"}, midnight.Add(30*time.Second))
	want := []Usage{{Key: "algo", Requests: 3, Failed: 2, PromptTokens: 12, CompletionTokens: 34}}
	if err != nil || got.Lost != 7 || !got.Begins.Equal(midnight) || !slices.Equal(got.Usage, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestAFloodOfRefusalsIsCountedAndRotatesNothingAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "log")
		log := open(t, path, 20_000)
		totals := NewTotals(log)
		totals.Itemize(sample())
		for range 120 {
			for range 500 {
				totals.Itemize(Record{Time: time.Now(), Status: 401, Reason: "invalid_api_key", Refused: true})
				totals.Itemize(Record{Time: time.Now(), Key: "bo", Status: 429, Reason: "request_limit", Refused: true})
			}
			time.Sleep(time.Second)
		}
		totals.Flush()
		testenv.Must(t, log.Close())
		got, err := Sum([]string{path}, time.Time{})
		want := []Usage{{Requests: 60_000, Failed: 60_000}, {Key: "algo", Requests: 1, PromptTokens: 12, CompletionTokens: 34, Input: 2}, {Key: "bo", Requests: 60_000, Limited: 60_000}}
		if err != nil || !slices.Equal(got.Usage, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestDroppedLinesAreOwnedUpTo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "log")
		log, large := open(t, path, 1<<30), sample()
		large.Model = strings.Repeat("m", maxPending/4)
		for range 7 {
			log.Write(large)
		}
		testenv.Must(t, log.Close())
		if got, err := Sum(Files(path), time.Time{}); err != nil || got.Lost != 3 || got.Usage[0].Requests != 4 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestRotationKeepsTheNewestFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "log")
		log := open(t, path, 600) // two lines
		for range 9 {
			log.Write(sample())
			time.Sleep(time.Second)
		}
		if count, _ := requests(t, path); count != 5 || len(Files(path)) != 3 {
			t.Errorf("%d lines in %v", count, Files(path))
		}
	})
}

func TestAGapAmongTheOlderFilesLosesNoLines(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	lines, err := os.ReadFile("testdata/v1.jsonl") // four requests
	testenv.Must(t, errors.Join(err, os.WriteFile(path, lines, 0o600), os.WriteFile(path+".2", lines, 0o600)))
	if count, _ := requests(t, path); count != 8 {
		t.Errorf("%d requests before the rotation", count)
	}
	testenv.Must(t, os.WriteFile(path+".3", lines, 0o600))
	log := open(t, path, 1)
	log.options.Keep = 3
	log.Write(sample())
	testenv.Must(t, log.Close())
	if count, _ := requests(t, path); count != 13 {
		t.Errorf("%d requests in %v", count, Files(path))
	}
}

func TestFullDiskIsReportedAndLosesNothing(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "log")
		testenv.Must(t, os.Symlink("/dev/full", path))
		log := open(t, path, 1<<20)
		for range 3 {
			log.Write(sample())
			time.Sleep(time.Second)
		}
		if err := log.Err(); err == nil || !strings.Contains(err.Error(), "no space") {
			t.Errorf("got %v", err)
		}
		testenv.Must(t, os.Remove(path))
		time.Sleep(time.Second)
		if count, _ := requests(t, path); count != 3 || log.Err() != nil {
			t.Errorf("%d lines, %v", count, log.Err())
		}
	})
}

func TestHalfALineDoesNotSwallowTheNext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	testenv.Must(t, os.WriteFile(path, []byte(`{"v":1,"ts":"20`), 0o600))
	log := open(t, path, 1<<20)
	log.Write(sample())
	testenv.Must(t, log.Close())
	if count, skipped := requests(t, path); count != 1 || skipped != 1 {
		t.Errorf("%d read, %d skipped", count, skipped)
	}
}

func BenchmarkGatewayLine(b *testing.B) {
	log, record := open(b, filepath.Join(b.TempDir(), "log"), 64<<20), sample()
	for b.Loop() {
		log.Write(record)
	}
	testenv.Must(b, log.Close())
}
