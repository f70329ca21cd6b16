package admit

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/test/testenv"
)

// budgeted starts a server whose tenant has 500 tokens a day and 1,000 a month.
func budgeted(t *testing.T, path string) (*caller, *Ledger) {
	ledger, err := OpenLedger(path, slog.New(slog.DiscardHandler))
	testenv.Must(t, err)
	t.Cleanup(func() { ledger.Close() })
	store := NewMemory(ledger)
	c := newCaller(t, store, store, Limits{TokensPerDay: 500, TokensPerMonth: 1000})
	c.who.Name = "algo"
	return c, ledger
}

func TestBudgetsOfVersion1OpenAndAreRenewedByTheCalendar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which begins on 2000-01-01
		folder := t.TempDir()
		testenv.Must(t, os.CopyFS(folder, os.DirFS("testdata")))
		c, ledger := budgeted(t, filepath.Join(folder, "budgets-v1.json"))
		c.admit("", 100).Done()
		time.Sleep(24 * time.Hour)
		if today, month := ledger.Used("algo"); today != 0 || month != 1000 {
			t.Errorf("%d today and %d this month", today, month)
		}
		time.Sleep(c.refuse("", 1, 429, "monthly_budget"))
		c.admit("", 500).Done()
		time.Sleep(c.refuse("", 1, 429, "daily_budget"))
		c.admit("", 500).Done()
		if now := time.Now().UTC().Format(time.DateTime); now != "2000-02-02 00:00:00" {
			t.Error(now)
		}
	})
}

func TestBudgetsOutliveACrashAndAHandover(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "budgets.json")
		old, oldLedger := budgeted(t, path)
		stream := old.admit("", 100)
		time.Sleep(time.Second)
		next, nextLedger := budgeted(t, path)
		next.refuse("", 401, 429, "daily_budget")
		next.admit("", 200).Done()
		stream.Settle(150)
		testenv.Must(t, oldLedger.Close())
		testenv.Must(t, nextLedger.Close())
		_, last := budgeted(t, path)
		if today, _ := last.Used("algo"); today != 350 {
			t.Errorf("%d tokens", today)
		}
	})
}

func TestNoBudgetIsSpentUnsaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := filepath.Join(t.TempDir(), "missing")
		c, _ := budgeted(t, filepath.Join(folder, "budgets.json"))
		c.admit("", 400).Done()
		time.Sleep(time.Second)
		c.refuse("", 1, 503, "store_unavailable")
		testenv.Must(t, os.Mkdir(folder, 0o700))
		time.Sleep(time.Second)
		c.refuse("", 101, 429, "daily_budget")
	})
}

func TestADamagedLedgerIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "budgets.json")
	for _, text := range []string{`{"version":1,"tok`, `{"version":2}`} {
		testenv.Must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := OpenLedger(path, nil); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
