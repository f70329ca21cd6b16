package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"tunic/core/markup"
	"tunic/desktop/trace"
)

// Without --full, a trace shows this much.
const (
	briefPassages = 4
	briefBytes    = 400
)

// row prints a named value, if there is one. Later lines are indented, so that
// no prompt can pass for another row.
func row(w io.Writer, name, value string) {
	if value = strings.TrimSpace(trace.Printable(value)); value != "" {
		fmt.Fprintf(w, "  %-12s %s\n", name, strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", 15)))
	}
}

func printTrace(out io.Writer, v trace.View, text trace.Text) {
	w := new(bytes.Buffer)
	defer func() { _, _ = w.WriteTo(out) }()
	head := []string{
		fmt.Sprintf("#%d", v.ID), v.Started.Local().Format(time.TimeOnly), string(v.Mode), v.Tool,
		cmp.Or(v.API, v.Method+" "+v.Path), v.Model, v.Outcome(), round(v.Duration),
	}
	if text == trace.NoText {
		head = append(head, trace.Describe(v.Hidden), strings.Join(trace.DescribeChecks(v.Checks), ", "))
	}
	fmt.Fprintln(w, trace.Line(strings.Join(slices.DeleteFunc(head, func(s string) bool { return s == "" }), "  ")))
	if text == trace.NoText {
		return
	}
	defer w.WriteByte('\n')
	if v.Fault != nil {
		row(w, "error", v.Fault.Error())
	}
	if v.Repeats > 0 {
		row(w, "repeats", fmt.Sprint(v.Repeats))
	}
	if v.TextDropped {
		row(w, "text", "no longer kept")
	}
	row(w, "injection", strings.Join(v.Signals, "\n"))
	if !v.Forwarded {
		printPassages(w, v.Passages, v.Earlier, text, "you wrote", "")
		row(w, "blocked", trace.Describe(v.Blocked))
		row(w, "sent", "nothing")
		return
	}
	printPassages(w, v.Passages, v.Earlier, text, "you wrote", "was sent")
	row(w, "hidden", trace.Describe(v.Hidden))
	row(w, "not hidden", trace.Describe(v.Passed))
	row(w, "removed", strings.Join(slices.Concat(v.RemovedHeaders, v.RemovedFields), ", "))
	for _, file := range v.Files {
		row(w, "file", trace.FileTitle(file)+": "+trace.FileFate(file))
	}
	printSeal(w, v.Seal)
	for _, stop := range v.Stops()[1:] {
		row(w, strings.ToLower(stop.Name), prefixed("learnt ", strings.Join(stop.Learnt, "; "))+"\n"+prefixed("did not learn ", strings.Join(stop.NotLearnt, "; ")))
	}
	printPassages(w, v.Answer, 0, text, "model wrote", "you got")
	if v.AnswerCut {
		row(w, "", "… (the rest of the answer is not kept)")
	}
	if v.Restored > 0 {
		row(w, "restored", fmt.Sprint(v.Restored))
	}
	row(w, "not restored", strings.Join(v.Unrestored, ", "))
	row(w, "in answer", trace.Describe(v.Found))
	row(w, "tool calls", strings.Join(v.Calls, "\n"))
	var stages []string
	for _, stage := range v.Stages {
		stages = append(stages, stage.Name+" "+round(stage.Took))
	}
	row(w, "time", strings.Join(stages, ", "))
	row(w, "note", v.Caveat())
}

func printPassages(w io.Writer, passages []markup.Passage, earlier int, text trace.Text, before, after string) {
	shorten := func(s string) string { return s }
	if text != trace.FullText {
		cut := max(len(passages)-briefPassages, 0)
		passages, earlier, shorten = passages[cut:], earlier+cut, clip
	}
	if earlier > 0 {
		row(w, "", fmt.Sprintf("… (%d earlier; `tunic trace --full` shows all)", earlier))
	}
	for _, p := range passages {
		row(w, before, shorten(p.Before))
		if after != "" && p.After != p.Before {
			row(w, after, shorten(p.After))
		}
	}
}

func printSeal(w io.Writer, seal *trace.Seal) {
	if seal == nil {
		return
	}
	row(w, "sealed", fmt.Sprintf("%s; key %d, dropped at %s\n%s padded to %s; begins %x",
		seal.Suite, seal.KeyID, seal.KeyExpiry.Local().Format(time.TimeOnly),
		trace.Size(seal.RealBytes), trace.Size(seal.PaddedBytes)+seal.Reuse(), seal.Ciphertext[:min(len(seal.Ciphertext), 24)]))
	var sum trace.Cell
	for _, cell := range seal.Cells {
		sum.Size, sum.Real = sum.Size+cell.Size, sum.Real+cell.Real
	}
	if sum.Size > 0 {
		row(w, "came back", fmt.Sprintf("%s padded to %s", trace.Size(sum.Real), trace.Size(sum.Size)))
	}
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func clip(text string) string {
	if len(text) <= briefBytes {
		return text
	}
	return strings.ToValidUTF8(text[:briefBytes], "") + "… (" + trace.Size(len(text)) + " in all)"
}

func round(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}
