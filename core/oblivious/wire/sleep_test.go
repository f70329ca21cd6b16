package wire

import (
	"errors"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"tunic/core/base/fault"
)

// sharedConnection carries every request, as HTTP/2 does. Once forgotten, it
// fails one and is then replaced. Its answers never end.
type sharedConnection struct{ forgotten bool }

func (*sharedConnection) CloseIdleConnections() {}

func (c *sharedConnection) RoundTrip(*http.Request) (*http.Response, error) {
	if c.forgotten {
		c.forgotten = false
		return nil, errors.New("connection reset")
	}
	answer, _ := io.Pipe()
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {ChunkedResponse}}, Body: answer}, nil
}

func TestTheFirstRequestAfterASleepInMidStreamSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var connection sharedConnection
		client, err := NewClient("https://relay.example", "token", &connection, Timeouts{}.Or(time.Hour), fault.Relay)
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			response, err := client.Post(t.Context(), http.Header{"Content-Type": {ChunkedRequest}}, nil, 0)
			if err != nil {
				t.Error(err)
				return
			}
			defer response.Body.Close()
			go func() { _, _ = io.Copy(io.Discard, response.Body) }()
			time.Sleep(time.Minute)
			connection.forgotten = true
		}
	})
}
