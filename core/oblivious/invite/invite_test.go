package invite

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"tunic/core/base/fault"
)

var sample = Link{Kind: ToRelay, URL: "https://203.0.113.7:8787", Token: TokenFrom("tunic-token-example"), Pin: Pin(strings.Repeat("A", 43))}

func TestLinksOfVersion1Open(t *testing.T) {
	text, err := os.ReadFile("testdata/links-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(text))
	for i, kind := range []Kind{ToRelay, ToExit, ToDial} {
		want := sample
		want.Kind = kind
		if got, err := Parse(kind, lines[i]); err != nil || got != want {
			t.Errorf("%s: got %v, %v", kind, got, err)
		}
	}
}

func TestLinkSurvivesMailAndChat(t *testing.T) {
	text := sample.Encode()
	for _, pasted := range []string{
		"\ufeff " + text[:60] + "\r\n\u200b" + text[60:] + "\n", `"` + text + "\"\r\n", "<" + text + ">", "```\n" + text + "\n```", "“" + text + "”",
	} {
		if got, err := Parse(ToRelay, pasted); err != nil || got != sample {
			t.Errorf("%q: got %v, %v", pasted, got, err)
		}
	}
}

func TestEveryCutOrChangedLinkIsRefused(t *testing.T) {
	text := sample.Encode()
	for i := range text {
		for _, damaged := range []string{text[:i], text[:i] + string(text[i]^1) + text[i+1:]} {
			if _, err := Parse(ToRelay, damaged); err == nil {
				t.Errorf("accepted %s", damaged)
			}
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for want, link := range map[string]Link{
		"this is a link to an exit":  {Kind: ToExit},
		"plain HTTP is refused":      {Kind: ToRelay, URL: "http://localhost.example.org"},
		"no user, query or fragment": {Kind: ToRelay, URL: "https://a@example.org"},
		"must look like":             {Kind: ToRelay},
		"port must be from 1":        {Kind: ToRelay, URL: "https://example.org:87870"},
		"xn--":                       {Kind: ToRelay, URL: "https://a\u202e.example"},
		"pin needs an https":         {Kind: ToRelay, URL: "http://[::1]:1", Pin: sample.Pin},
		"pin is damaged":             {Kind: ToRelay, URL: sample.URL, Pin: "AAAA"},
		"at most 4096":               {Kind: ToRelay, URL: sample.URL + strings.Repeat("/a", MaxLink)},
	} {
		link.Token = sample.Token
		if _, err := Parse(ToRelay, link.Encode()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTokenNeverPrints(t *testing.T) {
	var out strings.Builder
	hidden := struct{ link Link }{sample}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		fmt.Fprintf(&out, verb+verb+verb, sample.Token, sample, hidden)
	}
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "token", sample.Token, "link", sample)
	if err := json.NewEncoder(&out).Encode(sample); err != nil || strings.Contains(out.String(), "example") {
		t.Fatal(out.String(), err)
	}
}

func TestTransportAcceptsOnlyThePinnedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	get := func(pin Pin) (*http.Response, error) {
		transport, err := Link{Kind: ToExit, URL: server.URL, Pin: pin}.Transport()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(transport.CloseIdleConnections)
		return (&http.Client{Transport: transport}).Head(server.URL)
	}
	if response, err := get(PinOf(server.Certificate())); err != nil || response.ProtoMajor != 2 {
		t.Errorf("right pin: %v, %v", response, err)
	}
	_, err := get(sample.Pin)
	if f, ok := errors.AsType[*fault.Error](err); !ok || f.Code != "wrong_certificate" || f.Hop != fault.Exit {
		t.Errorf("wrong pin: %v", err)
	}
	if _, err := get(""); err == nil {
		t.Error("an unknown authority passed with no pin")
	}
}

// FuzzParse tries each input as a link, and as a payload with a right checksum.
func FuzzParse(f *testing.F) {
	f.Add(sample.Encode())
	f.Add(sample.URL + "\ntoken\n" + string(sample.Pin))
	f.Add("http://127.0.0.1:1/a\nt\n")
	f.Add(sample.URL + "\ntoken\n\r" + string(sample.Pin))
	f.Fuzz(func(t *testing.T, input string) {
		wrapped := encoding.EncodeToString(binary.BigEndian.AppendUint32([]byte(input), crc32.ChecksumIEEE([]byte(input))))
		for _, text := range []string{input, string(ToRelay) + version + wrapped} {
			link, err := Parse(ToRelay, text)
			if err != nil {
				continue
			}
			if again, err := Parse(ToRelay, link.Encode()); err != nil || again != link {
				t.Fatalf("%v came back as %v, %v", link, again, err)
			}
			if _, err := link.Transport(); err != nil || !FitsHeader(link.URL+link.Token.Reveal()+string(link.Pin)) {
				t.Fatalf("%q is not usable: %v", text, err)
			}
		}
	})
}
