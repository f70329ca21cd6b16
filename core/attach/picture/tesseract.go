package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"tunic/core/attach/layout"
	"tunic/core/base/child"
)

// MaxTime bounds the reading of one picture or scanned page.
const MaxTime = 2 * time.Minute

// EnvLanguages names tesseract's languages to read with, as in eng+deu.
const EnvLanguages = "TUNIC_OCR_LANGUAGES"

// maxLanguages is how many installed languages are used unasked: each adds to the time.
const maxLanguages = 4

// ErrNoOCR means that tesseract is missing or does not work. Unlike other
// errors it says nothing of the file, and may pass.
var ErrNoOCR = errors.New("reading pictures needs the program tesseract")

// ErrIllegible means that a picture has print which OCR cannot read, and a model might.
var ErrIllegible = errors.New("much of its print is too blurred or too small to check, or is in a script that tesseract has no language for")

// Caveat is what a user should know of any covered picture.
const Caveat = "Only printed words are hidden: faces and handwriting are not."

// Installed reports whether tesseract is there, without running it.
func Installed() bool {
	_, err := findProgram()
	return err == nil
}

// InstallHint says how to get tesseract on this system.
func InstallHint() string {
	switch runtime.GOOS {
	case "darwin":
		return "Install it with `brew install tesseract`."
	case "windows":
		return "Install it with `winget install UB-Mannheim.TesseractOCR`."
	}
	return "Install it with `apt install tesseract-ocr`, `dnf install tesseract` or `pacman -S tesseract tesseract-data-eng`."
}

// OCR is an installed tesseract.
type OCR struct {
	Path      string
	Languages []string
}

// FindOCR looks for tesseract and its languages.
func FindOCR(ctx context.Context) (*OCR, error) {
	path, err := findProgram()
	if err != nil {
		return nil, err
	}
	ocr := &OCR{Path: path}
	listing, err := ocr.run(ctx, nil, "--list-langs")
	if err != nil {
		return nil, err
	}
	_, names, _ := strings.Cut(listing, "\n")
	installed := slices.DeleteFunc(strings.Fields(names), func(name string) bool {
		return name == "osd" || name == "snum" || name == "equ" // not languages
	})
	switch chosen := os.Getenv(EnvLanguages); {
	case chosen != "":
		ocr.Languages = strings.Split(chosen, "+")
	case len(installed) > maxLanguages || len(installed) == 0:
		ocr.Languages = []string{"eng"}
	default:
		ocr.Languages = installed
		if i := slices.Index(installed, "eng"); i > 0 { // the first is the main one
			installed[0], installed[i] = installed[i], installed[0]
		}
	}
	for _, language := range ocr.Languages {
		if !slices.Contains(installed, language) {
			return nil, fmt.Errorf("%w, which lacks its data for the language %q", ErrNoOCR, language)
		}
	}
	return ocr, nil
}

// findProgram also looks where installers put tesseract: an app started from the
// Dock has no Homebrew on its PATH, and the installer for Windows adds nothing to it.
func findProgram() (string, error) {
	names := []string{"tesseract"}
	switch runtime.GOOS {
	case "darwin":
		names = append(names, "/opt/homebrew/bin/tesseract", "/usr/local/bin/tesseract", "/opt/local/bin/tesseract")
	case "windows":
		names = append(names, filepath.Join(os.Getenv("ProgramFiles"), "Tesseract-OCR", "tesseract.exe"),
			filepath.Join(os.Getenv("LocalAppData"), "Programs", "Tesseract-OCR", "tesseract.exe"))
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w, which is not installed", ErrNoOCR)
}

func (o *OCR) run(ctx context.Context, input io.Reader, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, fmt.Errorf("reading a picture took longer than the limit of %.0f s", MaxTime.Seconds()))
	defer cancel()
	cmd := exec.CommandContext(ctx, o.Path, arguments...)
	// Its threads spin while they wait, which is slower than one on a busy machine.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	cmd.Stdin = input
	child.HideWindow(cmd)
	output, err := cmd.Output()
	switch {
	case err == nil:
		return string(output), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	}
	return "", fmt.Errorf("%w, which failed: %w", ErrNoOCR, err)
}

// recognised is what tesseract made of a page.
type recognised struct {
	lines        []layout.Line
	sure, unsure int // characters
	// Of the characters in words, how many there are and how many were only guessed.
	inWords, guessed int
}

// isIllegible reports whether so many words were guessed that values among them would
// be missed. A photograph with no print has too few, and a sharp screen too small a share.
func (r recognised) isIllegible() bool {
	const fewest, share = 60, 5
	return r.guessed >= fewest && share*r.guessed >= r.inWords
}

// recognise reads a page, which goes through a pipe and never to a disk.
func (o *OCR) recognise(ctx context.Context, page *image.Gray) (recognised, error) {
	// The other modes look for columns of prose, and drop or garble what else is on a screen.
	const sparseText = "11"
	header := fmt.Sprintf("P5 %d %d 255\n", page.Rect.Dx(), page.Rect.Dy())
	table, err := o.run(ctx, io.MultiReader(strings.NewReader(header), bytes.NewReader(page.Pix)),
		"stdin", "stdout", "-l", strings.Join(o.Languages, "+"), "--dpi", "300", "--psm", sparseText,
		"-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0")
	if err != nil {
		return recognised{}, err
	}
	return parseTSV(table)
}

// The columns of tesseract's TSV output.
const (
	tsvLevel      = 0
	tsvLeft       = 6
	tsvConfidence = 10
	tsvText       = 11
)

// shortestHash is the length from which tesseract doubts even a word that it reads well.
const shortestHash = 32

func parseTSV(table string) (recognised, error) {
	const lineLevel, wordLevel, confident, guess = "4", "5", 70, 20
	if !strings.HasPrefix(table, "level\t") { // else a picture would pass as one with no words
		return recognised{}, fmt.Errorf("%w, whose output is not the table that was asked for", ErrNoOCR)
	}
	var r recognised
	var line layout.Line
	for row := range strings.Lines(table + "\n" + lineLevel) {
		fields := strings.Split(strings.TrimRight(row, "\r\n"), "\t")
		if fields[tsvLevel] == lineLevel && len(line) > 0 {
			r.lines, line = append(r.lines, line), nil
		}
		if fields[tsvLevel] != wordLevel || len(fields) <= tsvText || strings.TrimSpace(fields[tsvText]) == "" {
			continue
		}
		number := func(column int) float64 {
			n, _ := strconv.ParseFloat(fields[column], 64)
			return n
		}
		left, top := number(tsvLeft), number(tsvLeft+1)
		box := layout.Box{Left: left, Top: top, Right: left + number(tsvLeft+2), Bottom: top + number(tsvLeft+3)}
		text := strings.ToValidUTF8(strings.TrimSpace(fields[tsvText]), "?")
		text = strings.Replace(text, "Sumame", "Surname", 1)   // small print runs r and n together
		if strings.Trim(text, "—_~") == "" && len(line) == 0 { // a piece of a rule or an edge
			continue
		}
		line = append(line, layout.Word{Box: box, Text: text})
		if len(text) > 3 && box.Width() > box.Height() {
			if r.inWords += len(text); number(tsvConfidence) < guess && len(text) < shortestHash {
				r.guessed += len(text)
			}
		}
		if number(tsvConfidence) >= confident && len(text) > 2 && box.Width() > box.Height() {
			r.sure += len(text)
		} else {
			r.unsure += len(text)
		}
	}
	return r, nil
}
