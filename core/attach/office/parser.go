package office

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
)

// parser reads one part's XML as a stream. Elements are known by their local
// names, which the strict and the transitional formats share.
type parser struct {
	*archive
	source    io.Reader
	decoder   *xml.Decoder
	depth     int
	tokenSize int // bytes read since the last token
}

// Read feeds the decoder.
func (p *parser) Read(into []byte) (int, error) {
	switch {
	case p.ctx.Err() != nil:
		p.fail(context.Cause(p.ctx))
	case p.tokenSize > maxToken:
		p.fail(errToken)
	}
	if p.err != nil {
		return 0, p.err
	}
	n, err := p.source.Read(into)
	p.tokenSize += n
	return n, err
}

// next returns nil at the end of the part, or after a failure.
func (p *parser) next() xml.Token {
	if p.fail(p.archive.text.Err()); p.err != nil {
		return nil
	}
	token, err := p.decoder.RawToken()
	p.tokenSize = 0
	switch token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > maxDepth {
			p.fail(errTooDeep)
		}
	case xml.EndElement:
		p.depth--
	}
	if err != nil && (!errors.Is(err, io.EOF) || p.depth != 0) || p.depth < 0 {
		p.fail(errDamaged)
	}
	if p.err != nil {
		return nil
	}
	return token
}

// tokens yields all that lies within the element that has just begun.
func (p *parser) tokens() iter.Seq[xml.Token] {
	return func(yield func(xml.Token) bool) {
		for depth := p.depth; ; {
			if token := p.next(); token == nil || p.depth < depth || !yield(token) {
				return
			}
		}
	}
}

// descendants yields each element within the one that has just begun. The
// caller may read an element to its end, and then its insides are not yielded.
func (p *parser) descendants() iter.Seq[xml.StartElement] {
	return func(yield func(xml.StartElement) bool) {
		for token := range p.tokens() {
			if e, ok := token.(xml.StartElement); ok && !yield(e) {
				return
			}
		}
	}
}

func (p *parser) skip() {
	for range p.tokens() {
	}
}

// text returns all the character data in the element that has just begun.
func (p *parser) text() string {
	var text strings.Builder
	for token := range p.tokens() {
		if data, ok := token.(xml.CharData); ok {
			if text.Write(data); text.Len() > maxToken {
				p.fail(errToken)
			}
		}
	}
	return text.String()
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// number returns an attribute that is a whole number, or 0.
func number(e xml.StartElement, name string) int {
	n, _ := strconv.ParseUint(attribute(e, name), 10, 31)
	return int(n)
}
