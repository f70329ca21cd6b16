package tagger

import _ "embed"

// Label is what a word is a name of.
type Label uint8

// The labels.
const (
	Other Label = iota
	Person
	Organisation
	Place
	Labels // how many there are
)

// Model is a table of Slots slots. Each is a Feature's fingerprint and its weights for
// Person, Organisation and Place, as signed bytes. Other always weighs nothing.
type Model string

const (
	// Slots is the size of a Model.
	Slots = 1 << 18
	// Unit is the weight that multiplies a label's odds by e.
	Unit = 32
)

//go:embed weights.bin
var weights string

// Trained is the model that "make train" wrote.
func Trained() Model { return Model(weights) }

// Slot returns where the feature's weights are, if the model has them.
func (f Feature) Slot() int { return int(f>>8) % Slots }

// Fingerprint tells the feature from most others of its slot.
func (f Feature) Fingerprint() byte { return byte(f) }

type scores [Labels]int32

func (m Model) sum(features []Feature) (sum scores) {
	var person, organisation, place int32
	for _, f := range features {
		slot := m[4*f.Slot():][:4]
		// All ones if the fingerprint matches. A branch would often be mispredicted.
		mask := (int32(slot[0]^f.Fingerprint()) - 1) >> 31
		person += int32(int8(slot[1])) & mask
		organisation += int32(int8(slot[2])) & mask
		place += int32(int8(slot[3])) & mask
	}
	return scores{0, person, organisation, place}
}

// Token is a candidate word as the model sees it.
type Token struct {
	Start, End int
	Features   []Feature
	Edges      [Labels][2]Feature // by the label of the word before; none for Other or a run's first word
}
