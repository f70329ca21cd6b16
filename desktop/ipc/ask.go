package ipc

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"tunic/desktop/ask"
	"tunic/desktop/control"
	"tunic/desktop/profile"
)

// AskApp returns a function that puts a question to the user's tray app, if
// one is running then. A socket takes questions and never answers, so a command
// that a model runs cannot allow its own call there.
func AskApp(store *profile.Store) ask.Func {
	return func(ctx context.Context, question ask.Question) int {
		body, err := json.Marshal(question)
		if store == nil || err != nil {
			return ask.Refused
		}
		ctx, cancel := context.WithTimeout(ctx, ask.Limit)
		defer cancel()
		for _, remote := range Running(ctx, store) {
			if !remote.Attended {
				continue
			}
			var choice int
			answer, err := remote.call(ctx, http.MethodPost, "ask", body)
			if err == nil && json.Unmarshal(answer, &choice) == nil && (choice > 0 || choice == ask.Revised && question.Passages != nil) && choice < len(question.Choices) {
				return choice
			}
			break
		}
		return ask.Refused
	}
}

func askHandler(c *control.Controller) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var question ask.Question
		// Only once the body is read to its end is a caller's leaving noticed.
		body, err := io.ReadAll(r.Body)
		if err != nil || json.Unmarshal(body, &question) != nil || len(question.Choices) == 0 {
			http.Error(w, "that is no question", http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(c.Questions().Ask(r.Context(), question))
	}
}
