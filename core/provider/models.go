package provider

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

// maxModelList bounds a provider's list of models.
const maxModelList = 16 << 20

// listModels joins the accounts' lists, less the models that are not allowed.
// If no account gives a list, the first failure is the answer.
func (p *Router) listModels(r *http.Request) (*http.Response, error) {
	accounts := slices.DeleteFunc(slices.Clone(p.accounts), func(a account) bool { return !a.speaks(dialect.KindOf(r)) })
	if len(accounts) == 0 {
		accounts = p.accounts
	}
	var (
		ids, entries []string
		seen         = map[string]bool{}
		listed       bool
		refused      *http.Response
		failure      error
	)
	for _, a := range accounts {
		models, response, err := p.modelsOf(r, &a)
		refused, failure = cmp.Or(refused, response), cmp.Or(failure, err)
		listed = listed || models.IsSet()
		for _, model := range models.Elements() {
			if id := model.Get("id"); id.Kind() == jsontree.String && a.allows(id.Text()) && !seen[id.Raw()] {
				seen[id.Raw()] = true
				ids, entries = append(ids, id.Raw()), append(entries, model.Raw())
			}
		}
	}
	if !listed {
		if refused != nil {
			return refused, nil
		}
		return nil, failure
	}
	if len(ids) == 0 {
		ids = []string{"null"}
	}
	// One object that is a whole list to both families of SDK.
	list := []byte(`{"object":"list","data":[` + strings.Join(entries, ",") +
		`],"has_more":false,"first_id":` + ids[0] + `,"last_id":` + ids[len(ids)-1] + `}`)
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: httpx.Body(list), ContentLength: int64(len(list)),
	}, nil
}

// modelsOf returns an account's list, or else its refusal or an error.
func (p *Router) modelsOf(r *http.Request, a *account) (models jsontree.Value, refused *http.Response, err error) {
	response, err := p.call(r, a, dialect.Models, nil, false)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		return models, response, err
	}
	defer response.Body.Close()
	if data, err := httpx.ReadBody(response.Body, response.ContentLength, maxModelList); err == nil {
		if doc, err := jsontree.Parse(data); err == nil && doc.Root().Get("data").Kind() == jsontree.Array {
			return doc.Root().Get("data"), nil, nil
		}
	}
	return models, nil, badAnswer("unreadable_answer", "the provider's list of models cannot be read; check that its URL ends in /v1")
}
