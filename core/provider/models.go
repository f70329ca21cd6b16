package provider

import (
	"cmp"
	"net/http"
	"slices"

	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/dialect/apis"
)

// maxModelList bounds a provider's list of models.
const maxModelList = 16 << 20

// listModels joins the accounts' lists, less the models that are not allowed.
// If no account gives a list, the first failure is the answer.
func (p *Router) listModels(r *http.Request, request *dialect.Request) (*http.Response, error) {
	accounts := slices.DeleteFunc(slices.Clone(p.accounts), func(a *account) bool { return !a.speaks(request.API.Dialect.Kind()) })
	if len(accounts) == 0 {
		accounts = p.accounts // no Login comes with a request that none speaks
	}
	if got, asked := p.codexModels(r, request, accounts); asked {
		return got.Response, got.err
	}
	var (
		names, entries []string
		seen           = map[string]bool{}
		listed         bool
		refused        *http.Response
		failure        error
	)
	caller := callerOf(r.Context())
	for _, a := range restingLast(accounts) {
		if listed && a.health.away() {
			continue // or each listing would wait for a connection that cannot be made
		}
		asked := a.listRequest(request)
		models, response, err := p.modelsOf(r, a, asked)
		refused, failure = cmp.Or(refused, response), cmp.Or(failure, err)
		listed = listed || models.IsSet()
		for _, model := range models.Elements() {
			name, entry := asked.API.Models.Name(model), model.Raw()
			if asked.API.Models.Field != request.API.Models.Field {
				entry = request.API.Models.Entry(name)
			}
			if name != "" && allows(a.Models, name) && allows(caller.Models, name) && !seen[name] {
				seen[name] = true
				names, entries = append(names, name), append(entries, entry)
			}
		}
	}
	if !listed {
		if refused != nil {
			return refused, nil
		}
		return nil, failure
	}
	list := []byte(request.API.Models.Render(names, entries))
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: httpx.Body(list), ContentLength: int64(len(list)),
	}, nil
}

func restingLast(accounts []*account) []*account {
	var working, resting []*account
	for _, a := range accounts {
		if a.health.resting() {
			resting = append(resting, a)
		} else {
			working = append(working, a)
		}
	}
	return append(working, resting...)
}

// listRequest asks for the whole list in the account's own dialect.
func (a *account) listRequest(like *dialect.Request) *dialect.Request {
	request := *like
	if own := apis.Named(cmp.Or(a.Kind, a.quirkOf(nil).home)); own != nil {
		request.API = own.APIs()[slices.IndexFunc(own.APIs(), func(api *dialect.API) bool { return api.Models != nil })]
	}
	request.Path, request.Query = request.API.Path, request.API.Models.Query
	return &request
}

// modelsOf returns an account's list, or else its refusal or an error.
func (p *Router) modelsOf(r *http.Request, a *account, request *dialect.Request) (models jsontree.Value, refused *http.Response, err error) {
	got := p.call(r, a, request, "")
	response, err := got.Response, got.err
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		return models, response, err
	}
	defer response.Body.Close()
	if data, err := httpx.ReadBody(response.Body, response.ContentLength, maxModelList); err == nil {
		if doc, err := jsontree.Parse(data); err == nil && doc.Root().Get(request.API.Models.Field).Kind() == jsontree.Array {
			return doc.Root().Get(request.API.Models.Field), nil, nil
		}
	}
	return models, nil, badAnswer("unreadable_answer", "the provider's list of models cannot be read; check that its URL ends in "+request.API.Dialect.Version())
}
