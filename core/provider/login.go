package provider

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/dialect"
)

// Login is a tool's own credential, on its way to an Account with OwnLogin. No
// other account is shown it, and it lasts for one request.
type Login struct {
	header http.Header
	query  url.Values
	answer http.Header

	Sent []string // the names of the headers that were passed on
}

// credentialHeaders can hold a login.
var credentialHeaders = []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key", "Api-Key"}

// loginHeaders say which account, product and session a login is used for.
// Codex's turn metadata is not among them, since it holds paths and git remotes.
var loginHeaders = []string{
	"User-Agent", "X-App", "X-Claude-Code-Session-Id", "Anthropic-Dangerous-Direct-Browser-Access",
	"Chatgpt-Account-Id", "Originator", "Version", "Session-Id", "X-Codex-Turn-State", "Openai-Organization", "Openai-Project",
}

// answerPrefixes begin the headers from which a tool shows its plan's usage, or that it must send back.
var answerPrefixes = []string{"Anthropic-Ratelimit-", "X-Ratelimit-", "X-Codex-", "Request-Id", "X-Request-Id", "Www-Authenticate"}

// NewLogin returns the login in r, or nil if it has none. isOurs tells the
// sidecar's own key, which is left behind. The provider's headers for the tool
// are added to answer.
func NewLogin(r *http.Request, isOurs func(key string) bool, answer http.Header) *Login {
	l := &Login{header: http.Header{}, query: r.URL.Query(), answer: answer}
	for _, name := range credentialHeaders {
		if value := r.Header.Get(name); value != "" && !isOurs(value) && !isOurs(bareToken(value)) {
			l.header.Set(name, value)
		}
	}
	if len(l.header) == 0 {
		return nil
	}
	for _, name := range loginHeaders {
		if values := r.Header[name]; values != nil {
			l.header[name] = values
		}
	}
	return l
}

// bareToken takes off a scheme such as Bearer.
func bareToken(value string) string {
	if _, token, ok := strings.Cut(value, " "); ok {
		return strings.TrimSpace(token)
	}
	return value
}

type loginKey struct{}

// WithLogin returns a context for the request that login came with.
func WithLogin(ctx context.Context, login *Login) context.Context {
	return context.WithValue(dialect.WithOwnLogin(ctx), loginKey{}, login)
}

// LoginOf returns the request's Login, or nil.
func LoginOf(ctx context.Context) *Login {
	login, _ := ctx.Value(loginKey{}).(*Login)
	return login
}

// loginFor returns the Login that the account may be shown, or an empty one.
func (a *account) loginFor(r *http.Request) *Login {
	if login := LoginOf(r.Context()); login != nil && a.OwnLogin {
		return login
	}
	return &Login{}
}

func (l *Login) addTo(header http.Header) {
	for name, values := range l.header {
		header[name], l.Sent = values, append(l.Sent, name)
	}
}

func (l *Login) takeAnswer(header http.Header) {
	if l.answer == nil {
		return
	}
	for name, values := range header {
		if slices.ContainsFunc(answerPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			l.answer[name] = values
		}
	}
}

// secrets returns what must not come back in an error, since errors are traced.
func (l *Login) secrets() (values []string) {
	for _, name := range credentialHeaders {
		values = append(values, l.header.Get(name))
	}
	return values
}

// keepLoginApart leaves a request either to the one account that takes the
// tool's login, or to those with keys, so that a failure never changes who pays.
func (d *delivery) keepLoginApart(accounts []*account) ([]*account, *fault.Error) {
	switch {
	case !accounts[0].OwnLogin:
		return slices.DeleteFunc(accounts, func(a *account) bool { return a.OwnLogin }), nil
	case LoginOf(d.r.Context()) == nil:
		return nil, fault.New(d.options.Hop, http.StatusUnauthorized, "no_own_login",
			"this profile passes on the tool's own login, and the request has none; sign in to the tool, and give the local key in X-Tunic-Key")
	}
	return accounts[:1], nil
}

// codexModels asks for the list of a ChatGPT plan, which has a shape of its own
// and so comes back as it is. It reports whether r was for that.
func (p *Router) codexModels(r *http.Request, request *dialect.Request, accounts []*account) (got answer, asked bool) {
	for _, a := range accounts {
		if version := a.loginFor(r).query.Get("client_version"); version != "" {
			own := *request
			own.Query = url.Values{"client_version": {version}}.Encode()
			return p.call(r, a, &own, ""), true
		}
	}
	return got, false
}
