package guard

import (
	"fmt"
	"strings"
	"testing"

	"tunic/core/privacy"
)

const prose = "The parser stops at the first bad byte, and says where it was. Ask for the \"full\" report if that is not enough.\n"

func BenchmarkStreamedAnswer(b *testing.B) {
	var events []string
	for _, word := range strings.Fields(strings.Repeat(prose+"Write to [EMAIL_1]. ", 40)) {
		events = append(events, `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1700000000,"model":"m",`+
			fmt.Sprintf(`"choices":[{"index":0,"delta":{"content":%q},"logprobs":null,"finish_reason":null}]}`, " "+word))
	}
	for name, policy := range map[string]privacy.Policy{"sidecar": privacy.SidecarPolicy(), "gateway": privacy.GatewayPolicy()} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, policy)
			r.answer = stream(append(events, finished, "[DONE]")...)
			for b.Loop() {
				r.post(chat, chatOf("ada@corp.io"))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(events)), "ns/event")
		})
	}
}

func BenchmarkRepeatedHistory(b *testing.B) {
	turns := make([]string, 300)
	for i := range turns {
		turns[i] = fmt.Sprintf("%sReply to user%d@corp.io.", strings.Repeat(prose, 30), i%20)
	}
	r, body := newRig(b, privacy.SidecarPolicy()), chatOf(turns...)
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		r.post(chat, body)
	}
}

// BenchmarkAgentTurn adds a turn to a conversation of 1 MiB whose answers are on record.
func BenchmarkAgentTurn(b *testing.B) {
	r := newRig(b, privacy.SidecarPolicy())
	history := `{"model":"m","messages":[{"role":"user","content":"Begin."}`
	turn := func(i int) string {
		text := fmt.Sprintf("Step %d is done, and I wrote to ", i)
		r.answer = `{"choices":[{"message":{"content":"` + text + `[EMAIL_1]."}}]}`
		return fmt.Sprintf(`,{"role":"assistant","content":"%suser0@corp.io."},{"role":"user","content":%q}`, text, fmt.Sprintf("%s Part %d, from user%d@corp.io.", strings.Repeat(prose, 60), i, i%20))
	}
	for i := range 150 {
		next := turn(i)
		r.post(chat, history+"]}")
		history += next
	}
	b.SetBytes(int64(len(history)))
	for i := 150; b.Loop(); i++ {
		r.post(chat, history+turn(i)+"]}")
	}
}
