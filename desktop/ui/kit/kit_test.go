package kit_test

import (
	"fmt"
	"image/color"
	"math"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"tunic/desktop/ui/kit"
	"tunic/test/uitest"
)

// luminance is WCAG's relative luminance of top, painted over under.
func luminance(top, under color.Color) (sum float64) {
	a, b := top.(color.NRGBA), under.(color.NRGBA)
	alpha := float64(a.A) / 255
	for i, pair := range [][2]uint8{{a.R, b.R}, {a.G, b.G}, {a.B, b.B}} {
		v := (float64(pair[0])*alpha + float64(pair[1])*(1-alpha)) / 255
		sum += []float64{0.2126, 0.7152, 0.0722}[i] * math.Pow((v+0.055)/1.055, 2.4)
	}
	return sum
}

func TestTextColoursCanBeRead(t *testing.T) {
	inks := []kit.Color{kit.Ink, kit.Muted, kit.Accent, kit.Good, kit.Warn, kit.Bad, kit.Blue, kit.Violet, kit.Teal, kit.Rose}
	for _, variant := range []fyne.ThemeVariant{theme.VariantLight, theme.VariantDark} {
		value := func(name kit.Color) color.Color { return kit.Theme{}.Color(name, variant) }
		for _, ink := range inks {
			for _, ground := range []kit.Color{kit.Paper, kit.Surface} {
				text, wash := luminance(value(ink), value(ground)), luminance(value(kit.Tint(ink)), value(ground))
				if ratio := (max(text, wash) + 0.05) / (min(text, wash) + 0.05); ratio < 4.5 {
					t.Errorf("variant %d: %s on its tint over %s has contrast %.2f", variant, ink, ground, ratio)
				}
			}
		}
	}
}

func TestWrappedTextPushesItsNeighbourDown(t *testing.T) {
	desk := uitest.New(t)
	note, below := kit.Note("one two three four five six seven eight nine ten eleven twelve"), kit.Body("below")
	desk.Show(kit.Column(0, kit.Row(0, kit.Grow(note)), below), 600, 200)
	wide := below.Position().Y
	desk.Window.Resize(fyne.NewSize(120, 200))
	if narrow := below.Position().Y; narrow < 3*wide || narrow != note.Size().Height {
		t.Errorf("the neighbour moved from %v to %v, under a text %v high", wide, narrow, note.Size().Height)
	}
}

func TestMonospacedWidthsAreThoseDrawn(t *testing.T) {
	uitest.New(t)
	const line = "fi ffl -> != [EMAIL_1] ••• 你好，世界。"
	style := fyne.TextStyle{Monospace: true}
	got, want := kit.FaceOf(kit.SmallSize, style).Width(line), fyne.MeasureText(line, kit.SmallSize, style).Width
	if math.Abs(float64(got-want)) > 1 {
		t.Errorf("added up to %v, drawn %v wide", got, want)
	}
}

func TestCut(t *testing.T) {
	uitest.New(t)
	face := kit.FaceOf(kit.SmallSize, fyne.TextStyle{Monospace: true})
	for text, want := range map[string]string{"abcde": "abcde", "abcdef": "abcd…", "abc def": "abc…", "": ""} {
		if got := face.Cut(text, face.Width("12345")); got != want {
			t.Errorf("Cut(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestKeyboardReachesEveryButtonOfALongPage(t *testing.T) {
	desk, column, pressed := uitest.New(t), kit.Column(8), -1
	for i := range 30 {
		column.Add(kit.NewButton(fmt.Sprint(i), func() { pressed = i }))
	}
	page := kit.Page(0, column)
	desk.Show(kit.Fill(page), 200, 200)
	for i := range 30 {
		desk.Window.Canvas().FocusNext()
		button := desk.Window.Canvas().Focused().(*kit.Button)
		button.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		if top := button.Position().Y - page.Offset.Y; pressed != i || top < 0 || top+button.Size().Height > 200 {
			t.Fatalf("at button %d: pressed %d, %v from the top", i, pressed, top)
		}
	}
}

func TestLatestSkipsOvertakenWork(t *testing.T) {
	desk := uitest.New(t)
	latest, done := kit.Latest{Loop: desk.Do}, ""
	for _, name := range []string{"a", "b", "c"} {
		latest.Run(func() func() { return func() { done += name } })
	}
	desk.Await("a and then c", func() bool { return done == "ac" })
}
