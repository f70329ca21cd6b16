package main

import (
	"embed"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"tunic/core/base/jsontree"
)

// recordings are the requests of real agents, as TestRecord in test/e2e/clients
// outlines them.
//
//go:embed testdata/*.txt.zst
var recordings embed.FS

var outlinedText = regexp.MustCompile(`"@(\d+):(\d+)"`)

// recording returns an agent's requests, with text from the corpus in the place
// of each text that it sent.
func (c corpus) recording(agent string) (requests []workload) {
	outline := must(io.ReadAll(must(zstd.NewReader(must(recordings.Open("testdata/" + agent + ".txt.zst"))))))
	texts := map[string]string{}
	for line := range strings.Lines(string(outline)) {
		path, body, _ := strings.Cut(strings.TrimSpace(line), " ")
		body = outlinedText.ReplaceAllStringFunc(body, func(mark string) string {
			if texts[mark] == "" {
				parts := outlinedText.FindStringSubmatch(mark)
				texts[mark] = c.jsonText(must(strconv.Atoi(parts[1])), must(strconv.Atoi(parts[2])))
			}
			return texts[mark]
		})
		requests = append(requests, workload{path: path, body: body})
	}
	return requests
}

// jsonText returns a JSON string with about length bytes inside, which seed decides.
func (c corpus) jsonText(seed, length int) string {
	source := c.prose
	if length > 4<<10 {
		source = c.code
	}
	text := source[seed*104729%(len(source)-length):][:length]
	escapes := len(jsontree.Quote(strings.ToValidUTF8(text, ""))) - 2 - length
	return jsontree.Quote(strings.ToValidUTF8(text[:max(length-max(escapes, 0), 0)], ""))
}
