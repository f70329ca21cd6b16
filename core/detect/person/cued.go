package person

import (
	"strings"
	"unicode"

	"tunic/core/base/ascii"
	"tunic/core/detect/internal/lexicon"
	"tunic/core/detect/internal/scan"
	"tunic/core/detect/internal/words"
	"tunic/core/detect/person/tagger"
)

// script says how a name is told in a script without capitals, where only a cue sets it apart.
type script struct {
	has    func(rune) bool
	cues   []string        // stand right before a name
	hints  []string        // do so if the lexicon knows the name: "I am"
	labels []string        // do so with a colon between
	stops  map[string]bool // whole words that end a name
	// endings end a name even within a word. Only a script that has them lets a name follow its cue without a space.
	endings  []string
	maxWords int
	maxRunes int // in one word
}

func between(first, last rune) func(rune) bool {
	return func(r rune) bool { return first <= r && r <= last && (unicode.IsLetter(r) || unicode.IsMark(r)) }
}

func phrases(list string) []string {
	return strings.Split(strings.Join(strings.Fields(list), " "), ", ")
}

var scripts = []script{
	{ // Arabic, with Persian and Urdu
		has: between(0x0620, 0x06ff),
		cues: phrases(`اسمي, إسمي, اسمى, اسمي هو, اسمي الكامل, اسمي الكامل هو, اسمه, اسمها, أدعى, ادعى, يدعى, تدعى, السيد, السيدة, الآنسة,
			الدكتور, الدكتورة, الأستاذ, الأستاذة, المهندس, المهندسة, عزيزي, عزيزتي, للسيد, للسيدة, اسم من, نام من, آقای, خانم, میرا نام`),
		hints:  phrases(`أنا, انا, معك, معكم`),
		labels: phrases(`الاسم, الإسم, الاسم الكامل, اسم المريض, اسم العميل, اسم الموظف, اسم الطالب, اسم العائلة, المريض, العميل, نام, نام خانوادگی`),
		stops: words.Set(`و هو هي من في على عن إلى الى مع ثم أن ان أنا انا لا ما لم قد كان كانت هذا هذه الذي التي لدي لديه عندي أريد اريد أود
			أحتاج احتاج أعمل اعمل أعيش أسكن عمري رقم رقمي هل كيف غير ليس الكامل الرئيس الوزير المدير العميل المحترم المحترمة قال قالت
			است هست هستم را از به ہے ہوں اور کیا`),
		maxWords: 5, maxRunes: 16,
	},
	{ // Hebrew
		has:    between(0x05b0, 0x05ea),
		cues:   phrases(`שמי, שמי הוא, השם שלי, השם שלי הוא, קוראים לי, קוראים לו, קוראים לה, שמו, שמה, מר, גברת, גב', ד"ר, ד״ר, עו"ד, עו״ד, פרופ'`),
		hints:  phrases(`אני, מדבר, מדברת, כאן`),
		labels: phrases(`שם, שם מלא, שם פרטי, שם משפחה, שם המטופל, שם המטופלת, שם הלקוח, שם העובד, לכבוד`),
		stops: words.Set(`הוא היא אני את של עם על אל לא כי אבל יש אין זה זו מה גם רוצה צריך צריכה גר גרה מספר אשמח אמר אמרה היה לב
			מתל מירושלים מחיפה`),
		maxWords: 4, maxRunes: 16,
	},
	{ // Hindi, with Marathi and Nepali
		has:    between(0x0900, 0x097f),
		cues:   phrases(`मेरा नाम, मेरा नाम है, मेरा पूरा नाम, उसका नाम, उनका नाम, इनका नाम, माझे नाव, मेरो नाम, श्री, श्रीमती, सुश्री, श्रीमान, डॉ., डॉ, प्रिय`),
		hints:  phrases(`मैं`),
		labels: phrases(`नाम, नाव, उपनाम`),
		stops: words.Set(`है हैं हूँ हूं था थी और का की के को से ने में पर जी मैं मेरा मेरी मुझे यह वह क्या नहीं भी तो गलत बदल ग्राहक
			महोदय आहे हो`),
		maxWords: 4, maxRunes: 20,
	},
	{ // Thai
		has:      between(0x0e01, 0x0e4e),
		cues:     phrases(`ผมชื่อ, ฉันชื่อ, ดิฉันชื่อ, หนูชื่อ, เราชื่อ, เขาชื่อ, เธอชื่อ, ชื่อของฉันคือ, ชื่อของผมคือ, ชื่อของดิฉันคือ, นามสกุล, นางสาว, นาย, นาง, น.ส., ดร.`),
		labels:   phrases(`ชื่อ, นามสกุล, ชื่อผู้ป่วย, ชื่อลูกค้า, ชื่อผู้รับ, ผู้ป่วย`),
		endings:  strings.Fields(`ครับ ค่ะ คะ นะคะ นะครับ และ อายุ เป็น อยู่ อยาก ต้องการ มาจาก ได้ ที่ อะไร เบอร์ โทร นามสกุล ขอ จ้าง หน้า กรัฐ สาว`),
		maxWords: 2, maxRunes: 24,
	},
	{ // Korean
		has:      isHangul,
		cues:     phrases(`제 이름은, 내 이름은, 저의 이름은, 나의 이름은, 성함은, 성명은`),
		labels:   phrases(`이름, 성명, 성함, 담당자, 환자명, 고객명, 예금주, 수취인, 받는 사람`),
		endings:  strings.Fields(`입니 이에요 예요 이고 이며 이라 라고 이야 인데 이구 이다 이세요 이십 님 씨 무엇 뭐 어떻`),
		maxWords: 2, maxRunes: 6,
	},
	{ // Japanese, and Chinese after a label in Latin letters
		has:      func(r rune) bool { return scan.IsHan(r) || isKatakana(r) || 'ぁ' <= r && r <= 'ゖ' || r == '々' },
		cues:     phrases(`私の名前は, 僕の名前は, 俺の名前は, わたしの名前は, 彼の名前は, 彼女の名前は, 氏名は`),
		labels:   phrases(`氏名, 名前, お名前, 患者名, 顧客名, 担当者, フリガナ, ふりがな`),
		endings:  strings.Fields(`です でご で、 と申 といい と言 だ。 だよ さん 様 何 なん を が`),
		maxWords: 2, maxRunes: 14,
	},
}

// cuedName finds the name that starts with r at i, after a cue in its own script or in Latin letters. It returns its end or 0.
func (s *pass) cuedName(i int, r rune) int {
	for k := range scripts {
		sc := &scripts[k]
		if !sc.has(r) {
			continue
		}
		told := s.afterCue(sc, i)
		if !told && (s.At(i-1) != ' ' || !s.Follows(i-1, sc.hints...)) {
			return 0
		}
		if end := s.nameEnd(sc, i); end > i && (told || isListedName(s.Text[i:end])) {
			s.Report(i, end, scan.Person, "cued-name")
			return end
		}
	}
	return 0
}

// hindiSurnames are the most common ones, which the lexicon has in Latin letters only.
var hindiSurnames = words.Set(`शर्मा वर्मा सिंह कुमार कुमारी गुप्ता यादव पटेल मिश्रा जोशी अग्रवाल खान तिवारी पांडे चौधरी मेहता शाह जैन
	देवी रेड्डी नायर पाटिल देशमुख कुलकर्णी चौहान सक्सेना श्रीवास्तव दुबे त्रिपाठी कपूर`)

// isListedName reports whether text starts with a given name and a family name that are known.
func isListedName(text string) bool {
	parts := strings.Fields(text)
	return len(parts) > 1 && (hindiSurnames[parts[1]] ||
		lexicon.KeyOf(parts[0]).Kind()&words.AnyGiven != 0 && lexicon.KeyOf(parts[1]).Kind()&words.AnyName != 0)
}

func (s *pass) afterCue(sc *script, i int) bool {
	before, _ := s.RuneBefore(i)
	if sc.has(before) && sc.endings == nil {
		return false
	}
	end := s.SkipBack(i, " ", "\u3000")
	list := sc.cues
	if colon := s.SkipBack(end, ":", "："); colon < end {
		end, list = s.SkipBack(colon, " "), sc.labels
	}
	for _, cue := range list {
		if start := end - len(cue); start >= 0 && s.Text[start:end] == cue {
			// A short cue may be the end of another word.
			if lead, _ := s.RuneBefore(start); !sc.has(lead) || sc.endings != nil && len(cue) > len("นาย") || lead == 'و' || lead == 'ו' {
				return true
			}
		}
	}
	if sc.has(before) || i > 0 && !ascii.OneOf(s.Text[i-1], " \t:=>\"'") {
		return false
	}
	// A bare "name" is not enough for Chinese, whose own rules tell a person's from a thing's.
	cue := s.tagger.CueBefore(s.Scanner, i)
	return cue > tagger.Named || cue == tagger.Named && (!words.HanAt(s.Scanner, i) || s.japaneseSurnameAt(i))
}

// nameEnd reads the words of a name from start on.
func (s *pass) nameEnd(sc *script, start int) int {
	end, short := start, start // short is where the name ends if nothing else ends it
	for count, i, last := 0, start, ""; ; count++ {
		stop, ended := s.wordEnd(sc, i)
		word := s.Text[i:stop]
		// Arabic and Hebrew write "and" as the first letter of the next word.
		if word == "" || sc.stops[word] || count > 0 && (strings.HasPrefix(word, "و") || strings.HasPrefix(word, "ו")) && !startsLikeAnd[word] {
			return end
		}
		if count == sc.maxWords {
			return short // a sentence has gone on with words that are in no list
		}
		if count < 2 || short == end && (nameLinks[last] || nameLinks[word] || strings.HasPrefix(word, "ال")) {
			short = stop
		}
		end, last = stop, word
		// A Korean name has a space, if at all, after its first syllable.
		if i = s.SkipAny(stop, " ", "\u3000", "-"); ended || i == stop || isHangul([]rune(word)[0]) && len(word) > len("남궁") {
			return end
		}
	}
}

var (
	startsLikeAnd = words.Set(`وليد وائل وسام وهبة وهبي وجدي وفاء وديع ויס וייס וקנין ולדמן ויצמן וולף וינברג`)
	nameLinks     = words.Set(`عبد أبو ابو بن بنت آل בן`)
)

// wordEnd returns the end of the word at i, and whether one of the script's endings stopped it.
func (s *pass) wordEnd(sc *script, i int) (end int, ended bool) {
	for range sc.maxRunes {
		if sc.endings != nil && s.SkipAny(i, sc.endings...) > i {
			return i, true
		}
		r, size := s.Rune(i)
		if !sc.has(r) {
			return i, false
		}
		i += size
	}
	return i, true
}
