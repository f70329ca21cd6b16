package attach

import (
	"archive/zip"
	"bytes"
	"context"
	"io"

	"tunic/core/attach/layout"
	"tunic/core/attach/office"
)

// Bundle reads a payload that can go out only as it is, such as the ZIP file of
// a skill, so that what it holds can be checked. Its Text is the names of the
// files in it and all that Read gets from them. It has a Problem only past a limit.
func Bundle(ctx context.Context, data []byte) *File {
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, errSlow)
	defer cancel()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		single := Read(ctx, data)
		return &File{Kind: Document, Format: single.Format, Size: len(data), Text: single.Text}
	}
	refused := func(why error) *File { return &File{Format: "ZIP", Size: len(data), Problem: why} }
	var unpacked uint64
	for _, member := range archive.File {
		if unpacked += min(member.UncompressedSize64, office.MaxUnpacked+1); unpacked > office.MaxUnpacked {
			return refused(office.ErrTooLarge)
		}
	}
	var text layout.Text
	for _, member := range archive.File {
		text.Heading(member.Name)
		text.Add(memberText(ctx, member))
		if err := text.Err(); err != nil {
			return refused(err)
		}
		if ctx.Err() != nil {
			return refused(context.Cause(ctx))
		}
	}
	return &File{Kind: Document, Format: "ZIP", Size: len(data), Text: text.String()}
}

// memberText returns "" for a file that cannot be read, such as a font.
func memberText(ctx context.Context, member *zip.File) string {
	content, err := member.Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	data := make([]byte, member.UncompressedSize64)
	if _, err := io.ReadFull(content, data); err != nil {
		return ""
	}
	return Read(ctx, data).Text
}
