package wire

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tunic/core/base/fault"
)

const (
	// CodeStaleKey is the code of the ohttp-key problem (RFC 9458, section 5.3).
	CodeStaleKey = "stale_key"
	// FaultField holds a problem: in a sealed header for a refusal, and in a
	// sealed or an outer trailer for a stream that failed.
	FaultField = "Tunic-Fault"

	problemType  = "application/problem+json"
	staleKeyType = "https://iana.org/assignments/http-problem-types#ohttp-key"

	// What a peer can put in front of a user is bounded.
	maxProblem    = 4 << 10
	maxMessage    = 400
	maxRetryAfter = time.Hour
)

var plainCode = regexp.MustCompile(`^[a-z0-9_]{1,48}$`)

// problem is a fault.Error as problem details (RFC 9457).
type problem struct {
	Type       string    `json:"type,omitempty"`
	Status     int       `json:"status"`
	Detail     string    `json:"detail"`
	Hop        fault.Hop `json:"hop"`
	Code       string    `json:"code"`
	RetryAfter int       `json:"retry_after,omitempty"`
}

// StaleKey returns the refusal of a request sealed to a key that hop does not accept.
func StaleKey(hop fault.Hop) *fault.Error {
	return fault.New(hop, http.StatusBadRequest, CodeStaleKey, "the request is not sealed to a current key of the exit")
}

// EncodeFault returns f as one line of JSON.
func EncodeFault(f *fault.Error) string {
	p := problem{Status: f.Status, Detail: f.Message, Hop: f.Hop, Code: f.Code, RetryAfter: f.RetrySeconds()}
	if f.Code == CodeStaleKey {
		p.Type = staleKeyType
	}
	encoded, _ := json.Marshal(p) // strings and numbers cannot fail
	return string(encoded)
}

// DecodeFault reads what a peer wrote with EncodeFault, and makes each part
// safe to show. It can blame only the given hops, by default the first.
func DecodeFault(encoded string, hops ...fault.Hop) *fault.Error {
	var p problem
	if json.Unmarshal([]byte(encoded), &p) != nil {
		p = problem{}
	}
	f := fault.New(hops[0], http.StatusBadGateway, "refused", printable(p.Detail))
	for _, hop := range hops {
		if p.Hop == hop {
			f.Hop = hop
		}
	}
	if isFailure(p.Status) {
		f.Status = p.Status
	}
	if p.Type == staleKeyType {
		f.Code = CodeStaleKey
	} else if plainCode.MatchString(p.Code) {
		f.Code = p.Code
	}
	f.RetryAfter = retryAfter(p.RetryAfter)
	return f
}

// Refuse answers with f, unsealed.
func Refuse(w http.ResponseWriter, f *fault.Error) {
	w.Header().Set("Content-Type", problemType)
	w.Header().Set("Cache-Control", "no-store")
	if f.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if seconds := f.RetrySeconds(); seconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	w.WriteHeader(f.Status)
	_, _ = io.WriteString(w, EncodeFault(f)+"\n")
}

// ReadRefusal describes a response that is not the one asked for. Anything on
// the way may have written it, so its text is quoted, never adopted. hops is
// as for DecodeFault, starting with the peer.
func ReadRefusal(response *http.Response, hops ...fault.Hop) *fault.Error {
	var encoded []byte
	if strings.HasPrefix(response.Header.Get("Content-Type"), problemType) {
		encoded, _ = io.ReadAll(io.LimitReader(response.Body, maxProblem))
	}
	f := DecodeFault(string(encoded), hops...)
	if isFailure(response.StatusCode) {
		f.Status = response.StatusCode
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		f.RetryAfter = retryAfter(seconds)
	}
	if f.Message == "" {
		f.Message = fmt.Sprintf("got HTTP %d and no sealed answer from the %s's address", response.StatusCode, hops[0])
	} else {
		f.Message = quoted(hops[0], f.Message)
	}
	return f
}

// BreakOff says why a response that has begun will lack its sealed end.
func BreakOff(w http.ResponseWriter, f *fault.Error) {
	w.Header().Set(http.TrailerPrefix+FaultField, EncodeFault(f))
}

// ReadBreak returns the cause given by BreakOff, or nil. It quotes as ReadRefusal does.
func ReadBreak(response *http.Response, hops ...fault.Hop) *fault.Error {
	f := DecodeFault(response.Trailer.Get(FaultField), hops...)
	if f.Message == "" {
		return nil
	}
	f.Message = "the answer is cut off: " + quoted(hops[0], f.Message)
	return f
}

func quoted(speaker fault.Hop, message string) string {
	return fmt.Sprintf("the %s says “%s”", speaker, quotes.Replace(message))
}

var quotes = strings.NewReplacer("“", "'", "”", "'", `"`, "'")

func isFailure(status int) bool { return status >= 400 && status <= 599 }

func retryAfter(seconds int) time.Duration {
	return time.Duration(min(max(seconds, 0), int(maxRetryAfter.Seconds()))) * time.Second
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, strings.ToValidUTF8(text[:min(len(text), maxMessage)], ""))
}
