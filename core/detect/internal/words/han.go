package words

import (
	"tunic/core/base/ascii"
	"tunic/core/detect/internal/scan"
)

// HanSize is the length of a common Chinese character in UTF-8.
const HanSize = 3

// AfterHanLabel reports whether one of the labels stands before i, perhaps with a colon, quotes or 是.
func AfterHanLabel(s *scan.Scanner, i int, labels []string) bool {
	for range 6 {
		if last := HanRune(s.Text, i-HanSize); last != 0 && !s.Follows(i, HanLabelLinks...) {
			break
		}
		if c, size := s.GlyphBefore(i); size > 0 && ascii.OneOf(c, ` :="'*`) {
			i -= size
		} else if s.Follows(i, HanLabelLinks...) && !s.Follows(i, labels...) {
			i -= HanSize
		} else {
			break
		}
	}
	return s.Follows(i, labels...) || i == 0 && ascii.ContainsFold(s.Key, labels...)
}

// The characters that rules for Chinese know are the HanCount from FirstHan on.
const FirstHan, HanCount = 0x4e00, 0xa000 - 0x4e00

// HanGrammar holds the characters that are in no name of a person or a road.
const HanGrammar = "的了是在和与及或把被给让对从到向于也都就还又很不没要会能可我你他她它们这那哪吗呢吧啊请说问叫住去来想已电手邮身地联今昨为跟找发"

// HanLabelLinks may stand between a label and its value.
var HanLabelLinks = []string{"是", "为", "叫"}

// HanRune returns the Chinese character at i of text, or 0.
func HanRune(text string, i int) rune {
	if i < 0 || i+HanSize > len(text) || text[i]&0xf0 != 0xe0 || text[i+1]&0xc0 != 0x80 || text[i+2]&0xc0 != 0x80 {
		return 0
	}
	if r := rune(text[i]&0x0f)<<12 | rune(text[i+1]&0x3f)<<6 | rune(text[i+2]&0x3f); scan.IsHan(r) {
		return r
	}
	return 0
}

// HanAt reports whether a Chinese character stands at i.
func HanAt(s *scan.Scanner, i int) bool { return !s.Ended(i) && HanRune(s.Text, i) != 0 }
