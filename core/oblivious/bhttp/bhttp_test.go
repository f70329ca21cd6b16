package bhttp

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
)

type message struct {
	Request
	status  int
	content string
	trailer http.Header
}

func decode(encoded []byte) (m message, err error) {
	var content *Content
	if source := bytes.NewReader(encoded); len(encoded) > 0 && encoded[0]&1 == 1 {
		m.status, m.Header, content, err = ReadResponse(source)
	} else {
		m.Request, content, err = ReadRequest(source)
	}
	if err != nil {
		return m, err
	}
	data, err := io.ReadAll(content)
	m.content, m.trailer = string(data), content.Trailer
	return m, err
}

func (m message) encode() []byte {
	if m.status == 0 {
		return append(AppendRequest(nil, m.Request, len(m.content)), m.content...)
	}
	return AppendEnd(AppendChunk(AppendStatus(StartResponse(nil), m.status, m.Header), []byte(m.content)), m.trailer)
}

const control = "\x03GET\x05https\x00\x01/"

var (
	none = http.Header{}
	get  = Request{"GET", "https", "", "/", none}
	post = Request{"GET", "https", "", "/", http.Header{"A": {"1", "2"}}}

	valid = map[string]message{
		"\x00" + control:                      {Request: get, trailer: none},
		"\x00" + control + "\x00\x00\x00\x00": {Request: get, trailer: none},
		"\x00" + control + "\x08\x01a\x011\x01a\x012\x02hi\x04\x01t\x01v":           {post, 0, "hi", http.Header{"T": {"v"}}},
		"\x02" + control + "\x01a\x011\x01a\x012\x00\x01h\x40\x01i\x00\x00\x00\x00": {post, 0, "hi", none},
		"\x01\x40\xc8": {Request{Header: none}, 200, "", none},
		"\x01\x40\x66\x00\x40\x67\x04\x01l\x01x\x41\x94\x00\x02no": {Request{Header: none}, 404, "no", none},
		"\x03\x40\x66\x00\x40\xc8\x00\x01a\x00\x01t\x00\x00":       {Request{Header: none}, 200, "a", http.Header{"T": {""}}},
	}

	invalid = map[string]error{
		"":                                                      io.ErrUnexpectedEOF,
		"\x04":                                                  ErrMalformed,
		"\x00\x03GET\x05ht":                                     io.ErrUnexpectedEOF,
		"\x00\x03G T\x00\x00\x01/":                              ErrMalformed,
		"\x00" + control + "\x00\x05hi":                         io.ErrUnexpectedEOF,
		"\x02" + control + "\x00\x02hi":                         io.ErrUnexpectedEOF,
		"\x02" + control + "\x01a\x011":                         io.ErrUnexpectedEOF,
		"\x00" + control + "\x03\x01a\x05":                      ErrMalformed,
		"\x00" + control + "\x02\x00\x00":                       ErrMalformed,
		"\x00" + control + "\x08\x05:path\x01/":                 ErrMalformed,
		"\x00" + control + "\x05\x01a\x02\r\n":                  ErrMalformed,
		"\x00" + control + "\x00\x00\x00\x00\x01":               ErrMalformed,
		"\x00\xff\xff\xff\xff\xff\xff\xff\xff":                  ErrHeadTooLarge,
		"\x02" + control + strings.Repeat("\x01a\x00", MaxHead): ErrHeadTooLarge,
		"\x01\x40\x66\x00":                                      io.ErrUnexpectedEOF,
		"\x01\x42\x58":                                          ErrMalformed,
		"\x00" + control + "\x05\x01a\x02 b":                    ErrMalformed,
		"\x01\x3f":                                              ErrMalformed,
	}
)

func TestReadsBothForms(t *testing.T) {
	for encoded, want := range valid {
		if got, err := decode([]byte(encoded)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", encoded, got, err)
		}
	}
}

// The bytes are the last example of RFC 9292, section 5.
func TestExampleOfTheRFC(t *testing.T) {
	encoded, _ := hex.DecodeString("0140c8001d5468697320636f6e74656e7420636f6e7461696e732043524c462e0d0a0d07747261696c65720474657874")
	want := message{Request{Header: none}, 200, "This content contains CRLF.\r\n", http.Header{"Trailer": {"text"}}}
	if got, err := decode(encoded); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRefusesInvalidMessages(t *testing.T) {
	for encoded, want := range invalid {
		if _, err := decode([]byte(encoded)); !errors.Is(err, want) {
			t.Errorf("%.40q: got %v, want %v", encoded, err, want)
		}
	}
}

// The values are those of RFC 9000, appendix A.1.
func TestVarint(t *testing.T) {
	for want, value := range map[string]int{"25": 37, "7bbd": 15293, "9d7f3e7d": 494878333, "c2197c5eff14e88c": 151288809941952652} {
		encoded := AppendVarint(nil, value)
		got, err := ReadVarint(bytes.NewReader(encoded))
		if hex.EncodeToString(encoded) != want || VarintLen(value) != len(encoded) || got != int64(value) || err != nil {
			t.Errorf("%d: got %x, then %d, %v", value, encoded, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for encoded := range valid {
		f.Add([]byte(encoded))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		first, err := decode(encoded)
		if err != nil || len(encoded) > MaxHead/2 {
			return
		}
		if first.status == 0 {
			first.trailer = none // requests are written without one
		}
		if second, err := decode(first.encode()); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
