package doctor

import (
	"net/http"
	"strings"
	"testing"

	"tunic/core/fault"
	"tunic/desktop/demo"
	"tunic/desktop/tunnel"
	"tunic/server/exit"
	"tunic/server/mock"
	"tunic/server/relay"
	"tunic/server/tenant"
)

func TestEachFaultIsPinnedOnItsHop(t *testing.T) {
	broken := func(http.Handler) http.Handler {
		return http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	}
	wantsKey := func(http.Handler) http.Handler { return mock.New(mock.Options{Key: "another"}) }
	for _, c := range []struct {
		want    string
		options demo.Options
	}{
		{"", demo.Options{}},
		{Relay, demo.Options{WrapRelay: broken}},
		{Relay, demo.Options{WrapRelay: func(http.Handler) http.Handler { return http.NotFoundHandler() }}},
		{Token, demo.Options{TuneRelay: func(c *relay.Config) { c.Door.Tenants.Replace(nil) }}},
		{Exit, demo.Options{WrapExit: broken}},
		{Exit, demo.Options{TuneExit: func(c *exit.Config) { c.Relays = tenant.NewSet() }}},
		{Provider, demo.Options{WrapProvider: broken}},
		{Provider, demo.Options{WrapProvider: wantsKey}},
	} {
		servers, err := demo.Start(c.options)
		if err != nil {
			t.Fatal(err)
		}
		checks := Run(t.Context(), Subject{Route: servers.Route, Listen: "127.0.0.1:0"}, nil)
		servers.Close()
		rest := OK
		for _, check := range checks {
			want := rest
			if check.Name == c.want {
				want, rest = Failed, Skipped
			}
			if check.Result != want || (check.Remedy != "") != (want == Failed) {
				t.Errorf("with the fault at %q: %+v", c.want, check)
			}
		}
		if len(checks) != 7 || Healthy(checks) != (c.want == "") {
			t.Errorf("with the fault at %q: %+v", c.want, checks)
		}
	}
}

func TestWrongClockIsNotBlamedOnTheRelay(t *testing.T) {
	check := diagnose(fault.New(fault.Sidecar, http.StatusBadGateway, tunnel.CodeClock, "hours off"))
	if check.Name != Clock || !strings.Contains(check.Remedy, "date and time") {
		t.Fatal(check)
	}
}
