package tally

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/guard"
	"tunic/desktop/trace"
)

func TestVersion1IsSummedPastATornLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := Open(t.TempDir())
		text, _ := os.ReadFile("testdata/v1.jsonl")
		if err := os.WriteFile(log.path(time.Now()), text, 0o600); err != nil {
			t.Fatal(err)
		}
		want := Totals{Requests: 3, Refused: 1, Failed: 1, Hidden: guard.Counts{"EMAIL": 2}, Passed: guard.Counts{"PERSON": 1}, Blocked: guard.Counts{"SECRET": 1}}
		if got, err := log.Today(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatal(got, err)
		}
	})
}

func TestDaysAreSharedAndThenForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		app, cli := Open(dir), Open(dir)
		defer app.Close()
		defer cli.Close()
		first := app.path(time.Now())
		for range KeepDays + 2 {
			for i, log := range []*Log{app, cli} {
				log.Add(trace.Summary{State: trace.Done, Tool: "CANARY", Model: "CANARY", Path: "CANARY"})
				if got, err := app.Today(); err != nil || got.Requests != i+1 {
					t.Fatal(got, err)
				}
			}
			if text, _ := os.ReadFile(app.path(time.Now())); strings.Contains(string(text), "CANARY") {
				t.Fatal("a caller's words are on disk")
			}
			time.Sleep(24 * time.Hour)
		}
		if _, err := os.Stat(first); err == nil {
			t.Fatal("the first day is still kept")
		}
	})
}

func TestUnwritableLogIsReportedAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "log")
		log := Open(dir)
		defer log.Close()
		_ = os.WriteFile(dir, nil, 0o600)
		log.Add(trace.Summary{})
		os.Remove(dir)
		if _, err := log.Today(); err == nil {
			t.Fatal("the lost line is not reported")
		}
		log.Add(trace.Summary{})
		if got, err := log.Today(); err != nil || got.Requests != 1 {
			t.Fatal(got, err)
		}
	})
}
