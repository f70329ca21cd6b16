package doctor

import (
	"net/http"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/desktop/tunnel"
)

func TestWrongClockIsNotBlamedOnTheRelay(t *testing.T) {
	check := diagnose(fault.New(fault.Sidecar, http.StatusBadGateway, tunnel.CodeClock, "hours off"))
	if check.Name != Clock || !strings.Contains(check.Remedy, "date and time") {
		t.Fatal(check)
	}
}
