package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"tunic/core/base/fault"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
	"tunic/desktop/profile"
	"tunic/desktop/sidecar"
)

// maxModelList bounds a list of models. The longest public ones have under 1 MB.
const maxModelList = 8 << 20

// anthropicVersion is the version of Anthropic's API that Tunic's own requests use.
const anthropicVersion = "2023-06-01"

// geminiPrefix begins the names in Gemini's list of models.
const geminiPrefix = "models/"

// listRefused is the status with which a provider declined to list its models.
// The body is left out, since providers quote the key in it.
type listRefused int

func (status listRefused) Error() string {
	return fmt.Sprintf("the provider answered %d %s when asked for its models", int(status), http.StatusText(int(status)))
}

// provider checks a route with one provider, or an exit.
func (e *checker) provider(ctx context.Context, route *sidecar.Route) {
	remedy, prefix := "Tell the exit's operator.", ""
	var own profile.Provider
	if route.Tunnel == nil {
		own = route.Providers[0]
		remedy, prefix = "Check the provider's URL, which usually ends in /v1, and its key; then add the profile again.", own.Host()+": "
	}
	models, err := Models(ctx, route)
	f, _ := errors.AsType[*fault.Error](err)
	_, refused := errors.AsType[listRefused](err)
	switch {
	case f != nil && f.Code == sidecar.CodeProxy:
		e.add(Check{Provider, Failed, f.Message, proxyRemedy})
	case own.OwnLogin && refused:
		e.note(Provider, prefix+"it can be reached; the login is the tool's own, so it is not tested", nil)
	case err != nil:
		e.add(Check{Provider, Failed, prefix + err.Error(), remedy})
	case len(models) == 0:
		e.add(Check{Provider, Warning, prefix + "it lists no models", remedy})
	default:
		e.note(Provider, fmt.Sprintf("%smodels on offer: %d, such as %s", prefix, len(models), models[0]), nil)
	}
}

// Models asks for the names of the models at the end of a route. It fails only
// if no provider lists any.
func Models(ctx context.Context, route *sidecar.Route) (models []string, failure error) {
	for _, part := range route.Parts() {
		api := dialect.OpenAI
		if part.Tunnel == nil {
			api = cmp.Or(part.Providers[0].API, api)
		}
		listed, err := listModels(ctx, part, api)
		if err == nil && len(listed) == 0 && part.Tunnel != nil { // an exit may serve only Gemini
			listed, _ = listModels(ctx, part, dialect.Gemini)
		}
		models, failure = append(models, listed...), cmp.Or(failure, err)
	}
	if len(models) > 0 {
		return models, nil
	}
	return nil, failure
}

func listModels(ctx context.Context, route *sidecar.Route, api dialect.Kind) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeoutOf(route))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://tunic.invalid"+apis.Named(api).Version()+"/models", nil)
	if err != nil {
		return nil, err
	}
	if api == dialect.Anthropic {
		request.Header.Set("Anthropic-Version", anthropicVersion)
	}
	response, err := route.RoundTrip(request)
	if err != nil {
		return nil, fault.From(err, fault.Provider)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, listRefused(response.StatusCode)
	}
	var list struct{ Data, Models []struct{ ID, Name string } }
	if json.NewDecoder(io.LimitReader(response.Body, maxModelList)).Decode(&list) != nil {
		return nil, errors.New("the provider's answer is not a list of models")
	}
	var models []string
	for _, model := range slices.Concat(list.Data, list.Models) {
		models = append(models, cmp.Or(model.ID, model.Name))
	}
	return models, nil
}
