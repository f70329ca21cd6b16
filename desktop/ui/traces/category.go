package traces

import (
	"tunic/core/detect"
	"tunic/desktop/ui/kit"
)

var groupColors = map[detect.Group]kit.Color{
	detect.OwnGroup: kit.Good, detect.ContactGroup: kit.Blue, detect.PersonalGroup: kit.Violet,
	detect.DocumentGroup: kit.Accent, detect.MachineGroup: kit.Teal, detect.CredentialGroup: kit.Rose,
}

// CategoryColor gives kindred categories one colour, since twenty could not be told apart.
func CategoryColor(category detect.Category) kit.Color {
	return groupColors[detect.Describe(category).Group]
}
