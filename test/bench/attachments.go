package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tunic/test/attachments"
)

// withFiles is a conversation with a file in each turn. kind is image or document.
func withFiles(kind, mediaType string, files ...[]byte) workload {
	var turns []string
	for _, file := range files {
		turns = append(turns, fmt.Sprintf(`{"role":"user","content":[{"type":%q,"source":{"type":"base64","media_type":%q,"data":%q}}]}`,
			kind, mediaType, base64.StdEncoding.EncodeToString(file)))
	}
	return workload{path: "/v1/messages", body: `{"model":"bench","max_tokens":1024,"messages":[` + strings.Join(turns, ",") +
		`,{"role":"user","content":"` + stamp + `"}]}`}
}

// once returns the time of one request.
func once(s *system, w workload) time.Duration {
	c := must(dial(s, w))
	defer c.Close()
	began := time.Now()
	check(c.exchange(&bytes.Buffer{}))
	return time.Since(began)
}

func (b *bench) attachments() {
	// With an empty cache, the first PDF pays for compiling PDFium.
	check(os.Setenv("XDG_CACHE_HOME", must(os.MkdirTemp(b.dir, ""))))
	table("attachments", "File", "Size", "First, ms", "Repeated, ms", "Peak MB")
	report := func(edition int) workload {
		return withFiles("document", "application/pdf", attachments.Report(100, edition))
	}
	screenshots := func(name string, count int) func(int) workload {
		return func(edition int) workload {
			files := make([][]byte, count)
			for i := range files { // bytes after a PNG's end make it another file
				files[i] = fmt.Appendf(attachments.Bytes(name), "%d of %d, %d", i, count, edition)
			}
			return withFiles("image", "image/png", files...)
		}
	}
	var s *system
	for _, start := range []string{"the first ever", "the first after a restart"} {
		b.stopSystems()
		s = b.tunic(path{})
		row("100-page PDF, "+start, sizeName(len(report(0).body)), millis(once(s, report(0))), "", megabytes(s.processes[0].peak()))
	}
	for _, file := range []struct {
		name    string
		edition func(int) workload
	}{
		{"100-page PDF", report},
		{"Terminal screenshot", screenshots("terminal-dark.png", 1)},
		{"The same at HiDPI", screenshots("terminal-hidpi.png", 1)},
		{"A history with ten of those", screenshots("terminal-hidpi.png", 10)},
	} {
		var first []time.Duration
		for round := range b.rounds {
			first = append(first, once(s, file.edition(round+1)))
		}
		slices.Sort(first)
		w := file.edition(1)
		row(file.name, sizeName(len(w.body)), millis(first[len(first)/2]), millis(drive(s, w, 1, b.window).p50), megabytes(s.processes[0].peak()))
	}
}
