package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tunic/core/base/jsontree"
)

// withToolResults is a conversation in which the text comes from tools, and so is
// also checked for injected instructions.
func withToolResults(turns []string) workload {
	messages := []string{`{"role":"user","content":"Read the files."}`}
	for i, turn := range turns {
		messages = append(messages, fmt.Sprintf(
			`{"role":"assistant","content":[{"type":"tool_use","id":"toolu_%[1]d","name":"Read","input":{"file_path":"part%[1]d.go"}}]},`+
				`{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_%[1]d","content":%[2]s}]}`, i, jsontree.Quote(turn)))
	}
	return workload{path: "/v1/messages", body: `{"model":"bench","stream":true,"max_tokens":1024,"messages":[` + strings.Join(messages, ",") + "]}", unseen: true}
}

// features times text that was never seen, so that no cache hides a feature's cost.
func (b *bench) features() {
	table("features", "Request", "Sidecar, 32 KiB ms", "Sidecar, 1 MiB ms", "Gateway, 32 KiB ms", "Gateway, 1 MiB ms")
	usual := []*system{b.tunic(path{}), b.gateway(false)}
	strict := []*system{b.tunic(path{strict: true}), b.gateway(true)}
	measure := func(name string, systems []*system, load func(size int) workload) {
		cells := []string{name}
		for _, s := range systems {
			for _, size := range sizes[1:] {
				cells = append(cells, millis(drive(s, load(size), 1, b.window/3).p50))
			}
		}
		row(cells...)
	}
	for _, a := range apis {
		measure(a.name, usual, func(size int) workload { return b.workload(a, size, a.streams, true) })
	}
	measure("Messages, as tool results", usual, func(size int) workload { return withToolResults(b.text.conversation(size)) })
	measure("Chat Completions, strict", strict, func(size int) workload { return b.workload(chat, size, true, true) })

	table("scan", "Command", "32 KiB ms", "1 MiB ms", "10 MiB ms")
	for _, args := range [][]string{{"scan"}, {"scan", "--strict"}} {
		cells := []string{"`tunic " + strings.Join(args, " ") + "`"}
		for _, size := range []int{32 << 10, 1 << 20, 10 << 20} {
			cells = append(cells, wholeMillis(b.scan(args, size)))
		}
		row(cells...)
	}
}

// scan returns the median time of the whole command, on a file of about size bytes.
func (b *bench) scan(args []string, size int) time.Duration {
	file := filepath.Join(b.dir, "scanned.txt")
	check(os.WriteFile(file, []byte(strings.Join(b.text.conversation(size), "\n")), 0o600))
	var took []time.Duration
	for range b.rounds {
		cmd := exec.Command(filepath.Join(b.bin, "tunic"), append(args, file)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "TUNIC_HOME="+b.dir), b.log
		began := time.Now()
		check(cmd.Run())
		took = append(took, time.Since(began))
	}
	slices.Sort(took)
	return percentile(took, 50)
}
