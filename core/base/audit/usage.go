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

// anyLine is a line of any kind.
type anyLine struct {
	requestLine
	Statuses map[int]int `json:"statuses"`
	Broken   int         `json:"broken"`
	Lost     int         `json:"lost"`
}

// Report is the sum of some files.
type Report struct {
	Usage   []Usage   // in the order of the keys' names
	Skipped int       // lines that cannot be read, such as one cut short by a power failure
	Lost    int       // lines of the period that the server could not write
	Begins  time.Time // the time of the oldest line, in the period or not
}

// Sum adds up the lines from since on. Totals count if their minute ends after it.
func Sum(files []string, since time.Time) (Report, error) {
	sum := summary{
		from: since.UTC().Format(timeLayout), fromMinute: since.UTC().Truncate(time.Minute).Format(timeLayout),
		byKey: map[string]*Usage{},
	}
	for _, name := range files {
		if err := sum.read(name); err != nil {
			return Report{}, err
		}
	}
	report := Report{Usage: []Usage{}, Skipped: sum.skipped, Lost: sum.lost}
	for _, key := range slices.Sorted(maps.Keys(sum.byKey)) {
		report.Usage = append(report.Usage, *sum.byKey[key])
	}
	report.Begins, _ = time.Parse(timeLayout, sum.oldest) // zero if there is no line
	return report, nil
}

// Missing returns the files of the log at path that are gone from between others.
func Missing(path string) (missing []string) {
	files := Files(path)
	for age := 0; len(files) > 0; age++ {
		if name := aged(path, age); name == files[0] {
			files = files[1:]
		} else if age > 0 {
			missing = append(missing, name)
		}
	}
	return missing
}

// IsFull reports whether the log at path has all its older files, so that a
// rotation may have dropped one.
func IsFull(path string, keep int) bool {
	_, err := os.Stat(aged(path, keep))
	return err == nil
}

type summary struct {
	from, fromMinute string
	oldest           string
	byKey            map[string]*Usage
	skipped, lost    int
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
		default:
			s.add(&line)
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (s *summary) add(line *anyLine) {
	if s.oldest == "" || line.Time < s.oldest {
		s.oldest = line.Time
	}
	if line.Time < s.fromMinute || line.Time < s.from && line.Statuses == nil {
		return
	}
	if s.lost += line.Lost; line.Lost > 0 {
		return
	}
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
	u.Failed += line.Broken
	u.PromptTokens += line.PromptTokens
	u.CompletionTokens += line.CompletionTokens
	for _, n := range line.Input {
		u.Input += n
	}
	for _, n := range line.Output {
		u.Output += n
	}
}
