package trace

import (
	"cmp"
	"encoding/base64"

	"tunic/core/guard"
)

// noteFiles keeps what must outlast a request's text.
func (t *Trace) noteFiles(files []guard.File) {
	t.Files, t.Unread, t.LeftOut = nil, 0, 0 // a review can have the request redacted again
	for i, file := range files {
		if file.Fate == guard.Unread {
			t.Unread++
		} else if file.Problem != "" {
			t.LeftOut++
		}
		if i >= len(files)-maxNames {
			file.Where, file.Name, file.Picture = name(file.Where), name(file.Name), ""
			t.Files = append(t.Files, file)
		}
	}
}

// Picture returns one of Files as it went out, or nil if it is no picture or is no longer kept.
func (t Trace) Picture(index int) []byte {
	if t.request == nil {
		return nil
	}
	all := t.request.Files
	picture, err := base64.StdEncoding.DecodeString(all[len(all)-len(t.Files)+index].Picture)
	if err != nil || len(picture) == 0 {
		return nil
	}
	return picture
}

// FileTitle names a file, as in "contract.pdf (PDF, 28.5 KiB)".
func FileTitle(f guard.File) string {
	facts := Size(f.Size)
	if f.Format != "" {
		facts = f.Format + ", " + facts
	}
	return cmp.Or(f.Name, f.Where) + " (" + facts + ")"
}

// FileFate says what went out in a file's place.
func FileFate(f guard.File) string {
	hidden := "nothing to hide"
	if f.Hidden > 0 {
		hidden = Plural(f.Hidden, "place") + " hidden"
	}
	fate := map[guard.Fate]string{
		guard.Redacted:  "sent with " + hidden,
		guard.AsText:    "its text was sent, with " + hidden,
		guard.Covered:   "sent without its metadata, with " + hidden,
		guard.Unchanged: "read, and sent as it is",
		guard.LeftOut:   "left out, and the model was told",
		guard.Unread:    "sent as it is, unchecked",
	}[f.Fate]
	if f.Problem != "" {
		fate += ": " + f.Problem
	}
	return fate
}
