package dialect

import (
	"strings"

	"tunic/core/base/jsontree"
)

// DataList returns the ModelList of the APIs that share /v1/models. A client need
// not say which it speaks, so the list is a whole one to both families of SDK.
func DataList(query string) *ModelList {
	return &ModelList{
		Field: "data", Query: query,
		Name: func(entry jsontree.Value) string { return entry.Get("id").Text() },
		Entry: func(name string) string {
			return `{"id":` + jsontree.Quote(name) + `,"object":"model","type":"model"}`
		},
		Render: func(names, entries []string) string {
			first, last := "null", "null"
			if len(names) > 0 {
				first, last = jsontree.Quote(names[0]), jsontree.Quote(names[len(names)-1])
			}
			return `{"object":"list","data":[` + strings.Join(entries, ",") + `],"has_more":false,"first_id":` + first + `,"last_id":` + last + `}`
		},
	}
}
