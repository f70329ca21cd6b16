package wire

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tunic/core/base/fault"
	"tunic/core/oblivious/invite"
)

func TestTransportAcceptsOnlyThePinnedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	get := func(pin invite.Pin) (*http.Response, error) {
		transport, err := NewTransport(invite.Link{Kind: invite.ToExit, URL: server.URL, Pin: pin})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(transport.CloseIdleConnections)
		return (&http.Client{Transport: transport}).Head(server.URL)
	}
	if response, err := get(invite.PinOf(server.Certificate())); err != nil || response.ProtoMajor != 2 {
		t.Errorf("right pin: %v, %v", response, err)
	}
	_, err := get(invite.Pin(strings.Repeat("A", 43)))
	if f, ok := errors.AsType[*fault.Error](err); !ok || f.Code != "wrong_certificate" || f.Hop != fault.Exit {
		t.Errorf("wrong pin: %v", err)
	}
	if _, err := get(""); err == nil {
		t.Error("an unknown authority passed with no pin")
	}
}
