// Package assets holds Tunic's icons and typefaces. The PNG files come from the
// SVG files beside them, through render.sh.
package assets

import (
	"embed"
	"fmt"
)

// AppIcon is the application's icon, as a PNG.
//
//go:embed tunic.png
var AppIcon []byte

// RegularFont is Inter, under the licence in fonts/OFL.txt.
//
//go:embed fonts/Inter-Regular.otf
var RegularFont []byte

// BoldFont is Inter's semibold weight.
//
//go:embed fonts/Inter-SemiBold.otf
var BoldFont []byte

// MonoFont is Noto Sans Mono, under the same licence.
//
//go:embed fonts/NotoSansMono-Regular.ttf
var MonoFont []byte

//go:embed tray/*.png
var tray embed.FS

// TrayIcon names a state's icon. The shapes differ as well as the colours.
type TrayIcon string

// The tray icons.
const (
	Protected TrayIcon = "protected" // a whole onion
	Busy      TrayIcon = "busy"      // with a dot
	Exposed   TrayIcon = "exposed"   // an outline: direct or demo
	Paused    TrayIcon = "paused"    // grey, with two bars
	Fault     TrayIcon = "fault"     // grey, with an exclamation mark

	Anonymous     TrayIcon = "anonymous"      // violet, with a mask
	AnonymousBusy TrayIcon = "anonymous-busy" // the same, with a dot
)

// PNG returns the icon for a dark or a light desktop.
func (i TrayIcon) PNG(dark bool) []byte {
	variant := "light"
	if dark {
		variant = "dark"
	}
	data, err := tray.ReadFile(fmt.Sprintf("tray/%s-%s.png", i, variant))
	if err != nil {
		panic(err) // the files are compiled in
	}
	return data
}
