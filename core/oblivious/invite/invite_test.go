package invite

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"strings"
	"testing"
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
			if err := link.CheckAddress(); err != nil || !FitsHeader(link.URL+link.Token.Reveal()+string(link.Pin)) {
				t.Fatalf("%q is not usable: %v", text, err)
			}
		}
	})
}
