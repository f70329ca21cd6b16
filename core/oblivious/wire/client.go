package wire

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"tunic/core/base/fault"
	"tunic/core/base/httpx"
	"tunic/core/oblivious/keyset"
)

// Heartbeat is the longest that an exit stays silent during an exchange. Every
// time-out on the path, and a proxy's usual 60 s, is well above it.
const Heartbeat = 15 * time.Second

// maxUnusedSeconds is how long idle connections are trusted to be alive.
const maxUnusedSeconds = 20

// probeTimeout bounds the test of a connection that may have slept.
const probeTimeout = 5 * time.Second

// Timeouts bounds each wait for a peer. Nothing bounds an exchange as a whole,
// and the time to connect is the Transport's to bound.
type Timeouts struct {
	FirstByte time.Duration // from the last progress in sending to the response's head
	Idle      time.Duration // for each further read or write
}

// Or fills the zero fields of t with limit.
func (t Timeouts) Or(limit time.Duration) Timeouts {
	return Timeouts{cmp.Or(t.FirstByte, limit), cmp.Or(t.Idle, limit)}
}

// Client calls the next hop. Every error of its methods, and of the bodies
// that they return, is a *fault.Error.
type Client struct {
	// OnHead, if set before the first call, sees the header of every response.
	OnHead func(http.Header)

	hops          []fault.Hop
	post, keys    *url.URL
	authorization []string
	transport     http.RoundTripper
	timeouts      Timeouts
	lastUsed      atomic.Int64 // Unix seconds
	waiting       atomic.Int32 // reads of a response's body in progress
}

// NewClient returns a Client of the peer at base. hops is the peer, then those
// behind it that it may blame.
func NewClient(base, token string, transport http.RoundTripper, timeouts Timeouts, hops ...fault.Hop) (*Client, error) {
	parsed, err := url.Parse(base)
	if err != nil || parsed.Host == "" {
		return nil, fmt.Errorf("the %s's address is not a URL", hops[0])
	}
	if transport == nil {
		return nil, fmt.Errorf("no transport to the %s", hops[0])
	}
	parsed.Path = cmp.Or(parsed.Path, "/")
	return &Client{
		hops: hops, post: parsed.JoinPath(RequestPath), keys: parsed.JoinPath(KeysPath),
		authorization: []string{"Bearer " + token}, transport: transport, timeouts: timeouts,
	}, nil
}

// Post sends a sealed request of size bytes and returns the sealed response.
// It adds the credential to header and nothing else, and closes sealed.
//
// The request is sent at most once: it has no GetBody, without which net/http
// cannot repeat it, and no http.Client is there to follow a redirect.
func (c *Client) Post(ctx context.Context, header http.Header, sealed io.Reader, size int) (*http.Response, error) {
	request := &http.Request{Method: http.MethodPost, URL: c.post, Header: header, ContentLength: int64(size)}
	return c.do(ctx, request, sealed, ResponseType(header.Get("Content-Type")))
}

// FetchKeys returns the peer's signed key set.
func (c *Client) FetchKeys(ctx context.Context) ([]byte, error) {
	signed, _, err := c.getKeys(ctx, http.Header{})
	return signed, err
}

// ProbeKeys is FetchKeys, but has a relay find out whether its exit is alive.
func (c *Client) ProbeKeys(ctx context.Context) ([]byte, error) {
	signed, _, err := c.getKeys(ctx, http.Header{"Cache-Control": {"no-cache"}})
	return signed, err
}

// IsProbe reports whether r came from ProbeKeys.
func IsProbe(r *http.Request) bool { return r.Header.Get("Cache-Control") == "no-cache" }

func (c *Client) getKeys(ctx context.Context, header http.Header) ([]byte, http.Header, error) {
	header.Set("Accept", SignedKeys)
	response, err := c.do(ctx, &http.Request{Method: http.MethodGet, URL: c.keys, Header: header}, nil, SignedKeys)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	signed, err := httpx.ReadBody(response.Body, response.ContentLength, keyset.MaxSize)
	if errors.Is(err, httpx.ErrTooLarge) {
		return nil, nil, fault.New(c.hops[0], http.StatusBadGateway, "bad_key_set", "the key set is larger than 8 KiB")
	}
	return signed, response.Header, err
}

func (c *Client) do(ctx context.Context, request *http.Request, content io.Reader, want string) (*http.Response, error) {
	c.dropSleptConnections(ctx)
	call := &call{client: c, caller: ctx}
	ctx, call.dog.interrupt = context.WithCancelCause(ctx)
	request.Header["Authorization"] = c.authorization
	request.Header["User-Agent"] = nil
	request.Header["Accept-Encoding"] = identity
	if inMemory, ok := content.(*bytes.Reader); ok {
		request.Body = io.NopCloser(inMemory) // net/http sends this type in one write with the head
	} else if content != nil {
		request.Body = upload{content, call}
	}
	call.dog.arm(c.timeouts.FirstByte)
	response, err := c.transport.RoundTrip(request.WithContext(ctx))
	expired := call.dog.disarm()
	if err != nil {
		call.dog.interrupt(nil)
		return nil, call.failure(err, expired)
	}
	if c.OnHead != nil {
		c.OnHead(response.Header)
	}
	call.body, response.Body = response.Body, call
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != want {
		defer call.Close()
		return nil, ReadRefusal(response, c.hops...)
	}
	return response, nil
}

// dropSleptConnections goes by the wall clock. The transport's own timers stand
// still while a laptop sleeps, so it would spend the first request, which may
// not be repeated, on a connection that the peer has long forgotten.
func (c *Client) dropSleptConnections(ctx context.Context) {
	now := time.Now().Unix()
	last := c.lastUsed.Swap(now)
	pool, ok := c.transport.(interface{ CloseIdleConnections() })
	if !ok || last == 0 || now-last <= maxUnusedSeconds {
		return
	}
	pool.CloseIdleConnections()
	if c.waiting.Load() > 0 {
		// An HTTP/2 connection that slept in mid-stream is not idle. Let a
		// request that does not matter find out whether it is dead.
		ctx, cancel := context.WithTimeout(ctx, probeTimeout)
		defer cancel()
		_, _ = c.FetchKeys(ctx)
	}
}

var identity = []string{"identity"}

// call is one request to the peer, and then the body of its response.
type call struct {
	client *Client
	caller context.Context
	dog    watchdog
	body   io.ReadCloser
}

func (c *call) Read(p []byte) (int, error) {
	c.dog.arm(c.client.timeouts.Idle)
	c.client.waiting.Add(1)
	n, err := c.body.Read(p)
	c.client.waiting.Add(-1)
	expired := c.dog.disarm()
	if err != nil && err != io.EOF {
		return n, c.failure(err, expired)
	}
	return n, err
}

func (c *call) Close() error {
	c.dog.interrupt(nil)
	return c.body.Close()
}

func (c *call) failure(err error, expired bool) *fault.Error {
	peer := c.client.hops[0]
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.New(peer, http.StatusBadGateway, "bad_certificate", "the "+string(peer)+"'s TLS certificate is not trusted")
	}
	if expired {
		err = context.DeadlineExceeded
	}
	if cause, ok := errors.AsType[*fault.Error](context.Cause(c.caller)); ok {
		return cause
	}
	return fault.From(cmp.Or(c.caller.Err(), err), peer)
}

// upload counts each read of a large request as progress.
type upload struct {
	content io.Reader
	call    *call
}

func (u upload) Read(p []byte) (int, error) {
	u.call.dog.extend(u.call.client.timeouts.FirstByte)
	return u.content.Read(p)
}

func (u upload) Close() error {
	if closer, ok := u.content.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
