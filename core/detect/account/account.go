// Package account finds what names somebody's account: e-mail addresses, home folders and profile links.
package account

import "tunic/core/detect/internal/scan"

// AddTriggers adds the words at which the rules for accounts start.
func AddTriggers(x *scan.Triggers) {
	x.Add(spelledEmail, "[at]", "(at)")
	x.Add(spokenEmail, " at ")
}
