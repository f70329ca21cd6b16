package guard

import (
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/privacy"
	"tunic/core/redact"
)

// checkLabelled refuses a turn with a label where the work cannot come out right:
// in a URL that the provider goes to, or in a name that would not come back.
func (x *exchange) checkLabelled(turn dialect.Turn, changes markup.ByPlace) (refusal *dialect.Refusal) {
	if len(changes) == 0 {
		return nil
	}
	restores := x.config.Policy.Restore && x.config.Policy.Mode != privacy.Mask
	turn.Walk(func(leaf *dialect.Leaf) {
		if refusal != nil || leaf.Form != dialect.URL && leaf.Form != dialect.Identifier || x.fileTexts[leaf.Value.Start()] {
			return
		}
		text, start := leaf.Text()
		for _, change := range changes.Within(start, len(text)) {
			if change.Effect != redact.Hidden {
				continue
			}
			holds := turn.Where() + leaf.Where() + " holds a hidden value (" + string(change.Category) + ")"
			if leaf.Form == dialect.URL {
				refusal = &dialect.Refusal{Code: "hidden_url", Message: holds + ", and the provider cannot go to an address with a label in it; " +
					"send the content itself, or add the value to those that are never hidden"}
			} else if !restores || change.Category == detect.Secret {
				refusal = &dialect.Refusal{Code: "hidden_name", Message: holds + " in a name that the tool needs back, and it would not be restored; " +
					"rename it, or add the value to those that are never hidden"}
			}
		}
	})
	return refusal
}
