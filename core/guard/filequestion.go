package guard

import (
	"context"
	"time"

	"tunic/core/attach"
	"tunic/core/base/lru"
)

// askTime bounds the wait for a user who is away, however many files a request has.
const askTime = 2 * time.Minute

// FileMemory is what a Guard keeps of files. It is safe for concurrent use.
type FileMemory struct {
	reader *attach.Reader
	passes *lru.Cache[[2]uint64, bool] // the user's answers
}

// NewFileMemory returns an empty FileMemory.
func NewFileMemory() *FileMemory {
	return &FileMemory{reader: attach.NewReader(), passes: lru.New[[2]uint64, bool](1 << 20)}
}

// Clear forgets the files' contents, and which of them the user let pass.
func (m *FileMemory) Clear() {
	m.reader.Clear()
	m.passes.Clear()
}

// FileQuestion is about a file that can go out only unchecked.
type FileQuestion struct {
	Name     string // as the tool gave it; often empty
	Format   string
	Size     int
	Problem  string
	NeedsOCR bool // the Problem is that tesseract is missing
}

// userLetsPass asks once for each file, since its history brings it again on every turn.
func (x *exchange) userLetsPass(ctx context.Context, a *attachment, problem string) bool {
	if x.config.AskFile == nil {
		return false
	}
	passes, asked := x.files.passes.Get(a.source.ID())
	if !asked {
		if x.askUntil.IsZero() {
			x.askUntil = time.Now().Add(askTime)
		}
		waiting, cancel := context.WithDeadline(ctx, x.askUntil)
		defer cancel()
		passes = waiting.Err() == nil && x.config.AskFile(waiting, FileQuestion{a.Name.Text(), a.file.Format, a.file.Size, problem, a.file.NeedsOCR()})
		if ctx.Err() == nil {
			x.files.passes.Put(a.source.ID(), passes, 0)
		}
	}
	return passes
}
