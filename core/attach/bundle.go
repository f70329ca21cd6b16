package attach

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"unicode"

	"tunic/core/attach/layout"
	"tunic/core/attach/office"
)

// Bundle reads a payload that can go out only as it is, such as the ZIP file of
// a skill, so that what it holds can be checked. Its Text is the names of the
// files in it and all that Read gets from them. It has a Problem if one of them
// cannot be read, since that one would go out unchecked.
func Bundle(ctx context.Context, data []byte) *File {
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, errSlow)
	defer cancel()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		file := Read(ctx, data)
		file.HasMetadata = file.Kind > Text
		return file
	}
	refused := func(why error) *File { return &File{Format: "ZIP", Size: len(data), Problem: why} }
	var unpacked uint64
	for _, member := range archive.File {
		if unpacked += min(member.UncompressedSize64, office.MaxUnpacked+1); unpacked > office.MaxUnpacked {
			return refused(office.ErrTooLarge)
		}
	}
	var text layout.Text
	hasMetadata := false
	for i, member := range archive.File {
		inside := readMember(ctx, member)
		if inside.Problem != nil {
			return refused(fmt.Errorf("file number %d in it cannot be read: %w", i+1, inside.Problem))
		}
		hasMetadata = hasMetadata || inside.Kind > Text
		text.Heading(member.Name)
		text.Add(inside.Text)
		if err := text.Err(); err != nil {
			return refused(err)
		}
		if ctx.Err() != nil {
			return refused(context.Cause(ctx))
		}
	}
	return &File{Kind: Document, Format: "ZIP", Size: len(data), Text: text.String(), HasMetadata: hasMetadata}
}

var errPacked = errors.New("it is locked or damaged")

func readMember(ctx context.Context, member *zip.File) *File {
	content, err := member.Open()
	if err != nil {
		return &File{Problem: errPacked}
	}
	defer content.Close()
	data := make([]byte, member.UncompressedSize64)
	if _, err := io.ReadFull(content, data); err != nil {
		return &File{Problem: errPacked}
	}
	file := Read(ctx, data)
	switch name := path.Base(member.Name); {
	case file.Format != "binary":
	case strings.HasPrefix(http.DetectContentType(data), "font/"):
		return &File{Kind: Text}
	case name == ".DS_Store", strings.HasPrefix(name, "._"), path.Ext(name) == ".pyc":
		return &File{Kind: Text, Text: printable(data)} // these slip into archives, and their texts are not packed
	}
	return file
}

// printable returns the runs of text in data, each on a line. UTF-16 counts too.
func printable(data []byte) string {
	const shortest = 6
	var text strings.Builder
	for run := range bytes.FieldsFuncSeq(bytes.ReplaceAll(data, []byte{0}, nil), func(r rune) bool { return r == unicode.ReplacementChar || !unicode.IsPrint(r) }) {
		if len(run) >= shortest {
			text.WriteString(string(run) + "\n")
		}
	}
	return text.String()
}
