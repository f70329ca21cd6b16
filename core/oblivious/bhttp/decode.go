package bhttp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/textproto"

	"golang.org/x/net/http/httpguts"
)

// MaxHead bounds the control data and header of a message, and its trailer.
const MaxHead = 64 << 10

var (
	// ErrMalformed reports a message that RFC 9292 calls invalid.
	ErrMalformed = errors.New("not a valid Binary HTTP message")
	// ErrHeadTooLarge reports a header or trailer past MaxHead.
	ErrHeadTooLarge = errors.New("header is larger than 64 KiB")
)

// Source is a buffered message. Its errors are passed on unchanged.
type Source interface {
	io.Reader
	io.ByteReader
}

// ReadRequest reads a request up to its content.
func ReadRequest(source Source) (Request, *Content, error) {
	d, err := start(source, knownRequest, indeterminateRequest)
	if err != nil {
		return Request{}, nil, err
	}
	var r Request
	for _, part := range [...]*string{&r.Method, &r.Scheme, &r.Authority, &r.Path} {
		if *part, err = d.sized(); err != nil {
			return Request{}, nil, err
		}
	}
	if !httpguts.ValidHeaderFieldName(r.Method) { // both are tokens
		return Request{}, nil, ErrMalformed
	}
	if r.Header, err = d.fields(); err != nil {
		return Request{}, nil, err
	}
	return r, &Content{decoder: d}, nil
}

// ReadResponse reads a response up to its content, skipping 1xx statuses.
func ReadResponse(source Source) (status int, header http.Header, content *Content, err error) {
	d, err := start(source, knownResponse, indeterminateResponse)
	if err != nil {
		return 0, nil, nil, err
	}
	for status < http.StatusOK {
		d.room = MaxHead
		code, err := ReadVarint(source)
		if err != nil {
			return 0, nil, nil, midway(err)
		}
		if code < 100 || code > 599 {
			return 0, nil, nil, ErrMalformed
		}
		if header, err = d.fields(); err != nil {
			return 0, nil, nil, err
		}
		status = int(code)
	}
	return status, header, &Content{decoder: d}, nil
}

type decoder struct {
	source Source
	known  bool  // sections carry a length instead of a terminator
	room   int64 // what is left of MaxHead
}

func start(source Source, known, indeterminate int64) (decoder, error) {
	framing, err := ReadVarint(source)
	if err != nil {
		return decoder{}, midway(err)
	}
	if framing != known && framing != indeterminate {
		return decoder{}, ErrMalformed
	}
	return decoder{source: source, known: framing == known, room: MaxHead}, nil
}

func (d *decoder) take(size int64) ([]byte, error) {
	if d.room -= size + 1; d.room < 0 {
		return nil, ErrHeadTooLarge
	}
	data := make([]byte, size)
	_, err := io.ReadFull(d.source, data)
	return data, midway(err)
}

func (d *decoder) sized() (string, error) {
	size, err := ReadVarint(d.source)
	if err != nil {
		return "", midway(err)
	}
	data, err := d.take(size)
	return string(data), err
}

// fields reads a field section. One that is cut off whole is empty (section 3.8).
func (d *decoder) fields() (http.Header, error) {
	header := http.Header{}
	size, err := ReadVarint(d.source)
	if errors.Is(err, io.EOF) || err == nil && size == 0 {
		return header, nil
	}
	if err != nil {
		return nil, err
	}
	lines := d
	if d.known {
		section, err := d.take(size)
		if err != nil {
			return nil, err
		}
		lines = &decoder{source: bytes.NewReader(section), room: size}
		if size, err = ReadVarint(lines.source); err != nil {
			return nil, ErrMalformed
		}
	}
	for {
		if err = lines.field(header, size); err == nil {
			size, err = ReadVarint(lines.source)
		}
		switch {
		case d.known && errors.Is(err, io.EOF), !d.known && err == nil && size == 0:
			return header, nil
		case d.known && err != nil:
			return nil, ErrMalformed
		case err != nil:
			return nil, midway(err)
		}
	}
}

func (d *decoder) field(header http.Header, nameSize int64) error {
	rawName, err := d.take(nameSize)
	if err != nil {
		return err
	}
	value, err := d.sized()
	if err != nil {
		return err
	}
	name := string(rawName)
	if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || value != textproto.TrimString(value) {
		return ErrMalformed
	}
	header.Add(name, value)
	return nil
}
