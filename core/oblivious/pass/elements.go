package pass

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/cloudflare/circl/group"
)

const (
	elementSize = 32
	proofSize   = 64
)

var errElements = errors.New("the batch is not a list of valid group elements")

// appendLength writes RFC 9000's variable-length integer, in its shortest form.
// A batch needs at most two bytes.
func appendLength(b []byte, n int) []byte {
	if n < 1<<6 {
		return append(b, byte(n))
	}
	return binary.BigEndian.AppendUint16(b, 0x4000|uint16(n))
}

func appendElements(b []byte, elements []group.Element) []byte {
	b = appendLength(b, len(elements)*elementSize)
	for _, element := range elements {
		encoded, _ := element.MarshalBinary() // cannot fail in this group
		b = append(b, encoded...)
	}
	return b
}

// parseElements reads exactly count elements, and their length.
func parseElements(b []byte, count int) ([]group.Element, error) {
	b, ok := bytes.CutPrefix(b, appendLength(nil, count*elementSize))
	if !ok || len(b) != count*elementSize {
		return nil, errElements
	}
	elements := make([]group.Element, count)
	for i := range elements {
		elements[i] = suite.Group().NewElement()
		// RFC 9497 rules the identity out, but circl's server would evaluate it.
		if elements[i].UnmarshalBinary(b[i*elementSize:][:elementSize]) != nil || elements[i].IsIdentity() {
			return nil, errElements
		}
	}
	return elements, nil
}

// requestHead starts a batch's request: the type, and the last byte of the key's id.
func requestHead(key KeyID) []byte {
	return append(binary.BigEndian.AppendUint16(nil, Type), key[len(key)-1])
}
