package guard

import (
	"tunic/core/base/memory"
	"tunic/core/conversation"
	"tunic/core/dialect"
)

// The memory that redacting takes, as measured on a list of different addresses.
const (
	scanPerByte     = 10
	labelPerFinding = 800
	keptPerFinding  = 400 // until the answer ends
)

// edit runs the editor within the request's share of memory. A text full of
// findings takes many times its size, so those are paid for once they are counted.
func (x *exchange) edit(request *conversation.Request, tokens int) (*conversation.Exchange, []conversation.TurnResult, error) {
	lease := memory.From(x.ctx)
	done, refusal := lease.Work(int64(tokens) * dialect.BytesPerToken * scanPerByte)
	if refusal != nil {
		return nil, nil, refusal
	}
	defer func() { done() }()
	request.Scanned = func(findings int) error {
		done()
		need := int64(findings) * labelPerFinding
		if refusal := lease.Affords(need); refusal != nil {
			return refusal
		}
		if refusal := lease.Keep(int64(findings) * keptPerFinding); refusal != nil {
			return refusal
		}
		if done, refusal = lease.Work(need); refusal != nil {
			return refusal
		}
		return nil
	}
	return x.editor.Edit(request)
}
