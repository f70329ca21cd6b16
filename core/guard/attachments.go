package guard

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tunic/core/attach"
	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/jsontree"
	"tunic/core/dialect"
	"tunic/core/privacy"
)

// A request's files are redacted in three steps. This file reads each and puts
// its text where its base64 stood. The request is then redacted as any other, so
// a file's values are numbered, remembered and restored with the conversation's.
// Last, standin.go turns each text into what goes out.

const (
	// maxFiles is above what any provider takes in one request.
	maxFiles = 2000
	// filesAtOnce is how many of one request's files may be read side by side.
	filesAtOnce = 4
)

// attachment is one of a request's files on its way through the guard.
type attachment struct {
	dialect.Attachment
	original string // the payload's JSON
	urlType  string // as the data URL gives it
	isURL    bool
	source   attach.Source
	file     *attach.File // nil if it passes unread
}

// openFiles returns the request's files, and the request with their text in their place.
func (x *exchange) openFiles(ctx context.Context, request *dialect.Request) (*dialect.Request, []attachment, *fault.Error) {
	policy := x.config.Policy.Attachments
	inspects := policy != privacy.PassFiles && (x.editor.Redactor.Hide != nil || x.editor.Redactor.Watch != nil)
	if !inspects && policy != privacy.BlockFiles && x.call.Watcher == nil {
		return request, nil, nil
	}
	var files []attachment
	for _, a := range request.Attachments() {
		if a.Handling != dialect.Returned {
			files = append(files, attachment{Attachment: a, original: a.Payload.Raw()})
		}
	}
	switch {
	case len(files) > 0 && policy == privacy.BlockFiles:
		x.outcome.Blocked = true
		return nil, nil, x.refuse("attachment_blocked", files[0].Where+" is an attached file, and policy.attachments is block")
	case len(files) == 0 || !inspects:
		return request, files, nil
	case len(files) > maxFiles:
		return nil, nil, x.refuse("too_many_attachments", fmt.Sprintf("the request has more than the limit of %d attached files", maxFiles))
	}
	if refusal := x.readFiles(ctx, files); refusal != nil {
		return nil, nil, refusal
	}
	for i := range files {
		if refusal := x.settle(ctx, &files[i]); refusal != nil {
			return nil, nil, refusal
		}
		if a := files[i]; a.file != nil {
			// The space keeps a text that looks like base64 from passing for a file.
			a.Payload.Replace(jsontree.Quote(a.file.Text + " "))
		}
	}
	opened, refusal := request.Reparse(x.config.Hop)
	if refusal != nil {
		return nil, nil, refusal
	}
	x.fileTexts = map[int]bool{}
	for i := range files {
		files[i].Attachment = files[i].In(opened.Doc)
		x.fileTexts[files[i].Payload.Start()] = true
	}
	return opened, files, nil
}

func (x *exchange) readFiles(ctx context.Context, files []attachment) *fault.Error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	var size atomic.Int64
	for i := range files {
		group.Go(func() (err error) {
			a := &files[i]
			encoded, urlType, isURL := a.Content()
			a.source, a.urlType, a.isURL = attach.NewSource(x.call.Scope, encoded), urlType, isURL
			if a.Handling == dialect.Whole {
				a.source = a.source.AsBundle()
			}
			if a.file, err = x.files.reader.Read(ctx, a.source); err == nil && size.Add(int64(len(a.file.Text))) > httpx.MaxRequest {
				return fault.New(x.config.Hop, http.StatusRequestEntityTooLarge, "body_too_large",
					fmt.Sprintf("the text of the attached files is longer than %d MiB", httpx.MaxRequest>>20))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return fault.From(err, x.config.Hop)
	}
	return nil
}

// settle decides on a file that was not read in full. It passes, or is left
// out, or stops the request.
func (x *exchange) settle(ctx context.Context, a *attachment) *fault.Error {
	problem := a.file.Problem
	switch {
	case problem == nil:
	case x.editor.Redactor.Hide == nil, x.userLetsPass(ctx, a, problem.Error()):
		a.file = nil
	case x.config.RefuseUnreadable, a.Handling != dialect.Replaceable:
		return x.refuse("unreadable_attachment", fmt.Sprintf("the file in %s cannot be checked: %v; to send files unread, set policy.attachments to pass", a.Where, problem))
	}
	return nil
}
