package traces

import (
	"bytes"
	"image"
	_ "image/jpeg" // what a covered picture can be
	_ "image/png"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"tunic/core/attach/picture"
	"tunic/core/guard"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

const pictureHeight = 340

// files lists a request's attachments, the newest first. One picture is open
// at a time, since each takes megabytes once it is decoded.
type files struct {
	*kit.Box
	loader  kit.Latest
	resized func()

	trace trace.Trace
	open  int // index of the file whose picture is shown
}

func newFiles(loop kit.Loop, resized func()) *files {
	return &files{Box: kit.Column(10), loader: kit.Latest{Loop: loop}, resized: resized}
}

func (f *files) forget() {
	f.trace = trace.Trace{}
	f.Set()
}

func (f *files) show(t trace.Trace) {
	if t.ID == f.trace.ID && len(t.Files) == len(f.trace.Files) {
		return
	}
	f.trace, f.open = t, -1
	for i, file := range t.Files {
		if file.Fate == guard.Covered {
			f.open = i
		}
	}
	f.list()
}

func (f *files) list() {
	var cards []fyne.CanvasObject
	for i, file := range slices.Backward(f.trace.Files) {
		cards = append(cards, f.card(i, file))
	}
	if f.open >= 0 {
		cards = append(cards, kit.Note(picture.Caveat))
	}
	f.Set(cards...)
	f.resized()
}

func (f *files) card(index int, file guard.File) fyne.CanvasObject {
	color := kit.Muted
	if file.Fate == guard.Unread || file.Problem != "" {
		color = kit.Warn
	}
	head := kit.Row(12, kit.Column(2,
		kit.Body(trace.FileTitle(file)).Bold().Cut(), kit.Body(kit.Sentence(trace.FileFate(file))).In(color).Wrap(),
	).Grow(1))
	card := kit.Column(10, head).Card().Pad(14, 12)
	switch {
	case file.NeedsOCR:
		card.Add(kit.Prose(picture.InstallHint()))
	case file.Fate != guard.Covered:
	case index == f.open:
		card.Add(f.picture(index))
	default:
		head.Add(kit.NewButton("Show", func() {
			f.open = index
			f.list()
		}).Compact())
	}
	return card
}

// picture returns a place that is filled once the picture is decoded.
func (f *files) picture(index int) fyne.CanvasObject {
	place, t := kit.Column(0), f.trace
	f.loader.Run(func() func() {
		decoded, _, err := image.Decode(bytes.NewReader(t.Picture(index)))
		return func() {
			if err != nil {
				place.Set(kit.Note("This picture has made room for newer requests."))
			} else {
				shown := canvas.NewImageFromImage(decoded)
				shown.FillMode = canvas.ImageFillContain
				shown.SetMinSize(fyne.NewSize(0, min(pictureHeight, float32(decoded.Bounds().Dy()))))
				place.Set(shown)
			}
			f.Refresh()
			f.resized()
		}
	})
	return place
}
