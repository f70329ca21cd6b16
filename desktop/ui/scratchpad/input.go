package scratchpad

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"tunic/core/attach"
	"tunic/core/base/httpx"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// maxEditable is the length past which Fyne's field takes seconds for each change.
const maxEditable = 20 << 10

// input is a field for a text of any length. A long one is held, and not shown.
type input struct {
	*kit.Box
	field   *area
	long    string
	problem error // why pages of the file that it came from are missing
	changed func()
}

// area hands a long paste to its input.
type area struct {
	kit.Entry
	input *input
}

func (a *area) TypedShortcut(shortcut fyne.Shortcut) {
	if paste, ok := shortcut.(*fyne.ShortcutPaste); ok {
		if text := paste.Clipboard.Content(); len(text) > maxEditable {
			if a.SelectedText() != a.Text { // else the paste replaces it
				text = a.Text + "\n" + text
			}
			a.input.set(text, nil)
			return
		}
	}
	a.Entry.TypedShortcut(shortcut)
}

func newInput(placeholder string, changed func()) *input {
	in := &input{changed: changed}
	in.field = &area{input: in}
	in.field.PlaceHolder, in.field.MultiLine, in.field.Wrapping = placeholder, true, fyne.TextWrapWord
	in.field.ExtendBaseWidget(in.field)
	in.field.OnChanged = func(string) { changed() }
	in.Box = kit.Fill(in.field)
	return in
}

func (in *input) Text() string { return cmp.Or(in.long, in.field.Text) }

func (in *input) set(text string, problem error) {
	if in.long, in.problem = "", problem; len(text) <= maxEditable {
		in.Set(in.field)
		in.field.SetText(text)
		in.changed()
		return
	}
	in.long = text
	in.field.SetText("")
	in.field.FocusLost()
	in.Set(kit.Row(8, kit.Grow(kit.Note(trace.Size(len(text))+" of text, which is too long to edit here.")),
		kit.NewButton("Remove it", func() { in.set("", nil) })).Card().Pad(14, 10))
	in.changed()
}

func (s *Screen) pickFile() {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if kit.Report(s.Window.Canvas(), "The file was not opened", err); file != nil {
			file.Close()
			s.Open(file.URI().Path())
		}
	}, s.Window)
	picker.Show()
	picker.Resize(fyne.NewSize(640, 500))
}

// Open takes the text of a file, and shows what would leave of it.
func (s *Screen) Open(path string) {
	s.tell(kit.Note("Reading the file…"))
	var file *attach.File
	kit.Background(s.Loop, func() (err error) {
		file, err = readFile(path)
		return err
	}, func(err error) {
		if err != nil {
			s.tell(kit.Problem(err))
			return
		}
		s.text.set(file.Text, file.Problem)
		s.goTo(checkStep)
	})
}

func readFile(path string) (*attach.File, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := io.ReadAll(io.LimitReader(opened, httpx.MaxRequest+1))
	if err != nil {
		return nil, err
	}
	if len(data) > httpx.MaxRequest {
		return nil, fmt.Errorf("the file is larger than %s", trace.Size(httpx.MaxRequest))
	}
	file := attach.Read(context.Background(), data)
	if file.Kind == attach.Unreadable || file.Text == "" {
		return nil, fmt.Errorf("the file cannot be read: %w", cmp.Or(file.Problem, errors.New("it holds no text")))
	}
	return file, nil
}
