package sidecar

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/gorilla/websocket"

	"tunic/core/base/httpx"
	"tunic/desktop/trace"
)

const (
	// FeedPath is where the sidecar serves traces, as one JSON trace.View a message.
	FeedPath = "/tunic/traces"
	// feedTimeout is how long a follower may leave a message unread. A person
	// may be reading the last one in a pager.
	feedTimeout = time.Hour
)

// Feed says what a follower wants.
type Feed struct {
	Text trace.Text // of finished traces; running ones come without text
	Once bool       // end after the traces kept so far
}

func serveFeed(w http.ResponseWriter, r *http.Request, traces *trace.Store) {
	feed := Feed{Text: trace.Text(r.URL.Query().Get("text")), Once: r.URL.Query().Get("once") == "true"}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	defer conn.Close()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	// A follower that has stopped reading may not hold up the end.
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, func() { conn.Close() }) })()
	go func() {
		defer cancel()
		_, _, _ = conn.NextReader() // followers say nothing but goodbye
	}()
	err = traces.Follow(ctx, feed.Once, func(t trace.Trace) error {
		text := feed.Text
		if t.State == trace.Running {
			text = trace.NoText
		}
		_ = conn.SetWriteDeadline(time.Now().Add(feedTimeout))
		return conn.WriteJSON(t.View(text))
	})
	if err == nil {
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
	}
}

// Follow calls each with the traces of the sidecar at address, until it
// stops or ctx ends.
func (f Feed) Follow(ctx context.Context, address, controlKey string, each func(trace.View)) error {
	query := url.Values{"text": {string(f.Text)}, "once": {strconv.FormatBool(f.Once)}}
	dialer := websocket.Dialer{HandshakeTimeout: httpx.HeaderTimeout} // the default one would obey HTTP_PROXY
	conn, _, err := dialer.DialContext(ctx, "ws://"+address+FeedPath+"?"+query.Encode(),
		http.Header{"Authorization": {"Bearer " + controlKey}})
	if err != nil {
		return fmt.Errorf("opening the trace feed: %w", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	for {
		var view trace.View
		err := conn.ReadJSON(&view)
		switch {
		case err == nil:
			each(view)
		case ctx.Err() != nil, websocket.IsCloseError(err, websocket.CloseNormalClosure):
			return nil
		default:
			return fmt.Errorf("the trace feed broke off: %w", err)
		}
	}
}
