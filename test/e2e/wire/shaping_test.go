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

// speak streams a synthetic chat answer that lasts two seconds. Kind 0 has
// short tokens at an even pace; kind 1 has longer ones, in clumps with pauses.
func speak(r *http.Request, w io.Writer) error {
	var kind, seed uint64
	if _, err := fmt.Fscan(r.Body, &kind, &seed); err != nil {
		return err
	}
	random, end := rand.New(rand.NewPCG(kind, seed)), time.Now().Add(2025*time.Millisecond)
	for {
		pause, letters := 15+10*random.Float64(), 1+random.IntN(6)
		if kind == 1 {
			pause, letters = 4+4*random.Float64(), 2+random.IntN(9)
			if random.IntN(4) == 0 {
				pause = 40 + 60*random.Float64()
			}
		}
		if time.Sleep(min(time.Duration(pause*float64(time.Millisecond)), time.Until(end))); !time.Now().Before(end) {
			return nil
		}
		fmt.Fprintf(w, `data: {"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":"chat.completion.chunk","created":1767225600,"model":"mock-text",`+
			`"choices":[{"index":0,"delta":{"content":"%s"},"logprobs":null,"finish_reason":null}]}`+"\n\n", strings.Repeat("a", letters))
	}
}

// watchAnswers returns what the relay sees of count answers, whose kinds alternate.
func watchAnswers(t *testing.T, cells shape.Cells, count int) (seen [][]sight) {
	synctest.Test(t, func(t *testing.T) {
		watched := make(chan []sight, 1)
		p := (&sealedPath{
			network: overPipes, exitConfig: exit.Config{Cells: cells}, provider: streaming(speak),
			atExit: onPost(func(w http.ResponseWriter, r *http.Request, hop http.Handler) {
				watcher := &watchingWriter{ResponseWriter: w, last: time.Now()}
				hop.ServeHTTP(watcher, r)
				watched <- watcher.sights
			}),
		}).start(t)
		for i := range count {
			answer, err := p.ask(fmt.Sprint(i%2, i))
			if err != nil || strings.Count(answer, "data:") < 40 {
				t.Fatalf("got %d bytes, %v", len(answer), err)
			}
			seen = append(seen, <-watched)
		}
	})
	return seen
}

func TestAnswersOfEqualDurationLookAlike(t *testing.T) {
	seen := watchAnswers(t, shape.Cells{}, 2)
	if !slices.Equal(seen[0], seen[1]) || len(seen[0]) != 1+40+1 {
		t.Fatalf("the relay saw\n%v\n%v", seen[0], seen[1])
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
	const answers = 200
	off, on := accuracyOf(watchAnswers(t, shape.Cells{Off: true}, answers)), accuracyOf(watchAnswers(t, shape.Cells{}, answers))
	t.Logf("accuracy on %d unseen answers: %.0f%% with shaping off, %.0f%% with it on", answers/2, 100*off, 100*on)
	if off < 0.95 || math.Abs(on-0.5) > 0.1 {
		t.Fail()
	}
}
