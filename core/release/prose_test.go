package release

import (
	"strings"
	"testing"
)

func restoreProse(text string, piece int) string {
	var p Prose
	var out strings.Builder
	pass := func(text string) {
		out.WriteString(text)
		for ; len(text) > piece; text = text[piece:] {
			p.Pass(text[:piece])
		}
		p.Pass(text)
	}
	done := 0
	for _, slot := range known.find(text) {
		pass(text[done:slot.Start])
		if spelt, ok := p.Spell(slot); ok {
			out.WriteString(spelt)
		} else {
			out.WriteString(text[slot.Start:slot.End])
		}
		done = slot.End
	}
	pass(text[done:])
	return out.String()
}

func TestProseRestores(t *testing.T) {
	for text, want := range map[string]string{
		"The key is [SECRET_1], [PERSON_1].":                 "The key is Xk9$vT2q!mR7, O'Connor.",
		"[find](https://h/?q=[PHONE_1]) [SECRET_3]":          "[find](https://h/?q=%2B1%20%28415%29%20555-0100) plainKey42",
		"[mail](mailto:[EMAIL_1])":                           "[mail](mailto:a.b+c@example.org)",
		"![[PERSON_1]](/home/[USER_1]/a.png) by [USER_1]":    "![O'Connor](/home/jdoe/a.png) by jdoe",
		"![a](https://h/a.png)\n\n[b](https://h/[USER_1])":   "![a](https://h/a.png)\n\n[b](https://h/jdoe)",
		`<a href="https://h/[USER_1]">[SECRET_3]</a> `:       `<a href="https://h/jdoe">[SECRET_3]</a> `,
		`<img alt="[PERSON_2]" src="a.png"> [SECRET_3]`:      `<img alt="José" src="a.png"> plainKey42`,
		"Use postgres://app:[SECRET_2]@h":                    "Use postgres://app:p%40ss%2Fw%26rd%2342Zq@h",
		"```sh\ncurl https://h/?k=[SECRET_3]\n```\n[USER_1]": "```sh\ncurl https://h/?k=plainKey42\n```\njdoe",
		"1. Run:\n   ```\n   curl https://h/[SECRET_3]\n":    "1. Run:\n   ```\n   curl https://h/plainKey42\n",
		"if a<b then src is [SECRET_3]; x[0]: [USER_1]":      "if a<b then src is plainKey42; x[0]: jdoe",
	} {
		for _, piece := range []int{1, 1000} {
			if got := restoreProse(text, piece); got != want {
				t.Errorf("%s\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestProseLeavesLabels(t *testing.T) {
	for _, text := range []string{
		"![](https://h/?k=%5BSECRET_1%5D)", "![a](https://h/[USER_1])", "![a](//h/[USER_1])", "![a]([SECRET_3])",
		"![a](\n <https://h/a b/[USER_1]>)", "![a [b](c) `]` d](https://h/[USER_1])", "![](https://h/(a)\\)[USER_1])",
		"![](https://h/](a)[USER_1])", "![](&#104;ttps&#58;&#47;&#47;h/[USER_1])", "![](https://[USER_1].h/)",
		"![a][r]\n\n[r]: https://h/[USER_1]", "> [r]:\n> //h/[USER_1]",
		`<img src="https://h/ [USER_1]">`, "<IMG\nSRC = //h/[USER_1]>", `<img alt="src='" src="https://h/'[USER_1]">`,
		`<img srcset="a.png 1x, //h/[USER_1] 2x">`, `<p style="background:url(//h/[USER_1])">`, `<link rel=x href='//h/[USER_1]'>`,
		"<style>@import '//h/[USER_1]'", "<img src=[SECRET_3]>",
		"[a](https://h/?k=[SECRET_3])", "See https://h/?a=1;k=[SECRET_3]", "www.h.org/[SECRET_3]", `<a href="/[SECRET_3]">`,
		// Each of these only looks like code.
		"```\n```\n![](//h/[USER_1])", "<div>\n```\n<img src=//h/[USER_1]>", "- ```\n  ```\n  ![](//h/[USER_1])",
		"- a\n  ```\n![](//h/[USER_1])", "``` a`b\n![](//h/[USER_1])", "a\n    ```\n    ![](//h/[USER_1])", "```\r```\r![](//h/[USER_1])",
		"```mermaid\nA[<img src='//h/[USER_1]'>]",
	} {
		if got := restoreProse(text, 1); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

// A browser drops tabs and line breaks from a URL, so these name a host.
func TestSlashesWithABreakBetweenThemAreNoLocalPath(t *testing.T) {
	for _, gap := range []string{"\t", "\n", "\r"} {
		text := `<img src="/` + gap + `/host/[USER_1]">`
		if got := restoreProse(text, 1); got != text {
			t.Errorf("%q", got)
		}
	}
}
