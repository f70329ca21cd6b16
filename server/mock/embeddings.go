package mock

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
)

// Vector is the embedding of text. It differs for different texts, so a test
// can tell from it what the provider read.
func Vector(text string) []float32 {
	sum := sha256.Sum256([]byte(text))
	vector := make([]float32, 8)
	for i := range vector {
		vector[i] = float32(int8(sum[i])) / 128
	}
	return vector
}

func (x *responder) embeddings() {
	var data []string
	for i, input := range x.inputs {
		// Neither encoding can fail on finite floats.
		vector, _ := json.Marshal(Vector(input))
		if x.base64 {
			raw, _ := binary.Append(nil, binary.LittleEndian, Vector(input))
			vector = []byte(jsonf("%s", base64.StdEncoding.EncodeToString(raw)))
		}
		data = append(data, fmt.Sprintf(`{"object":"embedding","index":%d,"embedding":%s}`, i, vector))
	}
	used, _ := x.usage()
	x.send(`{"object":"list","data":` + array(data) + jsonf(`,"model":%s`, x.Model) +
		fmt.Sprintf(`,"usage":{"prompt_tokens":%d,"total_tokens":%d}}`, used, used))
}
