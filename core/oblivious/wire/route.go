package wire

import (
	"net/http"
	"strings"

	"tunic/core/base/fault"
	"tunic/core/oblivious/keyset"
)

// Route returns the path that r calls, or why a relay or exit does not serve it.
func Route(hop fault.Hop, r *http.Request) (string, *fault.Error) {
	switch {
	case r.Method == http.MethodPost && r.URL.Path == RequestPath:
		return RequestPath, nil
	case r.Method == http.MethodGet && r.URL.Path == KeysPath:
		return KeysPath, nil
	}
	return "", fault.New(hop, http.StatusNotFound, "not_found",
		"this is a Tunic "+string(hop)+", which serves POST "+RequestPath+" and GET "+KeysPath+"; tools must call the sidecar")
}

// ServeKeys answers with the signed set, or with the bare keys for a stock
// client that asks for those.
func ServeKeys(w http.ResponseWriter, r *http.Request, set keyset.Set, signed []byte) {
	mediaType, content := SignedKeys, signed
	if strings.Contains(r.Header.Get("Accept"), BareKeys) {
		mediaType, content = BareKeys, set.AppendKeys(nil)
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header()["Cache-Control"] = noStore
	_, _ = w.Write(content)
}
