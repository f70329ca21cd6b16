// Package alias hides values in the names that a client chooses, such as those of
// its tools. A provider checks their spelling and matches one use with another,
// so acme_search goes out as TERM_1_search wherever it stands, and comes back whole.
package alias

import (
	"cmp"
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/conversation"
	"tunic/core/detect"
	"tunic/core/dialect"
	"tunic/core/markup"
	"tunic/core/redact"
)

// Remark marks a turn with a name that is Needed.
const Remark = "alias"

// Needed reports whether a leaf is a name, or an id made from one, that holds a
// value. Only those are redacted, so that other names cost a request nothing.
func Needed(leaf *dialect.Leaf, detectors redact.Detectors) bool {
	if leaf.Form != dialect.Chosen && leaf.Form != dialect.Handle {
		return false
	}
	name := leaf.Value.Text()
	return slices.ContainsFunc([]*detect.Detector{detectors.Hide, detectors.Watch}, func(d *detect.Detector) bool {
		return d != nil && slices.ContainsFunc(d.Find("", name), func(f detect.Finding) bool {
			return leaf.Form == dialect.Chosen || isSpeltOut(name, f)
		})
	})
}

// isSpeltOut tells a value in an id, as in acme_search-1736, from the chance look
// of the random part, which the provider may have to know again.
func isSpeltOut(id string, f detect.Finding) bool {
	const separators = "_-.:|/"
	if detect.Describe(f.Category).Group != detect.OwnGroup && !slices.Contains([]detect.Category{detect.User, detect.Host, detect.Person}, f.Category) {
		return false
	}
	before, after := id[:f.Start], id[f.End:]
	if end := strings.IndexAny(after, separators); end >= 0 {
		after = after[:end]
	}
	return !strings.ContainsAny(before[strings.LastIndexAny(before, separators)+1:]+after, "0123456789")
}

// Names gives each name that was changed for what went out in its place. It is
// nil for a request with none.
type Names map[string]string

var errAlike = &dialect.Refusal{Code: "hidden_name", Message: "two names, such as those of tools, are the same once their values are hidden; " +
	"rename one, or add its value to those that are never hidden"}

// Settle makes each name's changes the same wherever it stands in the turns:
// those of its first place that has any.
func Settle(turns []dialect.Turn, results []conversation.TurnResult) (Names, *dialect.Refusal) {
	if !slices.ContainsFunc(results, isMarked) {
		return nil, nil
	}
	changes := map[string][]redact.Change{} // by name as it is written, as ranges of that
	places := make([][]place, len(turns))
	for i, turn := range turns {
		places[i] = placesIn(turn)
		results[i].Changes = slices.DeleteFunc(markup.SortByPlace(results[i].Changes), takeFrom(places[i]))
		for _, p := range places[i] {
			if changes[p.name] == nil {
				changes[p.name] = p.changes
			}
		}
	}
	names, taken := Names{}, map[string]string{}
	for written, own := range changes {
		name, sent := jsontree.Unescape(written), jsontree.Unescape(redact.Apply(written, own))
		if other, used := taken[sent]; used && other != name {
			return nil, errAlike
		}
		if taken[sent] = name; sent != name {
			names[sent] = strings.Clone(name)
		}
	}
	for i := range turns {
		for _, p := range places[i] {
			for _, change := range changes[p.name] {
				change.Start, change.End = change.Start+p.start, change.End+p.start
				results[i].Changes = append(results[i].Changes, change)
			}
		}
	}
	return names, nil
}

func isMarked(result conversation.TurnResult) bool {
	return slices.ContainsFunc(result.Remarks, func(r conversation.Remark) bool { return r.What == Remark })
}

// place is a name in a turn.
type place struct {
	name    string
	start   int
	changes []redact.Change
}

// placesIn returns a turn's names in the order of their bytes.
func placesIn(turn dialect.Turn) (places []place) {
	turn.Walk(func(leaf *dialect.Leaf) {
		if isName(leaf) {
			name, start := leaf.Text()
			places = append(places, place{name: name, start: start - turn.Value.Start()})
		}
	})
	slices.SortFunc(places, func(a, b place) int { return a.start - b.start })
	return places
}

func isName(leaf *dialect.Leaf) bool {
	return leaf.Form == dialect.Chosen || leaf.Form == dialect.Reference || leaf.Form == dialect.Handle
}

// takeFrom returns a function that moves a change into the place that holds it, if one does.
func takeFrom(places []place) func(redact.Change) bool {
	return func(change redact.Change) bool {
		after, _ := slices.BinarySearchFunc(places, change.Start+1, func(p place, start int) int { return p.start - start })
		if after == 0 {
			return false
		}
		p := &places[after-1]
		if change.Start, change.End = change.Start-p.start, change.End-p.start; change.End > len(p.name) {
			return false
		}
		// An earlier answer may have had the same text, with brackets, outside a name.
		change.Text = strings.NewReplacer("[", "", "]", "").Replace(change.Text)
		p.changes = append(p.changes, change)
		return true
	}
}

// Restore gives a name in an answer the spelling that the client knows.
func (n Names) Restore(leaf *dialect.Leaf) {
	if len(n) > 0 && isName(leaf) {
		if name, changed := n[leaf.Value.Text()]; changed {
			leaf.Value.Replace(jsontree.Quote(name))
		}
	}
}

// Tool returns the client's name for the tool of a dialect.CallPart.
func (n Names) Tool(called string) string {
	if name, changed := n[called]; changed {
		return name
	}
	at := strings.LastIndex(called, "__") // after a namespace, which may end in those too
	if len(n) == 0 || at < 0 {
		return called
	}
	namespace, tool := called[:at], called[at+len("__"):]
	return strings.TrimSuffix(cmp.Or(n[namespace+"__"], n[namespace], namespace), "__") + "__" + cmp.Or(n[tool], tool)
}
