package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
)

const width = 300

type vector [width]float32

func (v *vector) dot(w *vector) float32 {
	var a, b, c, d float32
	for i := 0; i < width; i += 4 {
		a += v[i] * w[i]
		b += v[i+1] * w[i+1]
		c += v[i+2] * w[i+2]
		d += v[i+3] * w[i+3]
	}
	return a + b + c + d
}

func (v *vector) add(w *vector, factor float32) {
	for i := range v {
		v[i] += factor * w[i]
	}
}

func (v *vector) normalise() {
	length := float32(math.Sqrt(float64(v.dot(v)))) + 1e-9
	for i := range v {
		v[i] /= length
	}
}

// spelling is a word as it is written, with its row among the vectors.
type spelling struct {
	text string
	row  int
}

// readSpacy returns the spellings of a spaCy model, most frequent first, and its vectors at unit length.
func readSpacy(dir, model string) ([]spelling, []vector, error) {
	files := map[string][]byte{"strings.json": nil, "key2row": nil, "vectors": nil}
	for name := range files {
		var err error
		if files[name], err = os.ReadFile(filepath.Join(dir, model, model+"-"+spacyVersion, "vocab", name)); err != nil {
			return nil, nil, err
		}
	}
	var texts []string
	if err := json.Unmarshal(files["strings.json"], &texts); err != nil {
		return nil, nil, fmt.Errorf("strings.json: %w", err)
	}
	byHash := make(map[uint64]string, len(texts))
	for _, text := range texts {
		byHash[murmur64([]byte(text))] = text
	}
	pairs, err := readIntegerMap(files["key2row"])
	if err != nil {
		return nil, nil, fmt.Errorf("key2row: %w", err)
	}
	var spellings []spelling
	for i := 0; i+1 < len(pairs); i += 2 {
		spellings = append(spellings, spelling{byHash[pairs[i]], int(pairs[i+1])})
	}
	const numpyHeader = 128
	data := files["vectors"][numpyHeader:]
	vectors := make([]vector, len(data)/(4*width))
	for row := range vectors {
		for i := range width {
			vectors[row][i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*(row*width+i):]))
		}
		vectors[row].normalise()
	}
	return spellings, vectors, nil
}

// readIntegerMap returns the keys and values, in turn, of a MessagePack map of unsigned integers.
func readIntegerMap(data []byte) (numbers []uint64, err error) {
	const map32, uint8Tag, uint64Tag = 0xdf, 0xcc, 0xcf
	if len(data) < 5 || data[0] != map32 {
		return nil, errors.New("not a large map")
	}
	for data = data[5:]; len(data) > 0; {
		tag := data[0]
		if data = data[1:]; tag < 0x80 {
			numbers = append(numbers, uint64(tag))
			continue
		}
		if tag < uint8Tag || tag > uint64Tag || len(data) < 1<<(tag-uint8Tag) {
			return nil, errors.New("not an unsigned integer")
		}
		size := 1 << (tag - uint8Tag)
		var padded [8]byte
		copy(padded[8-size:], data)
		numbers, data = append(numbers, binary.BigEndian.Uint64(padded[:])), data[size:]
	}
	return numbers, nil
}

// murmur64 is MurmurHash64A with the seed 1, by which spaCy refers to a string.
func murmur64(data []byte) uint64 {
	const m = 0xc6a4a7935bd1e995
	h := 1 ^ uint64(len(data))*m
	for ; len(data) >= 8; data = data[8:] {
		k := binary.LittleEndian.Uint64(data) * m
		h = (h ^ (k^k>>47)*m) * m
	}
	if len(data) > 0 {
		var padded [8]byte
		copy(padded[:], data)
		h = (h ^ binary.LittleEndian.Uint64(padded[:])) * m
	}
	h = (h ^ h>>47) * m
	return h ^ h>>47
}
