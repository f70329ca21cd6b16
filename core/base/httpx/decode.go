package httpx

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// ErrEncoding reports a Content-Encoding that Decode does not know.
var ErrEncoding = errors.New("only the gzip and zstd encodings can be read")

// Encoding returns the content coding that header declares, or "" for none.
func Encoding(header http.Header) string {
	name := strings.ToLower(strings.Join(header["Content-Encoding"], ","))
	if name == "identity" {
		return ""
	}
	return name
}

// Decode undoes a content coding as r is read. Closing the result closes r.
func Decode(r io.ReadCloser, encoding string) (io.ReadCloser, error) {
	switch encoding {
	case "":
		return r, nil
	case "gzip", "x-gzip":
		plain, err := gzip.NewReader(r)
		if err != nil {
			return nil, err
		}
		return decoded{plain, r}, nil
	case "zstd":
		// With a concurrency of one the decoder starts no goroutine, and so
		// needs no Close.
		plain, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxRequest))
		if err != nil {
			return nil, err
		}
		return decoded{plain, r}, nil
	}
	return nil, ErrEncoding
}

type decoded struct {
	io.Reader
	io.Closer
}
