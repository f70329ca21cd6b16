package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"

	"github.com/cloudflare/circl/hpke"
	"github.com/openpcc/ohttp"
	"github.com/openpcc/ohttp/encoding/bhttp"
)

// peers are the programs that this one also is. Each takes the next hop's URL.
var peers = map[string]func(next *url.URL) http.Handler{
	"provider":        func(*url.URL) http.Handler { return newProvider() },
	"proxy":           func(next *url.URL) http.Handler { return proxy(next, pooledTransport()) },
	"openpcc-client":  openpccClient,
	"openpcc-gateway": openpccGateway,
}

func runPeer(name string, args []string) {
	server := http.Server{Addr: args[0], Handler: peers[name](must(url.Parse(args[1]))), ErrorLog: quiet}
	log.Fatal(server.ListenAndServe())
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
	return &httputil.ReverseProxy{Rewrite: rewrite, Transport: transport, ErrorLog: quiet}
}

// openpccKey has Tunic's suite, and a seed that both processes know.
func openpccKey() ohttp.KeyPair {
	scheme := hpke.KEM_XWING.Scheme()
	public, private := scheme.DeriveKeyPair(make([]byte, scheme.SeedSize()))
	return ohttp.KeyPair{SecretKey: private, KeyConfig: ohttp.KeyConfig{
		KeyID: 1, KemID: hpke.KEM_XWING, PublicKey: public,
		SymmetricAlgorithms: []ohttp.SymmetricAlgorithm{{KDFID: hpke.KDF_HKDF_SHA256, AEADID: hpke.AEAD_AES256GCM}},
	}}
}

func openpccClient(relay *url.URL) http.Handler {
	sealing := must(ohttp.NewTransport(openpccKey().KeyConfig, relay.String(), ohttp.WithHTTPClient(&http.Client{Transport: pooledTransport()})))
	return proxy(&url.URL{Scheme: "https", Host: "ohttp.invalid"}, sealing)
}

func openpccGateway(provider *url.URL) http.Handler {
	decoder := must(bhttp.NewRequestDecoder(bhttp.MaxRequestChunkLen(16384)))
	return ohttp.Middleware(must(ohttp.NewGateway(openpccKey(), ohttp.WithRequestDecoder(decoder))), proxy(provider, pooledTransport()))
}
