package host

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
)

// AppID names the app to the desktop.
const AppID = "app.tunic.desktop"

// HiddenFlag is how the app is started at login: in the tray, with no window.
const HiddenFlag = "--hidden"

// autostartEntry returns a freedesktop.org desktop entry that runs program.
func autostartEntry(program string) []byte {
	// The specification escapes twice: as an argument, and then as a value.
	argument := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", `$`, `\$`, `%`, `%%`).Replace(program)
	value := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(argument)
	return fmt.Appendf(nil, "[Desktop Entry]\nType=Application\nName=Tunic\nIcon=tunic\nExec=\"%s\" %s\n", value, HiddenFlag)
}

// launchAgent returns a launchd property list that runs program at login.
func launchAgent(program string) []byte {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(program)) // a Buffer takes every write
	return fmt.Appendf(nil, `%s<plist version="1.0"><dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array><string>%s</string><string>%s</string></array>
	<key>RunAtLoad</key><true/>
	<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`, xml.Header, AppID, &escaped, HiddenFlag)
}
