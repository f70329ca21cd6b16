package person

import (
	"strings"

	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
)

// Japanese and Korean names are found by a common family name together with an honorific or a label.
var (
	japaneseSurnames = words.Set(`佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 佐々 山口 松本 井上 木村 斎藤 斉藤 清水 山崎 池田
		橋本 阿部 石川 山下 中島 石井 小川 前田 岡田 長谷 藤田 後藤 近藤 村上 遠藤 青木 坂本 福田 太田 西村 藤井 金子 岡本 藤原 中野
		三浦 原田 中川 松田 竹内 小野 田村 中山 和田 石田 森田 上田 内田 柴田 酒井 宮崎 横山 高木 安藤 宮本 大野 小島 工藤 谷口 今井`)
	japaneseLabels     = strings.Fields("氏名 名前 名前は 私は 担当 担当者")
	japaneseHonorifics = strings.Fields("さん 様 さま くん ちゃん 氏 殿 部長 課長 社長 と申し です")
	// katakanaRoles take an honorific and are no names.
	katakanaRoles = words.Set("ユーザー スタッフ オーナー メーカー クライアント ゲスト ドライバー エンジニア デザイナー ナース ママ パパ メンバー")

	koreanLabels     = []string{"이름은 ", "이름: ", "성명: ", "성함은 ", "저는 ", "담당자: ", "안녕하세요, ", "안녕하세요. ", "안녕하세요 "}
	koreanHonorifics = []string{"씨", " 씨", "님", " 님", " 고객님", " 선생님", " 과장", " 대리", " 부장", " 팀장"}
)

// koreanRoles start like a name, and stand where one does.
var koreanRoles = words.Set("한국인 신입생 유학생 공무원 연구원 주인장 조리사 정비사 변호사 전문가 주문자 구매자 신청자 이용자 배우자 여자분 남자분")

const koreanSurnames = "김이박최정강조윤장임한오서신권황안송류홍전문양손배백허유남심노하곽성차주우구민진나엄채원천방공현함변염여추도석설탁표"

func isKatakana(r rune) bool { return 'ァ' <= r && r <= 'ー' }

func (s *pass) japaneseSurnameAt(i int) bool {
	end := i + 2*words.HanSize
	return !s.Ended(end-1) && japaneseSurnames[s.Text[i:end]]
}

// japaneseName finds the name that starts with r at i, and returns its end or 0.
func (s *pass) japaneseName(i int, r rune) int {
	before, _ := s.RuneBefore(i)
	opens := !scan.IsHan(before) && !isKatakana(before)
	family := scan.IsHan(r) && s.japaneseSurnameAt(i)
	if !opens && !family {
		return 0
	}
	longest := 6 * words.HanSize
	if isKatakana(r) {
		longest *= 2
	}
	end, next := i, i
	for end < i+longest && s.SkipAny(next, japaneseHonorifics...) == next {
		c, size := s.Rune(next)
		if !scan.IsHan(c) && !isKatakana(c) && c != '々' {
			break
		}
		end = next + size
		next = s.SkipAny(end, " ", "\u3000")
	}
	name := s.Text[i:end]
	switch {
	case len(name) < 2*words.HanSize && !s.Has(next, "と申") || name == "":
		return 0
	case s.Has(next, "と申し") && !s.Has(next, "と申し上") && !s.Has(next, "と申し込"):
	case family && (s.SkipAny(next, japaneseHonorifics...) > next || s.Follows(s.SkipBack(i, "：", ": ", ":"), japaneseLabels...)):
	case s.SkipAny(next, "さん", "様", "くん", "ちゃん") == next:
		return 0
	case isKatakana(r) && !katakanaRoles[name]:
	case lexicon.KeyOf(name[:2*words.HanSize]).Kind()&words.AnyName == 0:
		return 0
	}
	s.Report(i, end, scan.Person, "japanese-name")
	return end
}

func isHangul(r rune) bool { return '가' <= r && r <= '힣' }

// koreanName finds the name of three syllables whose first, r, is at i. It returns its end or 0.
func (s *pass) koreanName(i int, r rune) int {
	if before, _ := s.RuneBefore(i); isHangul(before) || !strings.ContainsRune(koreanSurnames, r) {
		return 0
	}
	end := i
	for range 3 {
		syllable, size := s.Rune(end)
		if end += size; !isHangul(syllable) {
			return 0
		}
	}
	told := s.Follows(i, koreanLabels...) && (s.SkipAny(end, "입니다", "이에요", "예요", "라고", "이라고") > end || s.EndsLine(end))
	if !told && s.SkipAny(end, koreanHonorifics...) == end || koreanRoles[s.Text[i:end]] {
		return 0
	}
	s.Report(i, end, scan.Person, "korean-name")
	return end
}
