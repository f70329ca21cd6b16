package traces

import (
	"tunic/core/detect"
	"tunic/desktop/ui/kit"
)

// CategoryColor gives kindred categories one colour, since thirteen could not
// be told apart.
func CategoryColor(category detect.Category) kit.Color {
	switch category {
	case detect.Email, detect.Phone, detect.CNPhone:
		return kit.Blue
	case detect.Person, detect.Address:
		return kit.Violet
	case detect.CNID, detect.USSSN, detect.CreditCard, detect.IBAN:
		return kit.Accent
	case detect.IPAddress, detect.User, detect.Host:
		return kit.Teal
	case detect.Secret:
		return kit.Rose
	}
	return kit.Good
}
