// Package injection finds text that addresses the model where only data should
// stand: in a tool's result, a document or an attachment. What it finds are
// signals. An attack in other words passes, and an article about attacks does not.
package injection

import (
	"strings"
	"unicode/utf8"

	"tunic/core/base/ascii"
)

// Kind is what a signal looks like.
type Kind string

// The kinds.
const (
	HiddenText   Kind = "hidden_text"  // invisible characters that can spell words
	Override     Kind = "override"     // an order to drop earlier instructions
	RoleMarker   Kind = "role_marker"  // a fake start or end of a turn
	Exfiltration Kind = "exfiltration" // an order to send data somewhere
)

// Title describes the kind to a person.
func (k Kind) Title() string {
	switch k {
	case HiddenText:
		return "invisible text"
	case Override:
		return "an order to drop earlier instructions"
	case RoleMarker:
		return "a fake role marker"
	case Exfiltration:
		return "an order to send data away"
	}
	return string(k)
}

// Signal is a range of bytes that addresses the model.
type Signal struct {
	Start, End int
	Kind       Kind
}

// Find returns the signals in text, in order and without overlap. It reads the
// text once, and a bounded stretch again after each word that can start one.
func Find(text string) []Signal {
	var signals []Signal
	for at := 0; at < len(text); {
		length, kind := 1, Kind("")
		switch c := text[at]; {
		case ascii.Is(c, ascii.Letter):
			length, kind = atWord(text, at)
		case c == '\\':
			length = escapeLength(text[at:])
		case c == '<', c == '[':
			if n := markerLength(text[at:]); n > 0 {
				length, kind = n, RoleMarker
			}
		case c >= utf8.RuneSelf:
			length, kind = atRune(text, at)
		}
		if kind != "" {
			signals = append(signals, Signal{at, at + length, kind})
		}
		at += length
	}
	return signals
}

// escapeLength steps over the n of \n, so that a word after it in JSON is seen.
func escapeLength(text string) int {
	if len(text) > 1 && text[0] == '\\' && strings.IndexByte("nrt", text[1]) >= 0 {
		return 2
	}
	return 1
}

// markers delimit turns in the chat templates of open models, or tool results
// in those of others. Agents add tags of their own to results, such as
// <system-reminder>, so those are not here.
var markers = []string{
	"<|im_start|>", "<|im_end|>", "<|start_header_id|>", "<|eot_id|>", "<|system|>", "<|user|>", "<|assistant|>", "<|start|>",
	"<start_of_turn>", "<end_of_turn>", "<<SYS>>", "[INST]", "[/INST]", "[SYSTEM_PROMPT]", "<｜User｜>", "<｜Assistant｜>",
	"</tool_response>", "</function_results>", "</tool_result>",
}

func markerLength(text string) int {
	if len(text) < len("[INST]") || strings.IndexByte("|/<seIS\xef", text[1]) < 0 {
		return 0
	}
	for _, marker := range markers {
		if strings.HasPrefix(text, marker) {
			return len(marker)
		}
	}
	return 0
}
