package secret

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"tunic/core/detect/internal/scan"
)

func find(x *scan.Triggers, text string) []scan.Finding {
	s := &scan.Scanner{Settings: &scan.Settings{Rank: func(scan.Category) int { return 0 }}, Text: text, Final: true}
	for i := range len(text) - 2 {
		x.Run(s, i)
	}
	found, _ := s.Settle(len(text))
	return found
}

const alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

func randomText(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func randomBody(random *rand.Rand, v vendor) string {
	const capitals, hex = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", "0123456789abcdef"
	switch {
	case v.rule == "aws" && v.exact, v.prefix == "A3-":
		return randomText(random, capitals, v.length)
	case v.rule == "airtable":
		return randomText(random, alphanumerics, 14) + "." + randomText(random, hex, 64)
	case v.rule == "zoho":
		return randomText(random, hex, 32) + "." + randomText(random, hex, 32)
	case v.prefix == "hf_":
		return randomText(random, alphanumerics[:52], 34)
	}
	return randomText(random, alphanumerics, v.length)
}

func TestEachFormatIsFoundWithRandomValues(t *testing.T) {
	const tries = 200
	x, random := new(scan.Triggers), rand.New(rand.NewPCG(5, 6))
	AddTriggers(x)
	check := func(name string, key func() string) {
		missed := 0
		for range tries {
			text := "x " + key() + " y"
			if found := find(x, text); len(found) != 1 || found[0].End != len(text)-len(" y") {
				missed++
			}
		}
		if missed > 0 {
			t.Errorf("%s: %d of %d are missed", name, missed, tries)
		}
	}
	for _, v := range vendors() {
		check(v.prefix, func() string { return v.prefix + randomBody(random, v) })
	}
	check("harness", func() string {
		return "pat." + randomText(random, alphanumerics, 22) + "." + randomText(random, alphanumerics, 24) + "." + randomText(random, alphanumerics, 20)
	})
	check("client secret", func() string {
		return randomText(random, alphanumerics+"_~.-", 3) + "8Q~" + randomText(random, alphanumerics+"_~.-", 34)
	})
	for _, alphabet := range []string{alphanumerics, alphanumerics[:52], alphanumerics[26:], alphanumerics + "+/", "0123456789abcdef"} {
		for _, form := range []string{"API_TOKEN=%s", "apiKey: %s", "secret = %s", "AccountKey=%s==", "Bearer %s"} {
			check(form+" of "+alphabet, func() string { return fmt.Sprintf(form, randomText(random, alphabet, 32)) })
		}
	}
}
