package redact

import (
	"encoding/json"
	"errors"
	"slices"

	"tunic/core/detect"
)

// Effect is what a Change does. The numbers are stored.
type Effect uint8

// The effects.
const (
	Hidden   Effect = iota // a value gave way to labels or a mask
	Watched                // a value was found and left
	Renamed                // a look-alike gave way to a label
	Restored               // a label gave way to its value
	Reverted               // in an earlier answer, what Tunic wrote gave way to what the model did
)

// Change is one finding or one restored label.
type Change struct {
	Start    int
	End      int
	Text     string // what stands there now, unless the effect is Watched
	Effect   Effect
	Label    string // the labels of all its parts, or the mask
	Category detect.Category
	Rule     string
}

// Changes are those of one text, in order. As JSON they take little more than their texts.
type Changes []Change

type packedChanges struct {
	Kinds []changeKind `json:"k"`
	// Places has three numbers a change: how far after the last it starts, its length, and its kind.
	Places []int          `json:"p"`
	Texts  []string       `json:"t"`
	Labels map[int]string `json:"l,omitempty"` // where not the same as the text
}

type changeKind struct {
	Effect   Effect          `json:"e,omitempty"`
	Category detect.Category `json:"c,omitempty"`
	Rule     string          `json:"r,omitempty"`
}

// MarshalJSON packs the changes.
func (changes Changes) MarshalJSON() ([]byte, error) {
	packed := packedChanges{Places: make([]int, 0, 3*len(changes)), Texts: make([]string, len(changes)), Labels: map[int]string{}}
	end := 0
	for i, c := range changes {
		kind := changeKind{c.Effect, c.Category, c.Rule}
		if !slices.Contains(packed.Kinds, kind) {
			packed.Kinds = append(packed.Kinds, kind)
		}
		packed.Places, end = append(packed.Places, c.Start-end, c.End-c.Start, slices.Index(packed.Kinds, kind)), c.End
		if packed.Texts[i] = c.Text; c.Label != c.Text {
			packed.Labels[i] = c.Label
		}
	}
	return json.Marshal(packed)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (changes *Changes) UnmarshalJSON(data []byte) error {
	var packed packedChanges
	if err := json.Unmarshal(data, &packed); err != nil {
		return err
	}
	*changes = make(Changes, len(packed.Texts))
	end := 0
	for i, text := range packed.Texts {
		if len(packed.Places) < 3*i+3 || uint(packed.Places[3*i+2]) >= uint(len(packed.Kinds)) {
			return errors.New("a list of changes is damaged")
		}
		start, kind := end+packed.Places[3*i], packed.Kinds[packed.Places[3*i+2]]
		label, differs := packed.Labels[i]
		if end = start + packed.Places[3*i+1]; !differs {
			label = text
		}
		(*changes)[i] = Change{start, end, text, kind.Effect, label, kind.Category, kind.Rule}
	}
	return nil
}
