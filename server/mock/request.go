package mock

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// Request is a request as the mock received and understood it.
type Request struct {
	API           API // the path, whether or not it is a route
	Method, Query string
	Header        http.Header
	Body          []byte

	Model   string
	Stream  bool
	Prompt  string   // the last text of the last user turn that has one
	Tools   []string // the names of the tools on offer
	Results []string // what tools returned, oldest first

	inputs       []string
	base64       bool
	includeUsage bool
	toolAnswered bool // the conversation ends in a tool's result
	instructions *string
}

// content is a string or a list of parts, as every API allows.
type content []part

// part is a message, an input item or a content block. A bare string in a list
// is a text part.
type part struct {
	Type, Role, Text string
	Content          content
	Output           content
	Tools            []tool
}

type tool struct {
	Name     string
	Function struct{ Name string }
	Tools    []tool
}

func (c *content) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*c = make(content, 1)
		return json.Unmarshal(data, &(*c)[0].Text)
	case '[':
		return json.Unmarshal(data, (*[]part)(c))
	}
	return nil
}

func (p *part) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &p.Text)
	}
	type fields part
	return json.Unmarshal(data, (*fields)(p))
}

func (c content) texts() []string {
	var texts []string
	for _, p := range c {
		if p.Text != "" {
			texts = append(texts, p.Text)
		}
	}
	return texts
}

func (r *Request) parse() error {
	var body struct {
		Model                   string
		Stream                  bool
		Messages, Input, Prompt content
		Tools                   []tool
		Instructions            *string
		EncodingFormat          string `json:"encoding_format"`
		StreamOptions           struct {
			IncludeUsage bool `json:"include_usage"`
		} `json:"stream_options"`
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return errors.New("the body is not JSON of this API's shape")
	}
	if body.Model == "" {
		return errors.New("model is required")
	}
	r.Model, r.Stream, r.instructions = body.Model, body.Stream, body.Instructions
	r.base64, r.includeUsage = body.EncodingFormat == "base64", body.StreamOptions.IncludeUsage
	r.inputs = body.Input.texts()
	r.offer(body.Tools)
	r.read(slices.Concat(body.Messages, body.Input, body.Prompt))
	return nil
}

func (r *Request) offer(tools []tool) {
	for _, t := range tools {
		if name := t.Name + t.Function.Name; len(t.Tools) > 0 {
			r.offer(t.Tools)
		} else if name != "" {
			r.Tools = append(r.Tools, name)
		}
	}
}

func (r *Request) read(parts content) {
	for _, p := range parts {
		r.offer(p.Tools)
		switch {
		case p.Role == "tool", p.Type == "tool_result", strings.HasSuffix(p.Type, "_call_output"):
			r.Results = append(r.Results, withoutNote(strings.Join(slices.Concat(p.Content, p.Output).texts(), "\n")))
			r.toolAnswered = true
		case p.Role == "user":
			r.read(p.Content)
		case p.Role == "" && withoutNote(p.Text) != "":
			r.Prompt, r.toolAnswered = withoutNote(p.Text), false
		}
	}
}

// withoutNote takes the sidecar's note on labels off a text, since no model would repeat it.
func withoutNote(text string) string {
	if before, _, found := strings.Cut(text, "Privacy note: tags such as"); found {
		return strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\n")
	}
	return text
}
