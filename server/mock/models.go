package mock

import (
	"net/http"
	"slices"
)

func (x *responder) modelObject(name string) string {
	if x.google() {
		return geminiModel(name)
	}
	if x.anthropic() {
		return jsonf(`{"type":"model","id":%s,"display_name":%s,"created_at":"2026-01-01T00:00:00Z"}`, name, name)
	}
	return jsonf(`{"id":%s,"object":"model","created":`+created+`,"owned_by":"mock"}`, name)
}

func (x *responder) models() {
	names := Models()
	var data []string
	for _, name := range names {
		data = append(data, x.modelObject(name))
	}
	if x.google() {
		x.send(`{"models":` + array(data) + "}")
	} else if x.anthropic() {
		x.send(`{"data":` + array(data) + jsonf(`,"has_more":false,"first_id":%s,"last_id":%s}`, names[0], names[len(names)-1]))
	} else {
		x.send(`{"object":"list","data":` + array(data) + "}")
	}
}

func (x *responder) model() {
	if name := x.r.PathValue("model"); slices.Contains(Models(), name) {
		x.send(x.modelObject(name))
	} else {
		x.fail(http.StatusNotFound, "the mock has no such model")
	}
}
