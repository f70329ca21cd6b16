package memory

import (
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/fault"
)

const mib = 1 << 20

// newTestBudget has 128 MiB for bodies.
func newTestBudget() *Budget { return NewBudget(320 * mib) }

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func request(b *Budget, tenant string, size int64) (*http.Request, *Lease) {
	r := httptest.NewRequest(http.MethodPost, "/", zeros{})
	r.ContentLength = size
	return b.Lease(r, fault.Gateway, tenant, Forwarded)
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Status
	}
	return http.StatusOK
}

// begin starts to read a body, and requires a status.
func begin(t *testing.T, b *Budget, tenant string, size int64, want int) *Lease {
	t.Helper()
	r, lease := request(b, tenant, size)
	if _, err := r.Body.Read(make([]byte, 1)); statusOf(err) != want {
		t.Fatalf("%d bytes of %q: got %v, want %d", size, tenant, err, want)
	}
	return lease
}

func TestNeitherATenantNorLargeRequestsTakeItAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		begin(t, b, "ada", 30*mib, 200)
		begin(t, b, "ada", 30*mib, 200)
		begin(t, b, "ada", 30*mib, 503)
		begin(t, b, "bo", 50*mib, 200)
		begin(t, b, "cy", 10*mib, 503)
		for range 20 {
			begin(t, b, "cy", mib/2, 200)
		}
	})
}

func TestARequestLargerThanAShareRunsAndOneLargerThanAllNever(t *testing.T) {
	b := newTestBudget()
	begin(t, b, "ada", 100, 200)
	begin(t, b, "ada", 100*mib, 200).Close()
	begin(t, b, "ada", 120*mib, 413)
	begin(t, b, "ada", math.MaxInt64, 413)
}

func TestARequestWaitsUntilAnotherIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		first := begin(t, b, "", 100*mib, 200)
		if refusal := first.Keep(mib); refusal != nil {
			t.Fatal(refusal)
		}
		time.AfterFunc(patience/2, first.Sent)
		begin(t, b, "", 100*mib, 200).Close()
		if b.InUse() != mib+perRequest {
			t.Error(b.InUse())
		}
		first.Close()
		if refusal := first.Cover(mib); refusal != nil || b.InUse() != 0 || len(b.held.byTenant) != 0 {
			t.Error(refusal, b.InUse())
		}
	})
}

func TestABodyOfUnknownSizeIsPaidForAsItComes(t *testing.T) {
	b := newTestBudget()
	begin(t, b, "", 100*mib, 200)
	r, _ := request(b, "", -1)
	if n, err := io.Copy(io.Discard, r.Body); statusOf(err) != 503 || n < 8*mib || n > 12*mib {
		t.Errorf("%d bytes, %v", n, err)
	}
}

func TestWorkTakesTurnsAndLetsSmallWorkBy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newTestBudget()
		_, ada := request(b, "ada", 0)
		_, bo := request(b, "bo", 0)
		done, _ := ada.Work(100 * mib)
		if _, refusal := bo.Work(100 * mib); refusal == nil || !strings.Contains(refusal.Message, "memory") {
			t.Error(refusal)
		}
		if _, refusal := bo.Work(mib / 2); refusal != nil {
			t.Error(refusal)
		}
		if refusal := bo.Affords(200 * mib); refusal == nil || refusal.Code != "never_fits" {
			t.Error(refusal)
		}
		done()
		if _, refusal := bo.Work(30 * mib); refusal != nil {
			t.Error(refusal)
		}
	})
}
