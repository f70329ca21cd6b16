package wire_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/server/exit"
)

// sight is one write of the exit, as the relay sees it.
type sight struct {
	after time.Duration // the previous one
	size  int
}

type watchingWriter struct {
	http.ResponseWriter
	last   time.Time
	sights []sight
}

func (w *watchingWriter) Write(p []byte) (int, error) {
	w.sights, w.last = append(w.sights, sight{time.Since(w.last), len(p)}), time.Now()
	return w.ResponseWriter.Write(p)
}

func (w *watchingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// layout is how one API frames an answer. Each function takes the count of
// events so far, and a token or all the text.
type layout struct {
	opening string
	token   func(n int, text, padding string) string
	closing func(n int, text string) string
}

const (
	chatStart = `data: {"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk","created":1767225600,"model":"mock-text",`
	textPlace = `"item_id":"msg_0123456789abcdef0123456789abcdef0123456789abcdef","output_index":0,"content_index":0`
	geminiEnd = `"modelVersion": "gemini-mock","responseId": "0123456789abcdefghijkl"}` + "\r\n\r\n"
)

var echoedTools = strings.Repeat(`{"type":"function","name":"read","description":"Reads a file."},`, 300)

func named(name, members string) string {
	return "event: " + name + "\ndata: {\"type\":\"" + name + "\"," + members + "}\n\n"
}

var layouts = map[string]layout{
	"Chat Completions": {
		chatStart + `"choices":[{"index":0,"delta":{"role":"assistant","content":""},"finish_reason":null}]}` + "\n\n",
		func(_ int, text, padding string) string {
			return chatStart + `"choices":[{"index":0,"delta":{"content":"` + text + `"},"logprobs":null,"finish_reason":null}],"obfuscation":"` + padding + "\"}\n\n"
		},
		func(int, string) string {
			return chatStart + `"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]\n\n"
		},
	},
	"Completions": {
		"",
		func(_ int, text, _ string) string {
			return `data: {"id":"cmpl-0123456789abcdef","object":"text_completion","created":1767225600,"choices":[{"text":"` + text +
				`","index":0,"logprobs":null,"finish_reason":null}],"model":"mock-text"}` + "\n\n"
		},
		func(int, string) string { return "data: [DONE]\n\n" },
	},
	"Responses": {
		named("response.created", `"sequence_number":0,"response":{"tools":[`+echoedTools+`{}]}`) +
			named("response.in_progress", `"sequence_number":1,"response":{"tools":[`+echoedTools+`{}]}`) +
			named("response.content_part.added", `"sequence_number":2,`+textPlace+`,"part":{"type":"output_text","text":""}`),
		func(n int, text, padding string) string {
			return named("response.output_text.delta", fmt.Sprintf(`"sequence_number":%d,%s,"delta":"%s","logprobs":[],"obfuscation":"%s"`, n, textPlace, text, padding))
		},
		func(n int, text string) string {
			return named("response.output_text.done", fmt.Sprintf(`"sequence_number":%d,%s,"text":"%s"`, n, textPlace, text)) +
				named("response.completed", fmt.Sprintf(`"sequence_number":%d,"response":{"output":"%s","tools":[%s{}]}`, n+1, text, echoedTools))
		},
	},
	"Messages": {
		named("message_start", `"message":{"id":"msg_0123456789abcdefghijklmn","role":"assistant","content":[],"usage":{"input_tokens":9}}`) +
			named("content_block_start", `"index":0,"content_block":{"type":"text","text":""}`),
		func(_ int, text, padding string) string {
			return named("content_block_delta", `"index":0,"delta":{"type":"text_delta","text":"`+text+`"}`+strings.Repeat(" ", len(padding)))
		},
		func(n int, _ string) string {
			return named("content_block_stop", `"index":0`) + named("message_delta", fmt.Sprintf(`"usage":{"output_tokens":%d}`, n))
		},
	},
	"Gemini": {
		"",
		func(n int, text, _ string) string {
			return fmt.Sprintf(`data: {"candidates": [{"content": {"parts": [{"text": "%s"}],"role": "model"},"index": 0}],`+
				`"usageMetadata": {"promptTokenCount": 9,"candidatesTokenCount": %d,"totalTokenCount": %d},%s`, text, n, 9+n, geminiEnd)
		},
		func(int, string) string {
			return `data: {"candidates": [{"finishReason": "STOP","index": 0}],` + geminiEnd
		},
	},
}

// speak streams a synthetic answer of two seconds, at about 100 tokens a second.
// Kind 0 has short tokens at an even pace; kind 1 has longer ones, in clumps with pauses.
func (l layout) speak(r *http.Request, w io.Writer) error {
	var kind, seed uint64
	if _, err := fmt.Fscan(r.Body, &kind, &seed); err != nil {
		return err
	}
	random, end := rand.New(rand.NewPCG(kind, seed)), time.Now().Add(2025*time.Millisecond)
	_, _ = io.WriteString(w, l.opening)
	for n, text := 3, ""; ; n++ {
		pause, letters := 7.5+5*random.Float64(), 1+random.IntN(6)
		if kind == 1 {
			pause, letters = 2+2*random.Float64(), 2+random.IntN(9)
			if random.IntN(4) == 0 {
				pause = 20 + 30*random.Float64()
			}
		}
		if time.Sleep(min(time.Duration(pause*float64(time.Millisecond)), time.Until(end))); !time.Now().Before(end) {
			_, err := io.WriteString(w, l.closing(n, text))
			return err
		}
		token := letterRun(random, letters)
		text += token
		_, _ = io.WriteString(w, l.token(n, token, letterRun(random, random.IntN(16))))
	}
}

func letterRun(random *rand.Rand, length int) string {
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = 'a' + byte(random.IntN(26))
	}
	return string(letters)
}

// watchAnswers returns what the relay sees of count answers, whose kinds
// alternate. Each pair starts at one moment between two ticks.
func watchAnswers(t *testing.T, l layout, cells shape.Cells, count int) (seen [][]sight) {
	synctest.Test(t, func(t *testing.T) {
		watched := make(chan []sight, 1)
		p := (&sealedPath{
			network: overPipes, exitConfig: exit.Config{Cells: cells, Suite: ohttp.X25519}, provider: streaming(l.speak),
			atExit: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
				watcher := &watchingWriter{ResponseWriter: w, last: time.Now()}
				hop.ServeHTTP(watcher, r)
				watched <- watcher.sights
			}),
		}).start(t)
		for i := range count {
			phase := time.Duration(i/2*7%24)*time.Millisecond + time.Microsecond
			time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second + phase)))
			answer, err := p.ask(fmt.Sprint(i%2, i))
			if err != nil || strings.Count(answer, "data:") < 80 {
				t.Fatalf("got %d bytes, %v", len(answer), err)
			}
			seen = append(seen, <-watched)
		}
	})
	return seen
}

func TestAnswersOfEqualDurationLookAlike(t *testing.T) {
	for api, l := range layouts {
		seen := watchAnswers(t, l, shape.Cells{}, 2)
		if !slices.Equal(seen[0], seen[1]) || len(seen[0]) < 1+40+1 {
			t.Errorf("%s: the relay saw\n%v\n%v", api, seen[0], seen[1])
		}
		// After the opening, every tick is one sealed cell: 44 kbit/s.
		if steady := slices.Compact(seen[0][4:41]); !slices.Equal(steady, []sight{{shape.DefaultInterval, 274}}) {
			t.Errorf("%s: 100 tokens a second went as %v", api, steady)
		}
	}
}

// featuresOf is the count, and the mean and spread of sizes and of gaps.
func featuresOf(sights []sight) (f [5]float64) {
	f[0] = float64(len(sights))
	for _, s := range sights {
		size, gap := float64(s.size), s.after.Seconds()
		f[1], f[2], f[3], f[4] = f[1]+size/f[0], f[2]+size*size/f[0], f[3]+gap/f[0], f[4]+gap*gap/f[0]
	}
	f[2], f[4] = math.Sqrt(max(f[2]-f[1]*f[1], 0)), math.Sqrt(max(f[4]-f[3]*f[3], 0))
	return f
}

// accuracyOf trains Gaussian naive Bayes on the first half and scores the second.
func accuracyOf(seen [][]sight) float64 {
	train, test := seen[:len(seen)/2], seen[len(seen)/2:]
	var mean, square [2][5]float64
	for i, sights := range train {
		for j, x := range featuresOf(sights) {
			mean[i%2][j] += x / float64(len(train)/2)
			square[i%2][j] += x * x / float64(len(train)/2)
		}
	}
	right := 0
	for i, sights := range test {
		var cost [2]float64
		for kind := range cost {
			for j, x := range featuresOf(sights) {
				m := mean[kind][j]
				variance := max(square[kind][j]-m*m, 1e-9)
				cost[kind] += (x-m)*(x-m)/variance + math.Log(variance)
			}
		}
		if cost[1] < cost[0] == (i%2 == 1) {
			right++
		}
	}
	return float64(right) / float64(len(test))
}

func TestShapingDefeatsAClassifier(t *testing.T) {
	const answers = 120
	for api, l := range layouts {
		off, on := accuracyOf(watchAnswers(t, l, shape.Cells{Off: true}, answers/3)), accuracyOf(watchAnswers(t, l, shape.Cells{}, answers))
		t.Logf("%s: %.0f%% with shaping off, %.0f%% of %d unseen answers with it on", api, 100*off, 100*on, answers/2)
		if off < 0.95 || math.Abs(on-0.5) > 0.1 {
			t.Fail()
		}
	}
}
