// Package kit is the look of the app: its theme, and the few widgets that the
// screens are made of. Unlike Fyne's own, they lay out wrapped text in one
// pass, take their colours by name, and all work from the keyboard.
//
// Like all of Fyne, it is for the UI goroutine only.
package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"tunic/assets"
)

// Color names a colour that has a light and a dark value. The empty name is
// transparent.
type Color = fyne.ThemeColorName

// The colours. Each one from Ink on can be read as text on Paper, on Surface
// and on its own Tint.
const (
	Paper   Color = theme.ColorNameBackground
	Surface Color = "surface"
	Well    Color = "well"
	Rule    Color = theme.ColorNameSeparator
	Edge    Color = theme.ColorNameInputBorder

	Ink    Color = theme.ColorNameForeground
	Muted  Color = theme.ColorNamePlaceHolder
	Accent Color = theme.ColorNamePrimary
	Good   Color = theme.ColorNameSuccess
	Warn   Color = theme.ColorNameWarning
	Bad    Color = theme.ColorNameError
	Blue   Color = "blue"
	Violet Color = "violet"
	Teal   Color = "teal"
	Rose   Color = "rose"
)

// Text sizes. They are whole numbers because Fyne shapes text at whole sizes.
const (
	SmallSize   = 12
	BodySize    = 13
	HeadingSize = 16
	TitleSize   = 24
)

const (
	tintSuffix = "/tint"
	tintAlpha  = 0x22
)

// Tint returns a faint wash of c, to put behind text of that colour.
func Tint(c Color) Color { return c + tintSuffix }

// palette gives each colour as 0xRRGGBBAA, light and then dark.
var palette = func() map[Color][2]uint32 {
	colors := map[Color][2]uint32{
		Paper:   {0xf7f4efff, 0x191715ff},
		Surface: {0xffffffff, 0x23201dff},
		Well:    {0xefeae2ff, 0x2e2a26ff},
		Rule:    {0xe5dfd5ff, 0x36312cff},
		Edge:    {0xcfc7baff, 0x4d463fff},
		Ink:     {0x26211cff, 0xeee8e0ff},
		Muted:   {0x675f55ff, 0xaca396ff},
		Accent:  {0x9e4515ff, 0xeba565ff},
		Good:    {0x196b41ff, 0x6fcf97ff},
		Warn:    {0x7d5900ff, 0xe8c35aff},
		Bad:     {0xb0261fff, 0xff8f85ff},
		Blue:    {0x1f5bb0ff, 0x8ab8ffff},
		Violet:  {0x6d3fbdff, 0xc4a7ffff},
		Teal:    {0x0a686fff, 0x63cfd4ff},
		Rose:    {0xab2462ff, 0xff92c0ff},

		theme.ColorNameHover:               {0x5a40200f, 0xffeedd10},
		theme.ColorNamePressed:             {0x5a402020, 0xffeedd20},
		theme.ColorNameFocus:               {0xc2611f40, 0xeba56548},
		theme.ColorNameSelection:           {0xc2611f26, 0xeba5652c},
		theme.ColorNameScrollBar:           {0x5a402055, 0xffeedd48},
		theme.ColorNameScrollBarBackground: {0, 0},
		theme.ColorNameShadow:              {0x3a281030, 0x00000058},
		theme.ColorNameDisabled:            {0x9a9186ff, 0x776f65ff},
	}
	for name, same := range map[Color]Color{
		theme.ColorNameButton:              Well,
		theme.ColorNameDisabledButton:      Well,
		theme.ColorNameHeaderBackground:    Well,
		theme.ColorNameInputBackground:     Surface,
		theme.ColorNameMenuBackground:      Surface,
		theme.ColorNameOverlayBackground:   Surface,
		theme.ColorNameForegroundOnPrimary: Surface,
		theme.ColorNameHyperlink:           Accent,
	} {
		colors[name] = colors[same]
	}
	for _, name := range textColors {
		c := colors[name]
		colors[Tint(name)] = [2]uint32{c[0]&^0xff | tintAlpha, c[1]&^0xff | tintAlpha}
	}
	colors[Tint(Warn)] = [2]uint32{0xffbe1e38, colors[Tint(Warn)][1]} // a wash of so dark a yellow is grey
	return colors
}()

var textColors = []Color{Ink, Muted, Accent, Good, Warn, Bad, Blue, Violet, Teal, Rose}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            BodySize,
	theme.SizeNameInnerPadding:    7,
	theme.SizeNamePadding:         3,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     radius,
	theme.SizeNameSelectionRadius: radius,
	theme.SizeNameScrollBar:       10,
	theme.SizeNameScrollBarSmall:  4,
}

var (
	regularFont = fyne.NewStaticResource("Inter-Regular.otf", assets.RegularFont)
	boldFont    = fyne.NewStaticResource("Inter-SemiBold.otf", assets.BoldFont)
	// Fyne cuts the underscore off its own monospaced font, and every label has one.
	monoFont = fyne.NewStaticResource("NotoSansMono-Regular.ttf", assets.MonoFont)
)

// Theme is Tunic's theme. It follows the system's light or dark setting.
type Theme struct{}

// Color implements fyne.Theme.
func (Theme) Color(name Color, variant fyne.ThemeVariant) color.Color {
	pair, ok := palette[name]
	if !ok {
		return theme.DefaultTheme().Color(name, variant)
	}
	c := pair[0]
	if variant == theme.VariantDark {
		c = pair[1]
	}
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

// Font implements fyne.Theme.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace:
		return monoFont
	case style.Symbol:
		return theme.DefaultTheme().Font(style)
	case style.Bold:
		return boldFont
	}
	return regularFont
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// Resolve returns a colour's present value.
func Resolve(name Color) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.Color(name)
}
