package e2e

import (
	"net/http"
	"testing"

	"tunic/desktop/demo"
	"tunic/desktop/doctor"
	"tunic/server/admit"
	"tunic/server/exit"
	"tunic/server/mock"
	"tunic/server/relay"
)

func TestDoctorPinsEachFaultOnItsHop(t *testing.T) {
	broken := func(http.Handler) http.Handler {
		return http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	}
	wantsKey := func(http.Handler) http.Handler { return mock.New(mock.Options{Key: "another"}) }
	for _, c := range []struct {
		want    string
		options demo.Options
	}{
		{"", demo.Options{}},
		{doctor.Relay, demo.Options{WrapRelay: broken}},
		{doctor.Relay, demo.Options{WrapRelay: func(http.Handler) http.Handler { return http.NotFoundHandler() }}},
		{doctor.Token, demo.Options{TuneRelay: func(c *relay.Config) { c.Gate.Tenants.Replace(nil) }}},
		{doctor.Exit, demo.Options{WrapExit: broken}},
		{doctor.Exit, demo.Options{TuneExit: func(c *exit.Config) { c.Relays = admit.NewTenants() }}},
		{doctor.Provider, demo.Options{WrapProvider: broken}},
		{doctor.Provider, demo.Options{WrapProvider: wantsKey}},
	} {
		servers, err := demo.Start(c.options)
		if err != nil {
			t.Fatal(err)
		}
		checks := doctor.Run(t.Context(), doctor.Subject{Route: servers.Route, Listen: "127.0.0.1:0"}, nil)
		servers.Close()
		rest := doctor.OK
		for _, check := range checks {
			want := rest
			if check.Name == c.want {
				want, rest = doctor.Failed, doctor.Skipped
			}
			if check.Result != want || (check.Remedy != "") != (want == doctor.Failed) {
				t.Errorf("with the fault at %q: %+v", c.want, check)
			}
		}
		if len(checks) != 7 || doctor.Healthy(checks) != (c.want == "") {
			t.Errorf("with the fault at %q: %+v", c.want, checks)
		}
	}
}
