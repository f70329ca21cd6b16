package provider

import (
	"context"
	"strings"
)

// Caller is what a server knows of who a request is for. The zero value may use
// every model, and gets no cache_salt.
type Caller struct {
	Models []string // as an Account's
	// Secret is what the cache_salt is derived from. Callers with different ones
	// share no prefix cache.
	Secret []byte
	// PerConversation keeps the conversations of one Secret apart too.
	PerConversation bool
	// Conversation is the client's own random name for it. Without one, a
	// conversation is known by its opening.
	Conversation string
}

type callerKey struct{}

// WithCaller returns a context for a request of caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

func callerOf(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// allows reports whether a list of models is empty or has model.
func allows(patterns []string, model string) bool {
	for _, pattern := range patterns {
		if matches(pattern, model) {
			return true
		}
	}
	return len(patterns) == 0
}

// matches is not path.Match, whose * stops at the slash that many names have.
func matches(pattern, name string) bool {
	literal, pattern, wild := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, literal)
	if !ok || !wild {
		return ok && name == ""
	}
	for {
		if literal, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(name, literal)
		}
		if _, name, ok = strings.Cut(name, literal); !ok {
			return false
		}
	}
}
