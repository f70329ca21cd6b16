package ascii

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSearchesAgreeWithAPlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		data := []byte(strings.Repeat("m", random.IntN(48)+1))
		for range random.IntN(4) {
			data[random.IntN(len(data))] = byte(random.IntN(256))
		}
		text := string(data)
		first := func(wanted func(rest string) bool) (i int) {
			for i < len(text) && !wanted(text[i:]) {
				i++
			}
			return i
		}
		of := func(c Class) int { return first(func(rest string) bool { return Only(rest[:1], c) }) }
		lineBreak := first(func(rest string) bool { return OneOf(rest[0], "\r\n\\") })
		run := first(func(rest string) bool { return Only(rest[:min(len(rest), LongRun)], Base64Std|URLSafe) })
		if NextDigit(text, 0) != of(Digit) || NextCapital(text, 0) != of(Upper|Digit|High) || NextBreak(text, 0) != lineBreak || SkipShortRuns(text, 0) > run {
			t.Fatalf("%q is searched wrongly", text)
		}
	}
}
