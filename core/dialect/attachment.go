package dialect

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
)

// Handling is what an API lets a guard do with an Attachment.
type Handling uint8

// The handlings.
const (
	Replaceable Handling = iota // text can stand in its place
	PictureOnly                 // only a picture can, as for the screenshot that a computer call returns
	Whole                       // the provider unpacks it, so it goes as it is or not at all
	Returned                    // the provider made it, and only gets it back
)

// Attachment is a file in a request, and its place there. Any Value but Payload may be missing.
type Attachment struct {
	Where    string
	Handling Handling
	// Payload is a string of base64, or a data URL.
	Payload   jsontree.Value
	MediaType jsontree.Value
	Name      jsontree.Value

	// Part is the content part that holds the file. With TextType as its type, it can hold text.
	Part     jsontree.Value
	TextType string
	// SourceType is set instead where the file's own object can hold text.
	SourceType jsontree.Value
}

// Attachments returns the request's files in reading order: every string whose form is Media.
func (r *Request) Attachments() (files []Attachment) {
	schema := r.API.Dialect.Schema()
	if !schema.mayHoldMedia(r.Doc.Root()) {
		return nil
	}
	for turn := range r.Turns() {
		if !schema.mayHoldMedia(turn.Value) {
			continue
		}
		turn.Walk(func(leaf *Leaf) {
			if leaf.Form != Media {
				return
			}
			a := Attachment{Where: turn.Where() + leaf.Where(), Payload: leaf.Value, MediaType: mediaTypeIn(leaf.Owner())}
			r.API.Dialect.Place(&a, leaf, turn)
			files = append(files, a)
		})
	}
	return files
}

// mayHoldMedia spares most turns a walk.
func (s *Schema) mayHoldMedia(value jsontree.Value) bool {
	for inside := range value.Strings() {
		if len(inside) > longestKey {
			if hasDataScheme(inside) || hasFileSignature(inside) {
				return true
			}
		} else if s.Fields[jsontree.Unescape(inside)]&Payload != 0 || inside == "blob" || hasDataScheme(inside) {
			return true
		}
	}
	return false
}

// longestKey allows for a field's name with every letter escaped.
const longestKey = 128

func mediaTypeIn(owner jsontree.Value) jsontree.Value {
	for _, name := range [...]string{"media_type", "mimeType", "mime_type"} {
		if value := owner.Get(name); value.Kind() == jsontree.String {
			return value
		}
	}
	return jsontree.Value{}
}

// isFile finds the files that a Schema does not: short ones, and those among
// data, as in a skill, an MCP result or a field that one server adds.
func (s *Schema) isFile(owner jsontree.Value, name, inside string, zone *Zone) bool {
	switch {
	case name == "file_data":
	case (name == "data" || name == "blob") && isBase64(inside):
		kind := owner.Get("type").Inside()
		typed := mediaTypeIn(owner).IsSet() && kind != "text" && (zone.schema != nil || len(inside) >= shortestMedia)
		return kind == "base64" || typed || len(inside) > longestKey && hasFileSignature(inside)
	case len(inside) <= longestKey || !hasFileSignature(inside) || s.Fields[name]&Prose != 0:
		return false
	}
	return isBase64(inside)
}

// fileSignatures begin PNG, JPEG, GIF, RIFF, PDF and ZIP files in base64.
var fileSignatures = []string{"iVBORw0KGgo", "/9j/", `\/9j\/`, "R0lGOD", "UklGR", "JVBERi0", "UEsDB"}

func hasFileSignature(inside string) bool {
	return slices.ContainsFunc(fileSignatures, func(start string) bool { return strings.HasPrefix(inside, start) })
}

func hasDataScheme(s string) bool {
	return len(s) > 5 && s[4] == ':' && strings.EqualFold(s[:4], "data")
}

// splitDataURL returns the media type and the base64 of a data URL, if s is one.
func splitDataURL(s string) (mediaType, payload string, ok bool) {
	const longestHeader, marker = 512, ";base64"
	if !hasDataScheme(s) {
		return "", s, false
	}
	comma := strings.IndexByte(s[:min(len(s), longestHeader)], ',')
	if comma < len("data:"+marker) || !strings.EqualFold(s[comma-len(marker):comma], marker) {
		return "", s, false
	}
	return s[len("data:"):strings.IndexByte(s, ';')], s[comma+1:], true
}

func isDataURL(inside string) bool {
	_, payload, ok := splitDataURL(inside)
	return ok && isBase64(payload)
}

// Content returns the file in base64, and if it is a data URL, the type that this gives.
func (a Attachment) Content() (encoded, urlType string, isURL bool) {
	urlType, encoded, isURL = splitDataURL(a.Payload.Text())
	return encoded, urlType, isURL
}

// In returns the attachment's place in a twin of its document.
func (a Attachment) In(doc *jsontree.Doc) Attachment {
	for _, value := range []*jsontree.Value{&a.Payload, &a.MediaType, &a.Name, &a.Part, &a.SourceType} {
		*value = doc.Twin(*value)
	}
	return a
}

// PutFile puts another file in the attachment's place. With no mediaType, the
// one beside the payload stays.
func (a Attachment) PutFile(mediaType, encoded string, asURL bool) {
	if mediaType != "" {
		a.MediaType.Replace(jsontree.Quote(mediaType))
	}
	// Base64 needs no escaping, apart from the line breaks of a wrapped one.
	if strings.IndexByte(encoded, '\n') >= 0 || strings.IndexByte(encoded, '\r') >= 0 {
		encoded = jsontree.Escape(encoded)
	}
	if asURL {
		a.Payload.Replace(`"data:` + jsontree.Escape(mediaType) + ";base64," + encoded + `"`)
	} else {
		a.Payload.Replace(`"` + encoded + `"`)
	}
}

// PutText puts text in the attachment's place. name is the file's, for a place
// that has no field for it.
func (a Attachment) PutText(name, text string) {
	switch {
	case a.SourceType.IsSet():
		a.SourceType.Replace(`"text"`)
		a.MediaType.Replace(`"text/plain"`)
		a.Payload.Replace(jsontree.Quote(text))
	case a.Part.IsSet():
		if name != "" {
			text = "File: " + name + "\n\n" + text
		}
		a.turnPartInto(text)
	case a.MediaType.IsSet():
		a.PutFile("text/plain", base64.StdEncoding.EncodeToString([]byte(text)), false)
	default:
		a.Payload.Replace(jsontree.Quote(text))
	}
}

// turnPartInto keeps only the part's marks for the provider's cache.
func (a Attachment) turnPartInto(text string) {
	for key, value := range a.Part.Members() {
		switch name := key.Text(); {
		case value.Start() <= a.Payload.Start() && a.Payload.End() <= value.End():
			key.Replace(`"text"`)
			value.Replace(jsontree.Quote(text))
		case name == "type":
			value.Replace(jsontree.Quote(a.TextType))
		case name != "cache_control" && name != "prompt_cache_breakpoint":
			a.Part.Remove(value)
		}
	}
}

// Reparse returns the request with its changes made, parsed anew.
func (r *Request) Reparse(hop fault.Hop) (*Request, *fault.Error) {
	again := *r
	again.Body = r.Doc.Bytes()
	doc, err := jsontree.Parse(again.Body)
	if err != nil {
		return nil, fault.New(hop, http.StatusBadRequest, "invalid_json", "the body is not valid JSON: "+err.Error())
	}
	again.Doc = doc
	again.Traits = r.API.Dialect.Inspect(&again)
	return &again, nil
}
