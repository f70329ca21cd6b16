package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tunic/core/base/jsontree"
)

// corpus is real code and real prose: Go's own source and its comments.
type corpus struct{ code, prose string }

func loadCorpus() corpus {
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	var code, prose strings.Builder
	for _, folder := range []string{"net/http", "go/types", "database/sql", "os", "text/template", "encoding/json", "testing"} {
		for _, path := range must(filepath.Glob(filepath.Join(root, "src", folder, "*.go"))) {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			source := must(os.ReadFile(path))
			code.Write(source)
			for _, comment := range must(parser.ParseFile(token.NewFileSet(), path, source, parser.ParseComments)).Comments {
				if text := comment.Text(); len(text) > 200 {
					prose.WriteString(strings.ReplaceAll(text, "\n", " ") + "\n\n")
				}
			}
		}
	}
	return corpus{code.String(), prose.String()}
}

// stamp marks where a turn is made unlike any that was sent before.
const stamp = "ref-aaaaaaaaaaaa"

// conversation returns turns that take about size bytes as JSON: a question,
// an answer and a file, over and over, with an address in some of the questions.
func (c corpus) conversation(size int) (turns []string) {
	random := rand.New(rand.NewPCG(uint64(size), 1))
	const framing = 100 // of a body, and of the turn that fills it
	for left := size - framing; left > framing/2; {
		source, length, extra := c.prose, 200+random.IntN(1200), ""
		switch len(turns) % 12 {
		case 0:
			extra = fmt.Sprintf(" Reply to user%d@corp.example.net.", len(turns)%240)
		case 2, 5, 8, 11:
			source, length = c.code, 1000+random.IntN(12000)
		}
		length = max(min(length, left*9/10-len(stamp)-len(extra)), 0)
		at := random.IntN(len(source) - length)
		turn := stamp + " " + strings.ToValidUTF8(source[at:at+length], "") + extra
		turns = append(turns, turn)
		left -= len(jsontree.Quote(turn)) + len(`{"role":"assistant","content":},`)
	}
	return turns
}

// api is how one route takes a conversation.
type api struct {
	name, path, field string
	roles, streams    bool
}

var (
	chat   = api{"Chat Completions", "/v1/chat/completions", "messages", true, true}
	gemini = api{"Gemini", "/v1beta/models/bench:streamGenerateContent?alt=sse", "contents", true, true}
	apis   = []api{
		chat,
		{"Responses", "/v1/responses", "input", true, true},
		{"Messages", "/v1/messages", "messages", true, true},
		gemini,
		{"Embeddings", "/v1/embeddings", "input", false, false},
	}
)

func (a api) body(model string, stream bool, turns []string) string {
	items := make([]string, len(turns))
	for i, turn := range turns {
		if items[i] = jsontree.Quote(turn); a == gemini {
			items[i] = `{"role":"` + [...]string{"user", "model", "user"}[i%3] + `","parts":[{"text":` + items[i] + "}]}"
		} else if a.roles {
			items[i] = `{"role":"` + [...]string{"user", "assistant", "user"}[i%3] + `","content":` + items[i] + "}"
		}
	}
	if a == gemini {
		return `{"contents":[` + strings.Join(items, ",") + "]}"
	}
	limit := ""
	if a.path == "/v1/messages" {
		limit = `"max_tokens":1024,`
	}
	return fmt.Sprintf(`{"model":%q,"stream":%t,%s%q:[%s]}`, model, stream, limit, a.field, strings.Join(items, ","))
}

// workload is a body and how much of it changes from one request to the next.
type workload struct {
	path, body string
	unseen     bool // every turn is new, and not only the last
	// opening, if set, is the conversation's first request. A history that nobody
	// saw begin may be a few-shot prompt, and is not spliced.
	opening string
}

func (b *bench) workload(a api, size int, stream, unseen bool) workload {
	turns := b.text.conversation(size)
	w := workload{path: a.path, body: a.body("bench", stream, turns), unseen: unseen}
	if !unseen && len(turns) > 1 {
		w.opening = a.body("bench", stream, turns[:1])
	}
	return w
}
