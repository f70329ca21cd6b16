package estimate

import (
	"strings"
	"testing"
)

func TestOnlyAPictureInAPicturesPlaceIsCheap(t *testing.T) {
	for body, isPicture := range map[string]bool{
		`{"messages":[{"content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,@"}}]}]}`:             true,
		`{"input":[{"content":[{"type":"input_image","image_url":"data:image\/png;base64,@"}]}]}`:                     true,
		`{"input":[{"type":"computer_call_output","output":{"image_url":"data:image/png;base64,@"}}]}`:                true,
		`{"messages":[{"content":[{"source":{"type":"base64","media_type":"image/png","data":"@"}}]}]}`:               true,
		`{"messages":[{"content":[{"content":[{"source":{"type":"base64","media_type":"image/png","data":"@"}}]}]}]}`: true,
		`{"contents":[{"parts":[{"inlineData":{"mimeType":"image/jpeg","data":"@"}}]}]}`:                              true,

		`{"messages":[{"content":"data:image/png;base64,@"}]}`:                                                      false,
		`{"messages":[{"content":[{"type":"tool_use","input":{"source":{"media_type":"image/png","data":"@"}}}]}]}`: false,
		`{"messages":[{"content":[{"source":{"type":"text","media_type":"image/png","data":"@"}}]}]}`:               false,
		`{"messages":[{"content":[{"source":{"media_type":"image/png","media_type":"text/plain","data":"@"}}]}]}`:   false,
		`{"contents":[{"parts":[{"inlineData":{"mimeType":"text/plain","data":"@"}}]}]}`:                            false,
		`not JSON: data:image/png;base64,@`:                                                                         false,
	} {
		got := Tokens([]byte(strings.Replace(body, "@", strings.Repeat("iVBO", 200_000), 1)))
		if isPicture && (got < pictureTokens || got > pictureTokens+50) || !isPicture && got < 200_000 {
			t.Errorf("%s costs %d", body, got)
		}
	}
}
