package guard

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tunic/core/attach"
	"tunic/core/base/fault"
	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/redact"
)

// Fate is what went out in a file's place.
type Fate string

// The fates.
const (
	Redacted  Fate = "redacted"  // a text file, as itself
	AsText    Fate = "as text"   // a document
	Covered   Fate = "covered"   // a picture, without its metadata
	Unchanged Fate = "unchanged" // it was read, and there was nothing to hide
	LeftOut   Fate = "left out"  // a sentence that says why
	Unread    Fate = "not read"  // it passed, by the policy or the user's word
)

// File is what became of one of a request's files. It holds content.
type File struct {
	Where    string
	Name     string // as it went out; often empty
	Format   string // such as PDF; empty if it was not opened
	Size     int
	Fate     Fate
	Problem  string // why it, or some pages of it, could not be read
	NeedsOCR bool   // the Problem is that tesseract is missing
	Hidden   int    // places in it
	Picture  string // if Covered, as it went out, in base64
}

// textAt returns a string of the request as it is redacted.
func (x *exchange) textAt(value jsontree.Value, changes markup.ByPlace) markup.Passage {
	if value.Kind() != jsontree.String {
		return markup.Passage{}
	}
	text, start := value.Inside(), value.Start()+1
	return markup.NewPassage(text, start, changes.Within(start, len(text)), x.config.Policy.Input, jsontree.Unescape)
}

// patches returns where a passage differs from what was read. A value of several
// lines has a patch for each, as it has a label for each.
func patches(p markup.Passage) (all []attach.Patch) {
	for _, m := range p.Marks {
		if m.Action == privacy.Alert {
			continue
		}
		lines, labels := strings.Split(p.Before[m.Before.Start:m.Before.End], "\n"), strings.Split(p.After[m.After.Start:m.After.End], "\n")
		if len(lines) != len(labels) {
			lines, labels = []string{strings.Join(lines, "\n")}, []string{strings.Join(labels, " ")}
		}
		start := m.Before.Start
		for i, line := range lines {
			if line != "" {
				all = append(all, attach.Patch{Start: start, End: start + len(line), Label: labels[i], Category: m.Category})
			}
			start += len(line) + 1
		}
	}
	return all
}

// doubts returns changes for what OCR may have misread in a file, beside the
// marks that it has. measure gives the length of some of its text where it stands.
func (g *Guard) doubts(file *attach.File, p markup.Passage, origin int, measure func(string) int) (changes []redact.Change) {
	marked := make([]attach.Patch, len(p.Marks))
	for i, m := range p.Marks {
		marked[i] = attach.Patch{Start: m.Before.Start, End: m.Before.End}
	}
	policy := g.config.Policy
	doubts := file.Doubts(marked, func(category detect.Category, value string) bool {
		return policy.Input.Hides(category) && !slices.ContainsFunc(policy.Never, func(never string) bool { return strings.Contains(never, value) })
	})
	slices.SortFunc(doubts, func(a, b attach.Patch) int { return a.Start - b.Start })
	read := 0
	for _, d := range doubts {
		start := origin + measure(file.Text[read:d.Start])
		origin, read = start+measure(file.Text[d.Start:d.End]), d.End
		changes = append(changes, redact.Change{Start: start, End: origin, Text: d.Label, Label: d.Label, Effect: redact.Hidden, Category: d.Category, Rule: "misread"})
	}
	return changes
}

// withDoubts adds the doubts of all files to a request's changes and counts.
func (x *exchange) withDoubts(files []attachment, changes markup.ByPlace, counts Counts) markup.ByPlace {
	var doubts []redact.Change
	for _, a := range files {
		if a.file != nil && a.file.IsScanned() && a.Handling != dialect.Whole {
			escaped := func(text string) int { return len(jsontree.Escape(text)) }
			doubts = append(doubts, x.doubts(a.file, x.textAt(a.Payload, changes), a.Payload.Start()+1, escaped)...)
		}
	}
	for _, doubt := range doubts {
		counts[doubt.Category]++
	}
	if doubts == nil {
		return changes
	}
	return markup.SortByPlace(slices.Concat(changes, doubts))
}

// PreviewFile is Preview for the text of a file.
func (g *Guard) PreviewFile(file *attach.File) (markup.Passage, error) {
	p, err := g.Preview(file.Text)
	if err != nil || !file.IsScanned() {
		return p, err
	}
	changes := g.doubts(file, p, 0, func(text string) int { return len(text) })
	for _, m := range p.Marks {
		change := redact.Change{Start: m.Before.Start, End: m.Before.End, Text: p.After[m.After.Start:m.After.End], Label: m.Label, Category: m.Category, Rule: m.Rule}
		if m.Action == privacy.Alert {
			change.Effect = redact.Watched
		}
		changes = append(changes, change)
	}
	return markup.NewPassage(file.Text, 0, markup.SortByPlace(changes), g.config.Policy.Input, markup.AsItIs), nil
}

// closeFiles returns the request with what goes out for each file in its place.
// The one that it is given stays as it is, for the trace to show each file's text.
func (x *exchange) closeFiles(ctx context.Context, request *dialect.Request, files []attachment, changes markup.ByPlace) (*dialect.Request, []File, *fault.Error) {
	reports, closing := make([]File, len(files)), *request
	for i := range files {
		a, report := &files[i], &reports[i]
		*report = File{Where: a.Where, Name: x.textAt(a.Name, changes).After, Size: len(a.original) * 3 / 4, Fate: Unread}
		if a.file == nil {
			continue
		}
		if closing.Doc == request.Doc {
			closing.Doc = request.Doc.Clone()
		}
		a.Attachment, report.Format, report.Size = a.In(closing.Doc), a.file.Format, a.file.Size
		if a.file.Problem != nil {
			report.Problem, report.NeedsOCR = a.file.Problem.Error(), a.file.NeedsOCR()
		}
		if refusal := x.closeFile(ctx, a, x.textAt(a.Payload, changes), report); refusal != nil {
			return request, nil, refusal
		}
	}
	if closing.Doc == request.Doc {
		return request, reports, nil
	}
	// What follows, such as the estimate of tokens, must see the files and not their text.
	closed, refusal := closing.Reparse(x.config.Hop)
	return cmp.Or(closed, request), reports, refusal
}

func (x *exchange) closeFile(ctx context.Context, a *attachment, p markup.Passage, report *File) *fault.Error {
	hidden, text := patches(p), strings.TrimSuffix(p.After, " ")
	report.Hidden = len(hidden)
	switch {
	case a.Handling == dialect.Whole || x.editor.Redactor.Hide == nil:
		report.Fate, report.Hidden = Unchanged, 0
		a.Payload.Replace(a.original)
		return x.checkWhole(ctx, a, p, report)
	case a.file.Kind == attach.Unreadable:
		report.Fate = LeftOut
		a.PutText(report.Name, fmt.Sprintf("(An attached file was left out by Tunic, the user's privacy filter, which could not check it: %v. "+
			"Tell the user so, and do not guess what it holds.)", a.file.Problem))
	case a.file.Kind == attach.Picture:
		covered, err := x.files.reader.Cover(ctx, a.source, a.file, hidden)
		if ctx.Err() != nil {
			return fault.From(ctx.Err(), x.config.Hop)
		} else if err != nil {
			return x.refuse("unreadable_attachment", fmt.Sprintf("the picture in %s cannot be covered: %v", a.Where, err))
		}
		report.Fate, report.Picture = Covered, covered.Base64
		a.PutFile(covered.MediaType, covered.Base64, a.isURL)
	case a.file.Kind == attach.Text && len(hidden) == 0:
		report.Fate = Unchanged
		a.PutFile(a.textType(), a.source.Base64, a.isURL)
	case a.file.Kind == attach.Text:
		report.Fate = Redacted
		a.PutFile(a.textType(), base64.StdEncoding.EncodeToString([]byte(text)), a.isURL)
	default:
		report.Fate = AsText
		a.PutText(report.Name, cmp.Or(strings.TrimSpace(text), "(This file holds no text.)"))
	}
	return nil
}

var plainMediaType = regexp.MustCompile(`^[a-z]+/[\w.+-]{1,96}$`)

// textType is the type for a text file's data URL. The parameters are dropped,
// since they can hold its name.
func (a *attachment) textType() string {
	switch {
	case !a.isURL:
		return ""
	case plainMediaType.MatchString(a.urlType):
		return a.urlType
	}
	return "text/plain"
}

// checkWhole stops a file that cannot be changed, if it holds a value to hide.
func (x *exchange) checkWhole(ctx context.Context, a *attachment, p markup.Passage, report *File) *fault.Error {
	var categories []string
	for _, m := range p.Marks {
		if x.config.Policy.Input.Hides(m.Category) && m.Category != "" && !slices.Contains(categories, string(m.Category)) {
			categories = append(categories, string(m.Category))
		}
	}
	if a.file.HasMetadata && x.editor.Redactor.Hide != nil {
		categories = append(categories, "a picture or a document whose metadata cannot be checked")
	}
	if categories == nil {
		return nil
	}
	problem := "it holds " + strings.Join(categories, " and ") + ", and works only if it is sent whole"
	if x.userLetsPass(ctx, a, problem) {
		report.Fate, report.Problem = Unread, problem
		return nil
	}
	return x.refuse("hidden_in_attachment", fmt.Sprintf("the file in %s cannot be sent: %s; "+
		"take that out of it, add its values to policy.never, or set policy.attachments to pass", a.Where, problem))
}
