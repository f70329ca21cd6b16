package demo

import (
	"strings"
	"testing"
)

func TestProviderKeyNeverCrossesTheNetworkUnencrypted(t *testing.T) {
	// Start makes no connection, so the address is never dialled.
	servers, err := Start(Options{ProviderURL: "http://provider.invalid/v1", ProviderKey: "sk-made-up"})
	if err == nil {
		servers.Close()
	}
	if err == nil || !strings.Contains(err.Error(), "unencrypted") {
		t.Fatalf("got %v, want a refusal", err)
	}
}
