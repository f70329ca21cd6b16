package main

import (
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"

	"github.com/cloudflare/circl/hpke"
	"github.com/openpcc/ohttp"
	"github.com/openpcc/ohttp/encoding/bhttp"

	"tunic/core/base/heap"
)

// The KEMs of the openpcc chain. X25519 is its fastest; X-Wing is Tunic's default.
const (
	x25519 = hpke.KEM_X25519_HKDF_SHA256
	xWing  = hpke.KEM_XWING
)

// peers are the programs that this one also is. Each takes the next hop's URL.
var peers = map[string]func(next *url.URL, kem hpke.KEM) http.Handler{
	"provider":        func(*url.URL, hpke.KEM) http.Handler { return newProvider() },
	"proxy":           func(next *url.URL, _ hpke.KEM) http.Handler { return proxy(next, pooledTransport()) },
	"openpcc-client":  openpccClient,
	"openpcc-gateway": openpccGateway,
	// The library streams an answer only if the request is of unknown length.
	"openpcc-chunked-client": func(next *url.URL, kem hpke.KEM) http.Handler {
		client := openpccClient(next, kem)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.ContentLength = -1
			client.ServeHTTP(w, r)
		})
	},
}

func runPeer(name string, args []string) {
	go heap.Pace()                                 // as Tunic's programs do
	slog.SetDefault(slog.New(slog.DiscardHandler)) // openpcc logs each request
	handler := peers[name](must(url.Parse(args[1])), hpke.KEM(must(strconv.Atoi(args[2]))))
	server := http.Server{Addr: args[0], Handler: handler, ErrorLog: quiet}
	check(server.ListenAndServe())
}

// quiet drops the complaints about connections that a measurement's end closes.
var quiet = log.New(io.Discard, "", 0)

// pooledTransport keeps enough connections that no peer pays for new ones.
func pooledTransport() *http.Transport {
	return &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}
}

func proxy(next *url.URL, transport http.RoundTripper) http.Handler {
	rewrite := func(r *httputil.ProxyRequest) {
		r.SetURL(next)
		r.Out.RequestURI = "" // openpcc refuses a request that has one
	}
	reverse := &httputil.ReverseProxy{Rewrite: rewrite, Transport: transport, ErrorLog: quiet}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Else an early answer closes the request's body under the transport, which then drops the connection.
		_ = http.NewResponseController(w).EnableFullDuplex()
		reverse.ServeHTTP(w, r)
	})
}

// openpccKey has a seed that both processes know.
func openpccKey(kem hpke.KEM) ohttp.KeyPair {
	scheme := kem.Scheme()
	public, private := scheme.DeriveKeyPair(make([]byte, scheme.SeedSize()))
	return ohttp.KeyPair{SecretKey: private, KeyConfig: ohttp.KeyConfig{
		KeyID: 1, KemID: kem, PublicKey: public,
		SymmetricAlgorithms: []ohttp.SymmetricAlgorithm{{KDFID: hpke.KDF_HKDF_SHA256, AEADID: hpke.AEAD_AES256GCM}},
	}}
}

func openpccClient(relay *url.URL, kem hpke.KEM) http.Handler {
	sealing := must(ohttp.NewTransport(openpccKey(kem).KeyConfig, relay.String(), ohttp.WithHTTPClient(&http.Client{Transport: pooledTransport()})))
	return proxy(&url.URL{Scheme: "https", Host: "ohttp.invalid"}, sealing)
}

func openpccGateway(provider *url.URL, kem hpke.KEM) http.Handler {
	decoder := must(bhttp.NewRequestDecoder(bhttp.MaxRequestChunkLen(16384)))
	return ohttp.Middleware(must(ohttp.NewGateway(openpccKey(kem), ohttp.WithRequestDecoder(decoder))), proxy(provider, pooledTransport()))
}
