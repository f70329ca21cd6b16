package anthropic

import (
	"fmt"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/dialect"
)

func (vendor) RemoveIdentity(r *dialect.Request, removed *dialect.Removals) {
	root := r.Doc.Root()
	if !r.OwnLogin {
		removed.Remove(root, "", "metadata")
	}
	removed.Remove(root, "", "user")
	removed.Remove(root, "", dialect.ServerIdentity...)
	eachTool(root, func(tool jsontree.Value) { removed.Remove(tool, "tools[].", "user_location") })
	removed.Note(!r.OwnLogin && removeBillingBlock(root), "system[]: billing header")
	digests := map[string]string{}
	numberDigests(root.Get("safeguards"), false, digests)
	removed.Note(len(digests) > 0, "safeguards[]: text_provenance")
}

// removeBillingBlock drops the line in which Claude Code puts a digest of the
// first prompt.
func removeBillingBlock(root jsontree.Value) (removed bool) {
	system := root.Get("system")
	for _, block := range system.Elements() {
		if text := block.Get("text").Inside(); strings.HasPrefix(text, "x-anthropic-billing-header:") && !strings.Contains(text, `\n`) {
			removed = system.Remove(block)
		}
	}
	return removed
}

// numberDigests replaces Claude Code's digests of unredacted text with serial
// numbers of the same shape. Equal digests stay equal.
func numberDigests(value jsontree.Value, within bool, digests map[string]string) {
	if text := value.Text(); within && len(text) == 32 && strings.Trim(text, "0123456789abcdef") == "" {
		if digests[text] == "" {
			digests[text] = fmt.Sprintf(`"%032x"`, len(digests)+1)
		}
		value.Replace(digests[text])
	}
	for _, element := range value.Elements() {
		numberDigests(element, within, digests)
	}
	for key, child := range value.Members() {
		numberDigests(key, within, digests)
		numberDigests(child, within || strings.HasSuffix(key.Text(), "text_provenance"), digests)
	}
}
