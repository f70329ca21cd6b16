package exit

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/base/sse"
	"tunic/core/oblivious/bhttp"
	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/shape"
	"tunic/core/oblivious/splice"
	"tunic/core/oblivious/wire"
	"tunic/server/admit"
	"tunic/test/testenv"
)

// testExit is an Exit with two relays, and a client that seals whatever it is told to.
type testExit struct {
	*Exit
	t    *testing.T
	seen []*http.Request
	last []byte // the body that reached the provider last
}

func (e *testExit) RoundTrip(r *http.Request) (*http.Response, error) {
	e.seen = append(e.seen, r)
	e.last, _ = io.ReadAll(r.Body)
	header := http.Header{"Content-Type": {sse.ContentType}, splice.KeptField: {"?1"}, shape.EventsField: {shape.Compact}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: httpx.Body([]byte("data: hello\n\n"))}, nil
}

func newTestExit(t *testing.T, config Config) *testExit {
	e := &testExit{t: t}
	config.Identity, config.Provider = keyset.NewIdentity(), e
	config.Relays = admit.NewTenants(admit.Tenant{Name: "a", Hash: admit.HashOf("a")}, admit.Tenant{Name: "b", Hash: admit.HashOf("b")})
	var err error
	e.Exit, err = New(config)
	testenv.Must(t, err)
	return e
}

// ask is one request, as a relay forwards it.
type ask struct {
	relay        string // "a" by default
	terms        wire.Terms
	content      []byte
	base, keepAs *splice.Secret
}

// outcome is what relay and client learn.
type outcome struct {
	receipt wire.Receipt
	code    string // of a refusal
	header  http.Header
}

// seal returns a function that delivers the request, each time it is called.
func (e *testExit) seal(a ask) func() outcome {
	keys, err := e.keys.load()
	testenv.Must(e.t, err)
	public, err := ohttp.ParseConfig(keys.set.Keys[0])
	testenv.Must(e.t, err)
	sender, err := public.NewSender()
	testenv.Must(e.t, err)
	request := bhttp.Request{Method: http.MethodPost, Scheme: "https", Path: "/v1/messages", Header: http.Header{}}
	if a.keepAs != nil {
		request.Header.Set(splice.KeepField, a.keepAs.Encode())
	}
	if a.base != nil {
		request.Path = splice.PathPrefix + request.Path
		request.Header.Set(splice.BaseField, a.base.Encode())
	}
	head := bhttp.AppendRequest(nil, request, len(a.content))
	sealed, _ := io.ReadAll(sender.Request.Finish(len(head)+len(a.content)+1, head, a.content))
	return func() (o outcome) {
		r, w := httptest.NewRequest(http.MethodPost, wire.RequestPath, bytes.NewReader(sealed)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+cmp.Or(a.relay, "a"))
		r.Header.Set("Content-Type", wire.ChunkedRequest)
		a.terms.Write(r.Header, wire.ChargedField)
		e.ServeHTTP(w, r)
		if w.Code != http.StatusOK {
			return outcome{code: wire.ReadRefusal(w.Result(), fault.Exit).Code}
		}
		opened, err := sender.OpenResponse(w.Body, -1)
		testenv.Must(e.t, err)
		_, o.header, _, err = bhttp.ReadResponse(opened)
		testenv.Must(e.t, err)
		if encoded := o.header.Get(wire.FaultField); encoded != "" {
			o.code = wire.DecodeFault(encoded, fault.Exit).Code
		}
		o.receipt, _ = wire.ReadReceipt(w.Header())
		return o
	}
}

const bodySize = 40 << 10

var (
	firstBody  = bytes.Repeat([]byte("the first turn. "), 2400)
	secondBody = append(bytes.Clone(firstBody), "and the second"...)
	fairTerms  = wire.Terms{Tokens: bodySize / wire.BytesPerToken, Keep: bodySize}
)

// keepFirst returns the second turn, as a patch on a first that the exit has kept.
func (e *testExit) keepFirst() ask {
	first, second := splice.NewSecret(), splice.NewSecret()
	if o := e.seal(ask{terms: fairTerms, content: firstBody, keepAs: &first})(); o.receipt.Kept != bodySize || o.header.Get(splice.KeptField) == "" {
		e.t.Fatalf("the first turn got %+v", o)
	}
	return ask{terms: fairTerms, content: splice.Patch(firstBody, secondBody), base: &first, keepAs: &second}
}

func TestAPatchRunsAsItsWholeBodyAndOnlyOnce(t *testing.T) {
	e := newTestExit(t, Config{})
	second := e.keepFirst()
	deliver := e.seal(second)
	if o := deliver(); o.receipt != (wire.Receipt{Kept: bodySize, Freed: bodySize}) || !bytes.Equal(e.last, secondBody) {
		t.Fatalf("got %+v, and the provider %d bytes", o, len(e.last))
	}
	if r := e.seen[1]; len(r.Header) != 0 || r.URL.Path != "/v1/messages" {
		t.Errorf("the provider got %s with %v", r.URL, r.Header)
	}
	// base_missing here would make the sidecar send the request again.
	if o := deliver(); o.code != "replayed" || o.receipt.BaseMissing {
		t.Errorf("a copy got %+v", o)
	}
	if o := e.seal(second)(); o.code != splice.CodeBaseMissing || len(e.seen) != 2 {
		t.Errorf("a second use of the base got %+v", o)
	}
}

func TestAPatchThatMustNotRun(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*ask)
		code   string
	}{
		"charged for its own size":      {func(a *ask) { a.terms.Tokens = 1024 }, "understated"},
		"through a relay with no terms": {func(a *ask) { a.terms = wire.Terms{} }, splice.CodeBaseMissing},
		"through another relay":         {func(a *ask) { a.relay = "b" }, splice.CodeBaseMissing},
		"changed":                       {func(a *ask) { a.content[len(a.content)-3]++ }, splice.CodeBaseMissing},
		"too late":                      {func(*ask) { time.Sleep(wire.KeepFor + time.Second) }, splice.CodeBaseMissing},
		"with the wrong key": {func(a *ask) {
			wrong := splice.NewSecret()
			wrong.Handle, a.base = a.base.Handle, &wrong
		}, splice.CodeBaseMissing},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := newTestExit(t, Config{})
			second := e.keepFirst()
			c.change(&second)
			if o := e.seal(second)(); o.code != c.code || o.receipt.Kept != 0 || len(e.seen) != 1 {
				t.Errorf("%s: got %+v after %d calls", name, o, len(e.seen))
			}
		})
	}
}

func TestNothingIsKeptBeyondWhatRelayAndOperatorAllow(t *testing.T) {
	for name, c := range map[string]struct {
		memory int
		terms  wire.Terms
	}{
		"no terms":             {0, wire.Terms{}},
		"no room at the relay": {0, wire.Terms{Tokens: fairTerms.Tokens}},
		"a smaller size":       {0, wire.Terms{Tokens: fairTerms.Tokens, Keep: bodySize - 4096}},
		"past a relay's share": {bodySize * 3 / 2, fairTerms},
		"splicing off":         {-1, fairTerms},
	} {
		e, secret := newTestExit(t, Config{SpliceMemory: c.memory}), splice.NewSecret()
		o := e.seal(ask{terms: c.terms, content: firstBody, keepAs: &secret})()
		// The provider's own copies of the two fields must not pass either.
		if o.code != "" || o.receipt.Kept != 0 || o.header.Get(splice.KeptField)+o.header.Get(shape.EventsField) != "" {
			t.Errorf("%s: got %+v", name, o)
		}
	}
}

func TestAKeyOpensForTwoPeriods(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newTestExit(t, Config{})
		inTime, late := e.seal(ask{}), e.seal(ask{})
		time.Sleep(2*DefaultRotation - time.Second)
		if o := inTime(); o.code != "" {
			t.Errorf("got %+v", o)
		}
		time.Sleep(2 * time.Second)
		if o := late(); o.code != wire.CodeStaleKey {
			t.Errorf("got %+v", o)
		}
	})
}
