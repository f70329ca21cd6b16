package scan

// A Pass is one family's reading of one text.
//
// It works in steps, each between a Checkpoint and a Rollback, and stops at the first
// step that is taken back. It changes its own state only in a step that is not Waiting,
// keeps offsets and never text, and looks back no further than LookBehind. Then every
// split of a stream gives the same findings.
type Pass interface {
	// Scan reads from a position on and reports findings to s. It returns where to go on
	// when there is more text, and the earliest position at which it may yet start a finding.
	Scan(s *Scanner, from int) (resume, hold int)
	// Shift follows the loss of the first n bytes of text.
	Shift(n int)
	// Reset forgets the text, so that the pass can read another.
	Reset()
}

// Func is a Pass that has no state.
type Func func(s *Scanner, from int) (resume, hold int)

// Scan calls f.
func (f Func) Scan(s *Scanner, from int) (resume, hold int) { return f(s, from) }

// Shift does nothing.
func (Func) Shift(int) {}

// Reset does nothing.
func (Func) Reset() {}
