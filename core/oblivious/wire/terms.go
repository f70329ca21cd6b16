package wire

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// LargeBody is the size past which a request states its Terms.
	LargeBody = 32 << 10
	// KeepFor is how long an exit keeps a body for the next request to reuse.
	KeepFor = 15 * time.Minute
	// BytesPerToken is the usual ratio for English and code.
	BytesPerToken = 4
)

// FeaturesField lists, beside an exit's key set, what the exit can do.
const FeaturesField = "Tunic-Features"

// The features.
const (
	// FeatureTerms means that the exit holds a request to its Terms.
	FeatureTerms = "terms"
	// FeatureShared means that the exit's other instances open the same requests.
	FeatureShared = "shared"
)

// Offers reports whether the header of a key set names a feature.
func Offers(header http.Header, feature string) bool {
	return slices.Contains(strings.Fields(header.Get(FeaturesField)), feature)
}

// Terms are what a request costs, outside the seal. The sidecar states them to
// the relay, and the relay tells the exit what it charged and allowed.
type Terms struct {
	Tokens int // zero if there are no terms
	Keep   int // the padded size of the body that the exit may keep, or zero
}

// The two fields have different names, so that what a tenant states is never
// taken for what a relay charged.
const (
	StatedField  = "Tunic-Stated"
	ChargedField = "Tunic-Charged"
)

// Write sets a field of header to t, unless t is zero.
func (t Terms) Write(header http.Header, field string) {
	if t.Tokens > 0 {
		header[field] = []string{fmt.Sprintf("tokens=%d, keep=%d", t.Tokens, t.Keep)}
	}
}

// ReadTerms returns the Terms in a field. Malformed ones count as none.
func ReadTerms(header http.Header, field string) Terms {
	value := header.Get(field)
	if tokens := member(value, "tokens"); tokens > 0 {
		return Terms{Tokens: tokens, Keep: member(value, "keep")}
	}
	return Terms{}
}

// Receipt is an exit's answer to Terms, for the relay's accounts.
type Receipt struct {
	Kept, Freed int  // the padded sizes of the body kept, and of the base dropped
	BaseMissing bool // the request did not run, and will come again whole
}

const receiptField = "Tunic-Receipt"

// Write adds r to the header of a response.
func (r Receipt) Write(header http.Header) {
	value := fmt.Sprintf("kept=%d, freed=%d", r.Kept, r.Freed)
	if r.BaseMissing {
		value += ", missing=1"
	}
	header[receiptField] = []string{value}
}

// ReadReceipt returns the Receipt in header, if there is one.
func ReadReceipt(header http.Header) (Receipt, bool) {
	value := header.Get(receiptField)
	return Receipt{Kept: member(value, "kept"), Freed: member(value, "freed"), BaseMissing: member(value, "missing") > 0}, value != ""
}

// member returns a number of a dictionary (RFC 9651), or zero. No size or count
// of tokens can pass MaxSealedRequest.
func member(dictionary, name string) int {
	for item := range strings.SplitSeq(dictionary, ",") {
		if key, digits, _ := strings.Cut(strings.TrimSpace(item), "="); key == name {
			if n, err := strconv.Atoi(digits); err == nil && n > 0 && n <= MaxSealedRequest {
				return n
			}
		}
	}
	return 0
}
