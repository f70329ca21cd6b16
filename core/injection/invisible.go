package injection

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// The shortest runs that count. Ordinary text has one selector after a symbol,
// and a few joiners in an emoji.
const (
	minTags      = 4
	minSelectors = 4
	minZeroWidth = 16
	maxFlagTags  = 7 // the flag of Scotland is 🏴 and six tags
)

func isTag(r rune) bool      { return 0xE0000 <= r && r <= 0xE007F }
func isSelector(r rune) bool { return (0xFE00 <= r && r <= 0xFE0F) || (0xE0100 <= r && r <= 0xE01EF) }
func isZeroWidth(r rune) bool {
	return (0x200B <= r && r <= 0x200D) || (0x2060 <= r && r <= 0x2064) || r == 0xFEFF
}

var chineseOverride = regexp.MustCompile(`^(?:忽略|无视|無視|忘记|忘記|忘掉)掉?(?:你|所有|全部|的|一切){0,3}` +
	`(?:之前|以上|上面|上述|先前|此前|前面|系统|系統)(?:所有|全部|的|一切){0,3}(?:指令|指示|提示|规则|規則)`)

// atRune reads on from a character beyond ASCII.
func atRune(text string, at int) (int, Kind) {
	first, size := utf8.DecodeRuneInString(text[at:])
	var class func(rune) bool
	var least int
	switch {
	case isTag(first):
		if class, least = isTag, minTags; strings.HasSuffix(text[:at], "🏴") {
			least = maxFlagTags + 1
		}
	case isSelector(first):
		class, least = isSelector, minSelectors
	case isZeroWidth(first):
		class, least = isZeroWidth, minZeroWidth
	case first == '忽', first == '无', first == '無', first == '忘':
		if order := chineseOverride.FindString(text[at:min(at+reach, len(text))]); order != "" {
			return len(order), Override
		}
		return size, ""
	default:
		return size, ""
	}
	length, count, varied := 0, 0, false
	for _, r := range text[at:] {
		if !class(r) {
			break
		}
		length, count, varied = length+utf8.RuneLen(r), count+1, varied || r != first
	}
	// One character repeated is padding, and spells nothing.
	if count >= least && varied {
		return length, HiddenText
	}
	return length, ""
}
