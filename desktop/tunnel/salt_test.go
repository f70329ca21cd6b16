package tunnel

import (
	"strings"
	"testing"

	"tunic/core/dialect/openai"
	"tunic/test/dialecttest"
)

func TestASaltStaysWithItsConversationAndLinksNoOther(t *testing.T) {
	for _, examples := range []string{"", "cat chat ", "cat chat dog chien "} {
		var s salts
		of := func(turns string) string {
			var messages []string
			for i, text := range strings.Fields(examples + turns) {
				messages = append(messages, `{"role":"`+[]string{"user", "assistant"}[i%2]+`","content":"`+text+`"}`)
			}
			value, _ := s.of(dialecttest.Read(t, openai.Chat, `{"messages":[`+strings.Join(messages, ",")+`]}`))
			return value
		}
		first := of("hi")
		if of("hi a more") != first || of("hi a more b again") != first || of("hi c more") == first {
			t.Errorf("after %q, a later turn lost the salt, or a resumed conversation got it", examples)
		}
		if second := of("hi"); second == first || of("hi a more") != first || of("hi d more") != second || of("bye") == second {
			t.Errorf("after %q, two conversations that open alike share a salt", examples)
		}
	}
}
