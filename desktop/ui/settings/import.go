package settings

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"tunic/core/attach"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// maxTermsFile is far more than a list of names needs.
const maxTermsFile = 256 << 10

// importButton adds each line of a file to the terms that are always hidden.
func (s *Screen) importButton(outcome *kit.Box) *kit.Button {
	return kit.NewButton("Import…", func() {
		picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
			if kit.Report(s.Window.Canvas(), "The file was not opened", err); file != nil {
				s.importTerms(file, outcome)
			}
		}, s.Window)
		picker.Show()
		picker.Resize(fyne.NewSize(640, 500))
	})
}

func (s *Screen) importTerms(file io.ReadCloser, outcome *kit.Box) {
	var terms []string
	s.act(func(ctx context.Context) (err error) {
		defer file.Close()
		if terms, err = readTerms(ctx, file); err != nil {
			return err
		}
		return s.Control.AlwaysHide(ctx, terms...)
	}, reportIn(outcome, func() { outcome.Set(kit.Small("Imported " + trace.Plural(len(terms), "term") + ".").In(kit.Good)) }))
}

func readTerms(ctx context.Context, from io.Reader) (terms []string, err error) {
	data, err := io.ReadAll(io.LimitReader(from, maxTermsFile+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxTermsFile {
		return nil, fmt.Errorf("a list of terms has at most %s", trace.Size(maxTermsFile))
	}
	file := attach.Read(ctx, data)
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(file.Text, "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if term := strings.TrimSpace(line); term != "" {
			terms = append(terms, term)
		}
	}
	if file.Kind != attach.Text || len(terms) == 0 {
		return nil, errors.New("the file must be plain text, with one term on each line")
	}
	return terms, nil
}
