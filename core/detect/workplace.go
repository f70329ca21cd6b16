package detect

import (
	"regexp"
	"strings"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// What agents say of where they run names nobody, but it is the same in all of a
// user's conversations. It is found where the agent introduces it, and from
// there the redactor hides it wherever else it stands.
var (
	folderCues = []string{
		"working directory:", "working directories:", "working in the directory:", "workspace directories:",
		"workspace root folder:", "workspace root:", "<cwd>", "<workspace_roots><root>", "writable root is",
		"writable roots are", "AGENTS.md instructions for",
	}
	// Agents keep their own files in a folder that they name after the project.
	stateFolders = []string{".claude/projects/", ".qwen/projects/", ".qwen/tmp/", ".gemini/tmp/"}
	branchCues   = []string{"current branch:", "on branch", "use this for PRs):"}
	usualBranch  = words.Set("main master develop dev trunk head")
)

var instructionsFile = regexp.MustCompile(`[/\\](\.claude[/\\]|CLAUDE(\.local)?\.md|AGENTS\.md)`)

const maxWorkplace = 1024

func (t *terms) addWorkplace() {
	for _, cue := range folderCues {
		t.add(cue, reportFolders)
	}
	t.add("Contents of", reportInstructionsFolder)
	for _, folder := range stateFolders {
		t.add(folder, reportStateFolder)
		t.add(strings.ReplaceAll(folder, "/", `\`), reportStateFolder)
	}
	t.add("/tmp/claude", func(s *scan.Scanner, start, end int) {
		if end = s.Run(end, ascii.Dash|ascii.Digit, 12); s.Has(end, "/-") {
			reportStateFolder(s, start, end+1)
		}
	})
	for _, cue := range branchCues {
		t.add(cue, reportBranch)
	}
	t.add("OS version:", reportSystem)
}

// until returns the place of the first of stops from i on, or of the end of the line.
func until(s *scan.Scanner, i int, stops string) int {
	for limit := i + maxWorkplace; i < limit && s.At(i) >= ' ' && !ascii.OneOf(s.At(i), stops); {
		i++
	}
	for s.At(i)&0xc0 == 0x80 { // the limit fell inside a character
		i++
	}
	return i
}

// pathAfterRoot finds an absolute path at i, past any markup. The root stays
// visible, so that the model still knows the path for an absolute one.
func pathAfterRoot(s *scan.Scanner, i int) (start, end int, ok bool) {
	for limit := i + 16; i < limit && ascii.OneOf(s.At(i), " \t\r\n*-,`\"'"); {
		i++
	}
	switch {
	case s.At(i) == '/', s.Has(i, `\\`):
		i++
	case s.Has(i, "~/"):
		i += 2
	case s.Is(i, ascii.Letter) && s.At(i+1) == ':' && ascii.OneOf(s.At(i+2), `/\`):
		i += 3
	default:
		return 0, 0, false
	}
	return i, until(s, i, "<`\","), true
}

func reportFolder(s *scan.Scanner, start, end int) {
	if path := strings.TrimRight(s.Text[start:end], ` /\.'`); strings.ContainsAny(path, `/\`) || !Ordinary(path) {
		s.Report(start, start+len(path), User, "project-path")
	}
}

// reportFolders takes a path, or a list of them.
func reportFolders(s *scan.Scanner, _, i int) {
	for range 16 {
		start, end, ok := pathAfterRoot(s, i)
		if !ok {
			return
		}
		reportFolder(s, start, end)
		i = end
	}
}

// reportInstructionsFolder is for Claude Code, which quotes the project's
// instructions before it says where it runs.
func reportInstructionsFolder(s *scan.Scanner, _, i int) {
	if start, end, ok := pathAfterRoot(s, i); ok {
		if file := instructionsFile.FindStringIndex(s.Text[start:end]); file != nil {
			reportFolder(s, start, start+file[0])
		}
	}
}

func reportStateFolder(s *scan.Scanner, _, start int) {
	if end := until(s, start, " /\\`\"'<>*)"); !Ordinary(s.Text[start:end]) {
		s.Report(start, end, User, "project-path")
	}
}

func reportBranch(s *scan.Scanner, cue, end int) {
	if s.At(end-1) != ':' && (!s.Has(cue, "On") || s.At(end) != ' ') {
		return // only git's own wording
	}
	start := s.Run(end, ascii.Blank|ascii.Quote, 4)
	end = until(s, start, " `\"'\\:~^")
	if name := strings.TrimRight(s.Text[start:end], ".,"); name != "" && !usualBranch[strings.ToLower(name)] {
		s.Report(start, start+len(name), User, "git-branch")
	}
}

// reportSystem leaves the system's name, which the model needs, and takes its version.
func reportSystem(s *scan.Scanner, _, start int) {
	end := until(s, start, "<")
	if digit := strings.IndexAny(s.Text[start:end], "0123456789"); digit >= 0 {
		s.Report(start+digit, start+len(strings.TrimRight(s.Text[start:end], " ")), Host, "system-version")
	}
}
