package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tunic/core/attach"
	"tunic/core/attach/picture"
	"tunic/core/base/conf"
	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/desktop/identity"
	"tunic/desktop/profile"
	"tunic/desktop/trace"
)

// maxScan bounds one file or one JSON line: no larger text could be sent.
const maxScan = httpx.MaxRequest

var errTooLarge = fmt.Errorf("it is larger than %s, the most that a request may hold", trace.Size(maxScan))

type scanner struct {
	ctx   context.Context
	guard *guard.Guard
	out   *bufio.Writer
}

func scanCommand() *cobra.Command {
	var jsonl, text, strict bool
	cmd := &cobra.Command{
		Use: "scan [FILE...]", Short: "Show what would be hidden in files, or in standard input",
		Long: `Show what your settings would hide in files, or in standard input. Nothing is
sent anywhere. A PDF, an office file or a picture is read as an attachment is,
and lines are counted in the text that --text prints.

With --jsonl, each line of input is {"text": "..."}, and each line of output is
{"spans": [{"start", "end", "label"}]}, with offsets in bytes of UTF-8.`,
		RunE: func(cmd *cobra.Command, files []string) error {
			g, err := scanningGuard(cmd.Context(), strict)
			if err != nil {
				return err
			}
			s := scanner{cmd.Context(), g, bufio.NewWriter(cmd.OutOrStdout())}
			scan := s.list
			if jsonl {
				scan = s.lines
			} else if text {
				scan = s.text
			}
			if len(files) == 0 {
				files = []string{"-"}
			}
			var status error
			for _, name := range files {
				if err := cmp.Or(scanFile(name, scan), s.out.Flush()); err != nil {
					complain(cmd.ErrOrStderr(), err.Error(), fault.Remedy(err))
					status = exitStatus(1)
				}
			}
			return status
		},
	}
	cmd.Flags().BoolVar(&jsonl, "jsonl", false, "read and write JSON lines")
	cmd.Flags().BoolVar(&text, "text", false, "print the text as it would be sent")
	cmd.Flags().BoolVar(&strict, "strict", false, strictHelp)
	cmd.MarkFlagsMutuallyExclusive("jsonl", "text")
	return cmd
}

// scanningGuard returns the guard that `tunic run` would use in this folder.
func scanningGuard(ctx context.Context, strict bool) (*guard.Guard, error) {
	settings, projects := profile.Defaults(), identity.Projects{}
	if store, err := profile.Default(); err == nil { // with no home folder there are no settings
		if settings, err = store.Load(); err != nil {
			return nil, err
		}
		if projects, err = identity.LoadProjects(store.ProjectsPath()); err != nil {
			return nil, err
		}
	}
	floor, err := profile.LoadFloor()
	if err != nil {
		return nil, err
	}
	settings.Policy = floor.Raise(settings.Policy)
	settings.Policy.Strict = settings.Policy.Strict || strict
	return guard.New(projects.Hide(guard.Config{Hop: fault.Sidecar, Policy: settings.Policy, Identity: identity.Learn(ctx, ".")}), nil)
}

func scanFile(name string, scan func(name string, r io.Reader) error) (err error) {
	file := os.Stdin
	if name == "-" {
		name = "stdin"
	} else {
		if file, err = os.Open(name); err != nil {
			return err
		}
		defer file.Close()
	}
	if err := scan(name, file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (s scanner) preview(r io.Reader) (markup.Passage, error) {
	data, err := httpx.ReadBody(r, -1, maxScan)
	switch {
	case errors.Is(err, httpx.ErrTooLarge):
		return markup.Passage{}, errTooLarge
	case err != nil:
		return markup.Passage{}, err
	}
	file := attach.Read(s.ctx, data)
	switch { // finding nothing in what was not read would pass for a clean bill
	case file.NeedsOCR():
		return markup.Passage{}, fault.WithRemedy(file.Problem, picture.InstallHint())
	case file.Problem != nil:
		return markup.Passage{}, file.Problem
	}
	return s.guard.PreviewFile(file)
}

func (s scanner) list(name string, r io.Reader) error {
	p, err := s.preview(r)
	if err != nil {
		return err
	}
	name = trace.Line(name)
	at, line, column := 0, 1, 1
	for _, m := range p.Marks {
		passed := p.Before[at:m.Before.Start]
		if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
			line, column, passed = line+strings.Count(passed, "\n"), 1, passed[last+1:]
		}
		at, column = m.Before.Start, column+utf8.RuneCountInString(passed)
		value := trace.Finding{Category: m.Category, Value: p.Before[m.Before.Start:m.Before.End]}.Shown()
		fate := "→ " + m.Label
		if m.Action != privacy.Redact {
			fate = "(" + string(m.Action) + ")"
		}
		fmt.Fprintf(s.out, "%s:%d:%d: %s %s %s\n", name, line, column, m.Category, trace.Line(value), trace.Line(fate))
	}
	if len(p.Marks) == 0 {
		fmt.Fprintf(os.Stderr, "%s: nothing would be hidden\n", name)
	}
	return nil
}

func (s scanner) text(_ string, r io.Reader) error {
	p, err := s.preview(r)
	if err != nil {
		return err
	}
	for _, m := range p.Marks {
		if m.Action == privacy.Block {
			return fmt.Errorf("it would not be sent: the policy blocks %s", m.Category)
		}
	}
	if term.IsTerminal(int(os.Stdout.Fd())) {
		p.After = trace.Printable(trace.Cover(p).After)
	}
	_, err = s.out.WriteString(p.After)
	return err
}

type span struct {
	Start int             `json:"start"`
	End   int             `json:"end"`
	Label detect.Category `json:"label"`
}

func (s scanner) lines(_ string, r io.Reader) error {
	// A caller may wait for each answer before it writes the next line.
	lines := bufio.NewScanner(flushFirst{conf.Text(r), s.out})
	lines.Buffer(make([]byte, 64<<10), maxScan)
	encoder := json.NewEncoder(s.out)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var in struct{ Text *string }
		switch {
		case !utf8.Valid(lines.Bytes()): // offsets would be those of a mended text
			return fmt.Errorf("line %d is not UTF-8", number)
		case json.Unmarshal(lines.Bytes(), &in) != nil || in.Text == nil:
			return fmt.Errorf(`line %d is not a JSON object with a string "text"`, number)
		}
		out := struct {
			Spans []span `json:"spans"`
		}{[]span{}}
		p, err := s.guard.Preview(*in.Text)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		for _, m := range p.Marks {
			out.Spans = append(out.Spans, span{m.Before.Start, m.Before.End, m.Category})
		}
		if err := encoder.Encode(out); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, errTooLarge)
	}
	return lines.Err()
}

// flushFirst flushes a writer before each read.
type flushFirst struct {
	io.Reader
	out *bufio.Writer
}

func (f flushFirst) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.Reader.Read(p)
}
