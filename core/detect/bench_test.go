package detect

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkProse(b *testing.B) {
	for name, o := range map[string]Options{"default": {}, "identity": {Identity: testIdentity}, "no names": {Off: []Category{Person, Address}}} {
		for language, prose := range map[string]string{"English": englishProse, "Chinese": chineseProse} {
			b.Run(name+"/"+language, func(b *testing.B) {
				d, text := mustNew(b, o), strings.Repeat(prose, 100)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					d.Find("", text)
				}
			})
		}
	}
}

func BenchmarkShortString(b *testing.B) {
	d := mustNew(b, Options{Identity: testIdentity})
	b.ReportAllocs()
	for b.Loop() {
		d.Find("type", "object")
	}
}

// BenchmarkRepetitive shows that time is linear: the rate is to be the same at both sizes.
func BenchmarkRepetitive(b *testing.B) {
	options := everything
	options.Patterns = nil
	d := mustNew(b, options)
	for _, unit := range append([]string{"cookie=é", "password=“", "stringData:{", "{  stringData:", "\n  stringData:"}, repetitive...) {
		for _, size := range []int{100_000, 1_000_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("whole/%.12q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					d.Find("", text)
				}
			})
			b.Run(fmt.Sprintf("bytewise/%.12q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					stream := d.Stream("")
					for i := range len(text) {
						stream.Write(text[i : i+1])
					}
				}
			})
		}
	}
}
