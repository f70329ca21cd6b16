package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"tunic/server/mock"
	"tunic/test/rig"
)

func compressed(encoding string, text io.Reader) string {
	var out bytes.Buffer
	var w io.WriteCloser
	if encoding == "zstd" {
		w, _ = zstd.NewWriter(&out)
	} else {
		w, _ = gzip.NewWriterLevel(&out, gzip.BestSpeed)
	}
	_, _ = io.Copy(w, text) // to memory
	w.Close()
	return out.String()
}

func postEncoded(t *testing.T, c rig.Client, api mock.API, encoding, body string) *rig.Answer {
	t.Helper()
	r := c.Request(t.Context(), api, body)
	r.Header.Set("Content-Encoding", encoding)
	return rig.Do(t, r)
}

func TestCompressedRequestsAreScanned(t *testing.T) {
	path := startPath(t, rig.Options{})
	rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
		for _, encoding := range []string{"gzip", "zstd", "GZIP"} {
			body := compressed(encoding, strings.NewReader(p.Say(rig.Personal).Body()))
			postEncoded(t, path.Client, p.API, encoding, body).WantText(t, rig.Personal)
		}
	})
	rig.WantNone(t, "the provider", path.Provider.Everything(), rig.Planted...)
}

func TestARequestInAnUnknownOrBrokenEncodingIsRefused(t *testing.T) {
	path := startPath(t, rig.Options{})
	body := chatPrompt.Say(rig.Personal).Body()
	for _, encoding := range []string{"br", "deflate", "gzip, gzip"} {
		postEncoded(t, path.Client, mock.Chat, encoding, body).WantRefusal(t, http.StatusUnsupportedMediaType, "sidecar")
	}
	for _, encoding := range []string{"gzip", "zstd"} {
		whole := compressed(encoding, strings.NewReader(body))
		for _, broken := range []string{body, whole[:len(whole)-3]} {
			postEncoded(t, path.Client, mock.Chat, encoding, broken).WantRefusal(t, http.StatusBadRequest, "sidecar")
		}
		path.Post(t, mock.Chat, whole).WantRefusal(t, http.StatusBadRequest, "sidecar")
	}
	wantNothingForwarded(t, path.Provider)
}

func TestCompressedAnswersAreRestoredOrRefused(t *testing.T) {
	t.Parallel()
	for _, encoding := range []string{"gzip", "zstd", "br"} {
		t.Run(encoding, func(t *testing.T) {
			path := rig.Start(t, rig.Options{Provider: func(next http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					plain := httptest.NewRecorder()
					next.ServeHTTP(plain, r)
					w.Header().Set("Content-Type", plain.Header().Get("Content-Type"))
					w.Header().Set("Content-Encoding", encoding)
					_, _ = io.WriteString(w, compressed(encoding, plain.Body))
				})
			}})
			rig.Each(t, rig.Generating, func(t *testing.T, p rig.Prompt) {
				if answer := path.Ask(t, p.Say(rig.Personal)); encoding == "br" {
					answer.WantFault(t, "provider")
				} else {
					answer.WantText(t, rig.Personal)
				}
			})
		})
	}
}
