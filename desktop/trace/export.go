package trace

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tunic/core/detect"
	"tunic/core/markup"
	"tunic/core/privacy"
)

// exportVersion numbers the format that Export writes.
const exportVersion = 1

type exported struct {
	Version int
	Trace
	Stops          []Stop
	Prompt, Answer []exportedText
}

type exportedText struct {
	Where, Role, Text string
	Findings          []exportedFinding `json:",omitempty"`
}

type exportedFinding struct {
	Label    string `json:",omitempty"`
	Category detect.Category
	Rule     string         `json:",omitempty"`
	Action   privacy.Action `json:",omitempty"`
	Restored bool           `json:",omitempty"`
}

// Export returns the trace as JSON without its original values. Values that
// the policy let through, masked or did not look for are taken out as well.
// So are the terms and patterns of the policy as it is now. Text in which no
// detector finds anything stays.
func (t Trace) Export(now privacy.Policy) ([]byte, error) {
	prompt := t.Prompt()
	scrub, err := scrubber(Findings(slices.Concat(prompt, t.Answer)), now)
	if err != nil {
		return nil, err
	}
	t.Tool, t.Path, t.Model = scrub(t.Tool), scrub(t.Path), scrub(t.Model)
	for _, places := range []*[]string{&t.Calls, &t.Signals, &t.RemovedFields} {
		*places = slices.Clone(*places)
		for i, place := range *places {
			(*places)[i] = scrub(place)
		}
	}
	t.Files = slices.Clone(t.Files)
	for i, file := range t.Files {
		t.Files[i].Where, t.Files[i].Name = scrub(file.Where), scrub(file.Name)
	}
	t.Peer = "" // the relay's name says whose tenant the user is
	if t.Seal != nil {
		seal := *t.Seal
		seal.Ciphertext, t.Seal = nil, &seal // with it a relay could tell who wrote this text
	}
	return json.MarshalIndent(exported{
		Version: exportVersion, Trace: t, Stops: t.Stops(),
		Prompt: withoutValues(prompt, scrub), Answer: withoutValues(t.Answer, scrub),
	}, "", "  ")
}

func withoutValues(passages []markup.Passage, scrub func(string) string) []exportedText {
	var texts []exportedText
	for _, p := range passages {
		text := exportedText{Where: scrub(p.Where), Role: p.Role}
		var out strings.Builder
		from := 0
		for _, m := range p.Marks {
			if isMask(m.Label, m.Category) {
				m.Label = ""
			}
			out.WriteString(scrub(p.Before[from:m.Before.Start]))
			out.WriteString(cmp.Or(m.Label, "["+string(m.Category)+"]"))
			from = m.Before.End
			text.Findings = append(text.Findings, exportedFinding{m.Label, m.Category, m.Rule, m.Action, m.Restored})
		}
		text.Text = out.String() + scrub(p.Before[from:])
		texts = append(texts, text)
	}
	return texts
}

// isMask tells a mask, which keeps part of its value, from a label.
func isMask(label string, category detect.Category) bool {
	return label != "" && !strings.HasPrefix(label, "["+string(category))
}

// scrubber returns a function that takes out of unmarked text the values found
// elsewhere in the trace, and whatever the detectors find.
func scrubber(findings []Finding, policy privacy.Policy) (func(string) string, error) {
	// At each place the replacer takes the first pair that fits.
	slices.SortStableFunc(findings, func(a, b Finding) int { return len(b.Value) - len(a.Value) })
	var pairs []string
	for _, finding := range findings {
		if !detect.Ordinary(finding.Value) {
			pairs = append(pairs, finding.Value, "["+string(finding.Category)+"]")
		}
		if isMask(finding.Label, finding.Category) { // the model may repeat it
			pairs = append(pairs, finding.Label, "["+string(finding.Category)+"]")
		}
	}
	known := strings.NewReplacer(pairs...)
	detector, err := detect.New(detect.Options{Always: policy.Always, Patterns: policy.Patterns, Strict: policy.Strict})
	return func(text string) string {
		var out strings.Builder
		from := 0
		for _, finding := range detector.Find("", text) {
			out.WriteString(text[from:finding.Start] + "[" + string(finding.Category) + "]")
			from = finding.End
		}
		return known.Replace(out.String() + text[from:])
	}, err
}
