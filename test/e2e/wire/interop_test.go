package wire_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cloudflare/circl/hpke"
	stock "github.com/openpcc/ohttp"
	stockbhttp "github.com/openpcc/ohttp/encoding/bhttp"

	"tunic/core/oblivious/keyset"
	"tunic/core/oblivious/ohttp"
	"tunic/core/oblivious/wire"
	"tunic/server/exit"
	"tunic/test/testenv"
)

// stockClient is openpcc's client of server, with a credential and nothing else of ours.
func stockClient(t *testing.T, server *hopServer, token string) http.RoundTripper {
	client := &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		r.Header.Set("Authorization", "Bearer "+token)
		return server.transport.RoundTrip(r)
	})}
	request, _ := http.NewRequest(http.MethodGet, server.URL+wire.KeysPath, nil)
	request.Header.Set("Accept", "application/ohttp-keys")
	response, err := client.Do(request)
	testenv.Must(t, err)
	defer response.Body.Close()
	encoded, err := io.ReadAll(response.Body)
	testenv.Must(t, err)
	var configs stock.KeyConfigs
	testenv.Must(t, configs.UnmarshalBinary(encoded))
	transport, err := stock.NewTransport(configs[0], server.URL+wire.RequestPath, stock.WithHTTPClient(client))
	testenv.Must(t, err)
	return transport
}

// ofUnknownLength makes openpcc use the chunked form.
func ofUnknownLength(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		r.ContentLength = -1
		return next.RoundTrip(r)
	})
}

func TestServesAStockClient(t *testing.T) {
	comments := regexp.MustCompile(`(?m)^:.*\n`)
	for _, suite := range []ohttp.Suite{ohttp.XWing, ohttp.X25519} {
		p := (&sealedPath{exitConfig: exit.Config{Suite: suite}}).start(t)
		direct, relayed := stockClient(t, p.exitServer, relayCredential), stockClient(t, p.relayServer, tenantToken)
		for i, client := range []http.RoundTripper{direct, relayed, ofUnknownLength(direct), ofUnknownLength(relayed)} {
			for _, prompt := range []string{"short", strings.Repeat("long ", 40_000), "data: one\n\ndata: two\n\n"} {
				answer, err := askThrough(t.Context(), client, prompt)
				if err != nil || comments.ReplaceAllString(answer, "") != prompt {
					t.Errorf("%v, client %d: sent %d bytes, got %d, error %v", suite, i, len(prompt), len(answer), err)
				}
			}
		}
	}
}

func TestHeartbeatsDoNotTroubleAStockClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := (&sealedPath{network: overPipes, provider: func(r *http.Request) (*http.Response, error) {
			time.Sleep(time.Minute)
			return echo(r)
		}}).start(t)
		answer, err := askThrough(t.Context(), ofUnknownLength(stockClient(t, p.exitServer, relayCredential)), "late")
		if err != nil || answer != "late" {
			t.Fatalf("got %q, %v", answer, err)
		}
	})
}

func TestUsesAStockGateway(t *testing.T) {
	for _, kem := range []hpke.KEM{hpke.KEM_XWING, hpke.KEM_X25519_HKDF_SHA256} {
		public, private, err := kem.Scheme().GenerateKeyPair()
		testenv.Must(t, err)
		config := stock.KeyConfig{KeyID: 9, KemID: kem, PublicKey: public, SymmetricAlgorithms: []stock.SymmetricAlgorithm{
			{KDFID: hpke.KDF_HKDF_SHA256, AEADID: hpke.AEAD_AES256GCM},
		}}
		encoded, err := config.MarshalBinary()
		testenv.Must(t, err)
		decoder, err := stockbhttp.NewRequestDecoder(stockbhttp.MaxRequestChunkLen(ohttp.MaxChunk))
		testenv.Must(t, err)
		gateway, err := stock.NewGateway(stock.KeyPair{SecretKey: private, KeyConfig: config}, stock.WithRequestDecoder(decoder))
		testenv.Must(t, err)
		echo := stock.Middleware(gateway, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(bodyOf(r))
			_ = http.NewResponseController(w).Flush()
		}))
		identity := keyset.NewIdentity()
		set := keyset.Set{Issued: time.Now(), Period: time.Hour, Keys: []keyset.Config{encoded}}
		p := (&sealedPath{exitConfig: exit.Config{Identity: identity}, atExit: func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			if r.URL.Path == wire.KeysPath {
				wire.ServeKeys(w, r, set, identity.Sign(set))
			} else {
				echo.ServeHTTP(w, r)
			}
		}}).start(t)
		p.mustEcho("short")
		p.mustEcho(strings.Repeat("long ", 40_000))
	}
}
