package release

import "strings"

// HoldsReason reports whether a text quotes why a call was withheld or stopped.
// The labels that such a reason names are Tunic's, and no words of the user's.
func HoldsReason(text string) bool { return strings.Contains(text, " this call, and nothing ran: ") }
