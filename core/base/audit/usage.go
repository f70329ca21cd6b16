package audit

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"
)

// Usage is what one key has done.
type Usage struct {
	Key              string `json:"key"`
	Requests         int    `json:"requests"`
	Limited          int    `json:"limited"` // answered with 429
	Blocked          int    `json:"blocked"` // by the policy
	Failed           int    `json:"failed"`  // in any other way
	PromptTokens     int    `json:"prompt_tokens_est"`
	CompletionTokens int    `json:"completion_tokens_est"`
	Input            int    `json:"pii_input"`
	Output           int    `json:"pii_output"`
}

// Files lists the files of the log at path that exist, newest first. An
// operator may have deleted any of them to free the disk.
func Files(path string) (files []string) {
	for age := 0; age <= MaxKeep; age++ {
		if _, err := os.Stat(aged(path, age)); !os.IsNotExist(err) {
			if files = append(files, aged(path, age)); err != nil {
				return files // Sum reports it
			}
		}
	}
	return files
}

// anyLine is a line of a gateway, a relay or an exit.
type anyLine struct {
	gatewayLine
	Statuses map[int]int `json:"statuses"`
}

// Sum adds up the lines from since on, in the order of the keys' names. It counts
// the lines that it cannot read, such as one cut short by a power failure.
func Sum(files []string, since time.Time) (usage []Usage, skipped int, err error) {
	sum := summary{from: since.UTC().Format(timeLayout), byKey: map[string]*Usage{}}
	for _, name := range files {
		if err := sum.read(name); err != nil {
			return nil, 0, err
		}
	}
	usage = []Usage{}
	for _, key := range slices.Sorted(maps.Keys(sum.byKey)) {
		usage = append(usage, *sum.byKey[key])
	}
	return usage, sum.skipped, nil
}

type summary struct {
	from    string
	byKey   map[string]*Usage
	skipped int
}

func (s *summary) read(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxPending)
	for number := 1; lines.Scan(); number++ {
		var line anyLine
		switch text := strings.Trim(lines.Text(), "\ufeff \t"); {
		case text == "":
		case json.Unmarshal([]byte(text), &line) != nil || line.Version == 0:
			s.skipped++
		case line.Version != Version:
			return fmt.Errorf("%s:%d: the line has version %d; this tunicd reads %d", name, number, line.Version, Version)
		case line.Time >= s.from:
			s.add(&line)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (s *summary) add(line *anyLine) {
	u := s.byKey[line.Key]
	if u == nil {
		u = &Usage{Key: line.Key}
		s.byKey[line.Key] = u
	}
	if line.Statuses == nil {
		line.Statuses = map[int]int{line.Status: 1}
	}
	for status, n := range line.Statuses {
		u.Requests += n
		switch {
		case line.Blocked:
			u.Blocked += n
		case status == http.StatusTooManyRequests:
			u.Limited += n
		case status >= http.StatusBadRequest || line.Reason != "":
			u.Failed += n
		}
	}
	u.PromptTokens += line.PromptTokens
	u.CompletionTokens += line.CompletionTokens
	for _, n := range line.Input {
		u.Input += n
	}
	for _, n := range line.Output {
		u.Output += n
	}
}
