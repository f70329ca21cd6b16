package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/oblivious/keyset"
	"tunic/desktop/sidecar"
	"tunic/desktop/tunnel"
)

const (
	// Timeout is how long each hop has to answer.
	Timeout = 15 * time.Second
	// maxModelList bounds a list of models. The longest public ones have under 1 MB.
	maxModelList = 8 << 20
)

const proxyRemedy = "Check `proxy` in the settings, or else HTTPS_PROXY."

// tunnel turns one probe into a check for each step that it takes.
func (e *checker) tunnel(ctx context.Context, route *sidecar.Route) bool {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	began := time.Now()
	key, err := route.Tunnel.Probe(ctx)
	steps := []Check{
		{Name: Relay, Detail: fmt.Sprintf("%s answered in %d ms", route.Peer, time.Since(began).Milliseconds())},
		{Name: Token, Detail: "the relay takes its token"},
		{Name: Exit, Detail: "the relay has its keys"},
		{Name: ExitKey, Detail: strings.TrimSuffix("it signed those keys; "+key.Suite, "; ")},
		{Name: Clock, Detail: fmt.Sprintf("the exit's keys are current, give or take %.0f minutes", keyset.MaxSkew.Minutes())},
	}
	var failed Check
	if err != nil {
		failed = diagnose(fault.From(err, fault.Relay))
	}
	result := OK
	for _, step := range steps {
		switch {
		case step.Name == failed.Name:
			step, result = failed, Skipped
		case result == Skipped:
			step = Check{Name: step.Name, Result: Skipped}
		default:
			step.Result = OK
		}
		e.add(step)
	}
	return err == nil
}

func diagnose(f *fault.Error) Check {
	failed := func(name, remedy string) Check { return Check{name, Failed, f.Message, remedy} }
	switch {
	case f.Code == sidecar.CodeProxy:
		return failed(Relay, proxyRemedy)
	case f.Code == tunnel.CodeClock:
		return failed(Clock, "Set this computer's date and time automatically. If they are right, tell the relay's and the exit's operators.")
	case f.Code == tunnel.CodeWrongExitKey:
		return failed(ExitKey, "Ask the exit's operator for the exit key, and join again. Do not take it from the relay's operator.")
	case f.Code == tunnel.CodeBadKeySet:
		return failed(Exit, "Update Tunic. If that does not help, tell the relay's operator.")
	case f.Hop == fault.Exit:
		return failed(Exit, "Nothing is wrong on this computer. Tell the relay's operator.")
	case f.Status == http.StatusUnauthorized:
		return failed(Token, "Ask the relay's operator for a new invite, and join again.")
	case strings.HasSuffix(f.Code, "_certificate"):
		return failed(Relay, "Something on this network may be intercepting TLS. If the relay has a new certificate, ask its operator for a new invite.")
	}
	return failed(Relay, "Check this computer's network, and ask the relay's operator whether it is running.")
}

func (e *checker) provider(ctx context.Context, route *sidecar.Route) {
	remedy := "Tell the exit's operator."
	if route.Tunnel == nil {
		remedy = "Check the provider's URL, which usually ends in /v1, and its key; then add the profile again."
	}
	models, err := Models(ctx, route)
	switch f, _ := errors.AsType[*fault.Error](err); {
	case f != nil && f.Code == sidecar.CodeProxy:
		e.add(Check{Provider, Failed, f.Message, proxyRemedy})
	case err != nil:
		e.add(Check{Provider, Failed, err.Error(), remedy})
	case len(models) == 0:
		e.add(Check{Provider, Warning, "it lists no models", remedy})
	default:
		e.note(Provider, fmt.Sprintf("models on offer: %d, such as %s", len(models), models[0]), nil)
	}
}

// Models asks for the names of the models at the end of a route.
func Models(ctx context.Context, route *sidecar.Route) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://tunic.invalid/v1/models", nil)
	if err != nil {
		return nil, err
	}
	if route.Kind == dialect.Anthropic {
		request.Header.Set("Anthropic-Version", AnthropicVersion)
	}
	response, err := route.RoundTrip(request)
	if err != nil {
		return nil, fault.From(err, fault.Provider)
	}
	defer response.Body.Close()
	// The body of an error is left out, since providers quote the key in it.
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the provider answered %d %s when asked for its models", response.StatusCode, http.StatusText(response.StatusCode))
	}
	var list struct{ Data []struct{ ID string } }
	if json.NewDecoder(io.LimitReader(response.Body, maxModelList)).Decode(&list) != nil {
		return nil, errors.New("the provider's answer is not a list of models")
	}
	var models []string
	for _, model := range list.Data {
		models = append(models, model.ID)
	}
	return models, nil
}

// AnthropicVersion is the version of Anthropic's API that Tunic's own requests use.
const AnthropicVersion = "2023-06-01"
