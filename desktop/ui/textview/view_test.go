package textview

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"pgregory.net/rapid"

	"tunic/desktop/ui/kit"
	"tunic/test/uitest"
)

func both(left, right string) Block { return Block{Sides: [2]Side{{Text: left}, {Text: right}}} }

func open(t *testing.T, at Place, blocks ...Block) (*uitest.Desk, *View) {
	desk, view := uitest.New(t), New()
	desk.Show(view, 800, 300)
	view.Open(blocks, at)
	return desk, view
}

func numbered(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "line %d of a long text.\n", i)
	}
	return text.String()
}

func TestRowsHoldEveryByteAndFit(t *testing.T) {
	uitest.New(t)
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "\n", "\r\n", "\t", "中文", "，", "é", "\xff", "\u202e", strings.Repeat("x", 90)})
	text := rapid.Map(rapid.SliceOf(pieces), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		block, width := both(text.Draw(t, "left"), text.Draw(t, "right")), rapid.Float32Range(60, 500).Draw(t, "width")
		rows := layOut(nil, []Block{block}, face(), width)
		for s, side := range block.Sides {
			var joined string
			for _, r := range rows {
				line := side.Text[r.spans[s].start:r.spans[s].end]
				if got := face().Width(strings.TrimRight(line, " \n")); got > width {
					t.Fatalf("%q is %v wide", line, got)
				}
				joined += line
			}
			if joined != side.Text {
				t.Fatalf("rows hold %q", joined)
			}
		}
	})
}

func TestSidesStayLevelPastAValueOfManyLines(t *testing.T) {
	uitest.New(t)
	block := both("a\nKEY\nKEY\nKEY\nnext", "a\n[SECRET_1]\nnext")
	block.Sides[0].Highlights = []Highlight{{Start: 2, End: 13, Color: kit.Rose}}
	rows := layOut(nil, []Block{block}, face(), 300)
	last := rows[len(rows)-1]
	for s, side := range block.Sides {
		if got := side.Text[last.spans[s].start:last.spans[s].end]; got != "next" {
			t.Errorf("side %d ends with %q", s, got)
		}
	}
}

func TestDrawsOnlyWhatIsInView(t *testing.T) {
	long := numbered(40_000)
	desk, view := open(t, Place{Block: 1}, both(long, long), both("the newest turn\n"+long, long))
	desk.See("the newest turn")
	if n := len(uitest.All[*canvas.Text](desk)); n > 50 {
		t.Errorf("%d pieces of text are drawn", n)
	}
	desk.Window.Resize(fyne.NewSize(300, 300))
	desk.See("the newest turn")
	view.sheet.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	desk.See("line 39999")
}

func TestUpdateFollowsTheEndOnlyFromTheEnd(t *testing.T) {
	desk, view := open(t, Place{}, both("a", "a"))
	touched := false
	view.OnTouched = func() { touched = true }
	view.Update([]Block{both(numbered(100), "")})
	desk.See("line 99 ")
	if touched {
		t.Error("following counted as the user's scrolling")
	}
	view.scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, 1e6)})
	view.Update([]Block{both(numbered(200), "")})
	if !desk.Shows("line 0 of") || !touched {
		t.Errorf("touched is %v, and the view moved to:\n%s", touched, desk.Words())
	}
}

func TestSelectAndCopy(t *testing.T) {
	block := both("mail ada@example.org 你好\nsecond", "mail [EMAIL_1] 你好\nsecond")
	block.Sides[0].Highlights = []Highlight{{Start: 5, End: 20, Color: kit.Blue}}
	desk, view := open(t, Place{}, block, both("third", "fourth"))
	point := func(side int, after string, row float32) fyne.PointEvent {
		at := fyne.NewPos(view.left(side)+face().Width(after), topMargin+(row+0.5)*face().LineHeight())
		return fyne.PointEvent{Position: at, AbsolutePosition: at}
	}
	drag := func(from, to fyne.PointEvent) {
		view.sheet.MouseDown(&desktop.MouseEvent{PointEvent: from, Button: desktop.MouseButtonPrimary})
		view.sheet.Dragged(&fyne.DragEvent{PointEvent: to})
	}
	doubleTap := func(at fyne.PointEvent) { view.sheet.DoubleTapped(&at) }
	for want, act := range map[string]func(){
		"[EMAIL_1] 你":     func() { drag(point(1, "mail ", 0), point(1, "mail [EMAIL_1] 你", 0)) },
		"cond\n\nthi":     func() { drag(point(0, "thi", 3), point(0, "se", 1)) },
		"ada@example.org": func() { doubleTap(point(0, "mail ada", 0)) },
		"second":          func() { doubleTap(point(0, "sec", 1)) },
		"mail [EMAIL_1] 你好\nsecond\n\nfourth": func() {
			view.sheet.TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
			view.sheet.TypedShortcut(&fyne.ShortcutSelectAll{})
		},
	} {
		act()
		view.sheet.TypedShortcut(&fyne.ShortcutCopy{})
		if got := desk.App.Clipboard().Content(); got != want {
			t.Errorf("copied %q, want %q", got, want)
		}
	}
}

func TestInvisibleCharactersAreShown(t *testing.T) {
	desk, _ := open(t, Place{}, both("a\u202eb\x1bc", ""))
	desk.See("a·b·c")
}

func TestTheOpeningPlaceStaysInSightWhenTheViewShrinks(t *testing.T) {
	desk, _ := open(t, Place{Block: 1}, both(numbered(100), ""), both("the newest", ""))
	desk.Window.Resize(fyne.NewSize(800, 60))
	if !desk.Shows("the newest") {
		t.Errorf("the screen says:\n%s", desk.Words())
	}
}
