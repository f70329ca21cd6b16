// Package account finds what names somebody's account: e-mail addresses, home folders and profile links.
package account

import (
	"slices"

	"tunic/core/detect/internal/scan"
)

// AddTriggers adds the words at which the rules for accounts start.
func AddTriggers(x *scan.Triggers) {
	x.Add(spelledEmail, "[at]", "(at)")
	x.Add(spokenEmail, " at ")
	x.Add(dottedEmail, "[dot]", "(dot)", " dot ")
	x.Add(homeFolder, homeFolders...)
	x.Add(profileLink, slices.Concat(profileSites, forges)...)
}
