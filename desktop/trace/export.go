package trace

import (
	"cmp"
	"encoding/json"
	"strings"

	"tunic/core/detect"
	"tunic/core/guard"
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
	Rule     string       `json:",omitempty"`
	Action   guard.Action `json:",omitempty"`
	Restored bool         `json:",omitempty"`
}

// Export returns the trace as JSON without its original values. Values that
// the policy let through, masked or did not look for are taken out as well.
// Text in which no detector finds anything stays.
func (t Trace) Export() ([]byte, error) {
	prompt := t.Prompt()
	// An answer can repeat a value that was let through, where no rule finds it.
	var known []string
	for _, finding := range Findings(prompt) {
		if finding.Action != guard.Redact && !detect.Ordinary(finding.Value) {
			known = append(known, finding.Value)
		}
	}
	detector, err := detect.New(detect.Options{Always: known})
	if err != nil {
		return nil, err
	}
	t.Peer = "" // the relay's name says whose tenant the user is
	return json.MarshalIndent(exported{
		Version: exportVersion, Trace: t, Stops: t.Stops(),
		Prompt: withoutValues(prompt, detector), Answer: withoutValues(t.Answer, detector),
	}, "", "  ")
}

func withoutValues(passages []guard.Passage, detector *detect.Detector) []exportedText {
	var texts []exportedText
	for _, p := range passages {
		text := exportedText{Where: scrub(p.Where, detector), Role: p.Role}
		var out strings.Builder
		from := 0
		for _, m := range p.Marks {
			if !strings.HasPrefix(m.Label, "["+string(m.Category)+"_") {
				m.Label = "" // a mask keeps part of its value
			}
			out.WriteString(scrub(p.Before[from:m.Before.Start], detector))
			out.WriteString(cmp.Or(m.Label, "["+string(m.Category)+"]"))
			from = m.Before.End
			text.Findings = append(text.Findings, exportedFinding{m.Label, m.Category, m.Rule, m.Action, m.Restored})
		}
		text.Text = out.String() + scrub(p.Before[from:], detector)
		texts = append(texts, text)
	}
	return texts
}

func scrub(text string, detector *detect.Detector) string {
	var out strings.Builder
	from := 0
	for _, finding := range detector.Find("", text) {
		out.WriteString(text[from:finding.Start] + "[" + string(finding.Category) + "]")
		from = finding.End
	}
	return out.String() + text[from:]
}
