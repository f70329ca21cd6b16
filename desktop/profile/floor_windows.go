package profile

import (
	"cmp"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// floorPath starts from the drive of Windows itself, since a user can change %ProgramData%, and also
// the %SystemDrive% from which Windows works that folder out.
func floorPath() string {
	system, _ := windows.GetSystemWindowsDirectory()
	return filepath.Join(cmp.Or(filepath.VolumeName(system), "C:")+`\`, "ProgramData", "Tunic", "policy.yaml")
}
