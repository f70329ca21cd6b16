package person_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tunic/core/detect"
)

// In each text, «…» is a person, and «ORG …» and «PLACE …» are those.
var cases = map[string][]string{
	"chat": {
		"can u help me reply to «devonte», he keeps asking", "My manager «Oyelaran» keeps cutting my hours at Home Depot in Tucson.",
		"my name is «hope» and mr «brown» is my teacher", "Per my call with «Trent» we moved the launch.",
		"Make a plan with Romanian Deadlifts and Bulgarian Split Squats.",
	},
	"whole names": {
		"Best,\n\n«Cassius Larkspur»", "Cheers,\n«Barnaby Thistle»", "we met «O'Reilly» there", "Warm regards,\n«Imogen Teapot»\nSenior Buyer",
		"represented by Ms «J. Piątkowska-Nowak», a lawyer. Mr «K.» and «Z.B.» were heard.",
	},
	"carried": {"«Tobias Quillfeather» left. The Quillon file stayed. We billed «Quillfeather».", "Ask Elon Musk; Musk knows."},
	"records": {
		"«HALLORAN, MARGIT E»   room 12", "Boarding pass for «BRANDVOLD/ILSE» MS, seat 22A", "1.«KOWALCZYK/TOMASZ» MR",
		"PID|1||4||«NAKAMURA^HIROSHI»||M",
	},
	"files": {
		"«Odile Varnhagen».csv", `C:\Scans\Passport «Tobias Lindgren».jpg`, "/srv/offer_letter_«maria_gonzalez»_2024.pdf",
		"«HenrikDahl»Resume.docx", "lease-«amara-nwosu».pdf", "quarterly_sales_report.xlsx", "«Ingrid Solheim».PDF", "«Noor Haddad».md",
	},
	"German and French": {
		"was läuft heute in Sevilla im Kino?", "Kannst du mir ein Rezept mit Reis und Gemüse geben?",
		"Gestern hat «Frauke» mit Herrn «Özdemir» über die Nebenkostenabrechnung gesprochen.",
		"Ma fille «Maëlle» a rendez-vous avec «Thibault Lefranc» à Besançon. La Poste est fermée.",
	},
	"without capitals": {
		"مرحبا، اسمي «كريم الحلواني» وأريد إلغاء الطلب", "اسمي «عبد الله بن سالم القحطاني» أعمل في جدة", "Patient name: «ليلى الخطيب»\nWard: 4",
		"أريد تغيير اسمي في الحساب", "שלום, שמי «נועה ברקוביץ» ואני רוצה לבטל", `{"last_name": "«כהן»"}`,
		"मेरा नाम «अंजलि देशमुख» है और मेरा ऑर्डर नहीं आया।", "मेरा नाम क्या है", "สวัสดีครับ ผมชื่อ«สมชาย วงศ์สวัสดิ์» ครับ",
		"제 이름은 «탁서윤»이고 주문을 취소하고 싶어요", "私の名前は«小鳥遊 ひなた»です。", "«ジョン・スミス»と申します。", "«マイケル»さんとスタッフさん",
		"私の名前は何ですか", "Full name: «五十嵐 健»", "Name: «山本 さくら»", "मैं «राहुल वर्मा» हूँ", "मैं घर पर हूँ",
	},
	"code": {
		"const store = fake as unknown as Session;", "const m = api as unknown as Promise<void>;",
		"\t\t\"get\": {Name: \"get\", Arity: 2, FirstKeyPos: 1},", "// Shuffle in place with the Fisher Yates method.",
		"impl<T: Send> Drop for Arc<T> {", "public final class Parser extends Visitor {", "    except (Timeout, Abort) as err:",
	},
}

var strictCases = []string{
	"«Keisha» left «ORG Deloitte» and moved to «PLACE Baltimore».", "What did «Marie Curie» say?", "i live in «PLACE manchester»", "Ask Claude about it.",
}

var marks = regexp.MustCompile(`«(ORG |PLACE )?|»`)

func newDetector(t *testing.T, strict bool) *detect.Detector {
	t.Helper()
	d, err := detect.New(detect.Options{Strict: strict})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func check(t *testing.T, d *detect.Detector, want string) {
	t.Helper()
	text := marks.ReplaceAllString(want, "")
	got, done := "", 0
	for _, f := range d.Find("", text) {
		got += text[done:f.Start] + "«" + strings.TrimPrefix(string(f.Category)+" ", "PERSON ") + text[f.Start:f.End] + "»"
		done = f.End
	}
	if got += text[done:]; got != want {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestNames(t *testing.T) {
	d := newDetector(t, false)
	for name, texts := range cases {
		t.Run(name, func(t *testing.T) {
			for _, text := range texts {
				check(t, d, text)
			}
		})
	}
}

func TestStrictAddsThingsAndPublicFigures(t *testing.T) {
	for _, text := range strictCases {
		check(t, newDetector(t, true), text)
	}
	check(t, newDetector(t, false), "«Keisha» left Deloitte and moved to Baltimore. What did Marie Curie say?")
}

func TestANameIsCarriedThroughOneTextOnly(t *testing.T) {
	const filler, later = "Nothing else happened that day. ", "It was sent to the Thistle account."
	d := newDetector(t, false)
	check(t, d, "Dear «Barnaby Thistle»,\n"+strings.Repeat(filler, 100)+strings.Replace(later, "Thistle", "«Thistle»", 1))
	check(t, d, later)
}

func TestEverySplitGivesTheSameNames(t *testing.T) {
	pieces := slices.Clone(strictCases)
	for _, texts := range cases {
		pieces = append(pieces, texts...)
	}
	slices.Sort(pieces)
	joints := []string{"", " ", " ", "\n", ", ", "_", ".", "-", `\n`, "/", ".pdf", "\x1b[1m", ": ", "A", "\xff", strings.Repeat("x", 70)}
	random := rand.New(rand.NewPCG(15, 15))
	detectors := []*detect.Detector{newDetector(t, false), newDetector(t, true)}
	for round := range 600 {
		text := ""
		for range 1 + random.IntN(30) {
			piece := marks.ReplaceAllString(pieces[random.IntN(len(pieces))], "")
			if random.IntN(2) == 0 {
				piece = piece[random.IntN(len(piece)):]
				piece = piece[:1+random.IntN(len(piece))]
			}
			text += piece + joints[random.IntN(len(joints))]
		}
		d, key := detectors[round%2], []string{"", "last_name", "name"}[round%3]
		stream, longest := d.Stream(key), 1+random.IntN(12)
		var got []detect.Finding
		for rest := text; rest != ""; {
			n := min(len(rest), 1+random.IntN(longest))
			_, found := stream.Write(rest[:n])
			got, rest = append(got, found...), rest[n:]
		}
		if got, want := append(got, stream.Close()...), d.Find(key, text); !slices.Equal(got, want) {
			t.Fatalf("%q under %q:\n got %v\nwant %v", text, key, got, want)
		}
	}
}
