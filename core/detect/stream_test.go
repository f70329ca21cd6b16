package detect

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tunic/core/detect/internal/scan"
)

// everything turns on each kind of rule.
var everything = Options{
	Always: []string{"Project Falcon", "北极星", "email"}, Never: []string{"8.8.8.8", "Anna Weber"}, Identity: testIdentity,
	Patterns: []Pattern{{"staff", `\bE-\d{4}\b`, "STAFF_ID"}},
}

var keys = []string{"", "", "password", "phone", "first_name", "address", "user"}

var rounds = flag.Int("rounds", 600, "how many random texts to split")

func allTexts() (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		texts = append(texts, cases[name]...)
	}
	for _, c := range configured {
		texts = append(texts, c.texts...)
	}
	for i := range texts {
		texts[i] = unmarked(texts[i])
	}
	return texts
}

// checkSplit streams text in pieces of the sizes that next gives, and holds the result against Find.
func checkSplit(t *testing.T, d *Detector, key, text string, next func() int) {
	t.Helper()
	want := d.Find(key, text)
	stream := d.Stream(key)
	var got []Finding
	settled := 0
	for i := 0; i < len(text); {
		end := min(len(text), i+next())
		now, found := stream.Write(text[i:end])
		if now < settled || now > end || len(found) > 0 && (found[0].Start < settled || found[len(found)-1].End > now) {
			t.Fatalf("%q: after %d bytes, settled went from %d to %d with %v", text[max(0, min(settled, now)-80):end], end, settled, now, found)
		}
		if utf8.ValidString(text) && now < len(text) && !utf8.RuneStart(text[now]) {
			t.Fatalf("%q: settled at %d, inside a character", text, now)
		}
		got, settled, i = append(got, found...), now, end
	}
	last := stream.Close()
	if len(last) > 0 && last[0].Start < settled {
		t.Fatalf("%q: %v starts before %d", text[last[0].Start:], last[0], settled)
	}
	got = append(got, last...)
	for i, f := range slices.Concat(want, got[min(len(got), len(want)):]) {
		if i >= len(got) || i >= len(want) || got[i] != f {
			t.Fatalf("key %q, near %q\nstream %v\n whole %v", key, text[max(0, f.Start-80):min(len(text), f.End+80)], got[min(i, len(got)):], want[min(i, len(want)):])
		}
	}
	end := 0
	for _, f := range want {
		if f.Start < end || f.End <= f.Start || f.End > len(text) || utf8.ValidString(text) && !utf8.ValidString(text[f.Start:f.End]) {
			t.Fatalf("%q: bad finding %v", text, f)
		}
		end = f.End
	}
}

func byteByByte() int { return 1 }

func TestEachCaseStreamsByteByByte(t *testing.T) {
	options := []Options{{}, {Off: []Category{Person, Address}}}
	for _, c := range configured {
		options = append(options, c.options)
	}
	for _, o := range options {
		d := mustNew(t, o)
		for _, text := range allTexts() {
			checkSplit(t, d, "", text, byteByByte)
		}
	}
}

func TestAnySplitEqualsTheWhole(t *testing.T) {
	texts := allTexts()
	noPatterns := everything // a pattern's hold would hide a rule that holds too little
	noPatterns.Patterns = nil
	detectors := []*Detector{mustNew(t, everything), mustNew(t, noPatterns), mustNew(t, Options{Identity: ordinaryIdentity, Off: []Category{Person, Address}})}
	random := rand.New(rand.NewPCG(1, 2))
	glue := []string{"", "", " ", " ", "\n", ", ", ". ", `\n`, "\xff", "\xe4\xb8", "，", `"`}
	for round := range *rounds {
		var text strings.Builder
		for range 1 + random.IntN(2+round%5*15) {
			piece := texts[random.IntN(len(texts))]
			if random.IntN(2) == 0 {
				start := random.IntN(len(piece))
				piece = piece[start : start+random.IntN(len(piece)-start+1)]
			}
			text.WriteString(piece + glue[random.IntN(len(glue))])
		}
		longest := 1 << random.IntN(7)
		checkSplit(t, detectors[round%3], keys[random.IntN(len(keys))], text.String(), func() int { return 1 + random.IntN(longest) })
	}
}

func TestLongValuesStream(t *testing.T) {
	d := mustNew(t, Options{})
	for _, want := range []string{
		"a «SECRET " + pemHead + "\n" + strings.Repeat(keyLine+"\n", 200) + pemTail + "» b",
		"a «SECRET " + jwt + strings.Repeat(noise, 300) + "» b",
		"password=«SECRET " + strings.Repeat(noise, 300) + "» b",
	} {
		check(t, d, "", want)
		checkSplit(t, d, "", unmarked(want), byteByByte)
	}
}

const englishProse = `The Committee On International Telecommunications Standards Development Organisations met for 3 days in 2019.
A password is something that you should never share, and the key to a good one is its length; the token of our
appreciation for all of the people who helped was a basic curl of ribbon. She said: "It's 12 miles to the next town, and the
secret of the journey is that nobody knows the way." Use curl to fetch the page, or mysql to open the database and look around.
Password: choose one that nobody could possibly guess, however well they happen to know you and your family and friends.
The access code for people who arrive after the building has closed changes weekly, and a mnemonic helps most of them.
`

const chineseProse = `北京市是中国的首都，也是一座历史悠久的文化名城，每年都有很多游客从世界各地来到这里参观游览长城故宫天坛颐和园等名胜古迹。
上海市政府发布最新城市区域发展规划道路交通建设方案进一步提升中心城区公共服务水平。密码是保护账户安全的重要手段因此必须定期更换并且不要告诉任何人。
`

func TestProseLagsAtMost64Bytes(t *testing.T) {
	for _, o := range []Options{{}, everything} {
		for _, prose := range []string{englishProse, chineseProse} {
			stream := mustNew(t, o).Stream("")
			written := 0
			for _, r := range prose {
				written += utf8.RuneLen(r)
				if settled, _ := stream.Write(string(r)); written-settled > 64 {
					t.Fatalf("holds %q", prose[settled:written])
				}
			}
		}
	}
}

// repetitive texts are the ones that would make a careless rule read its input again and again.
var repetitive = []string{
	"a", "1", "1 ", "1.", "１", "@", "a@", "a.", "[", "[A_", "%", ":", "://", "://a:", "password=", `password="`, "password is ", "key: ", "sk-", "eyJ", "eyJa.", "Bearer ",
	pemHead, `"kty"`, "curl -a ", "Cookie: a=b; ", "Anna ", "A. ", "de ", "1 Elm St ", "王", "北京市", "路1号", "密码", "zcanary ", " ", "\xff", "email", "E-1234 ", noise, "pat", "$6$",
	"otp for ", "1234 is your ", "mnemonic ", "login(", `auth("a",`, "echo ", "a at b dot ", `"pwd" {`, "田中", "김", "zip -a ",
	"&#64;", "a\x00", "\x00", "=?a?q?", "=C3", "QUFB", keyLine + "\n", "data:\n a: b\n", "stringData:\n", "value=", "<td>", "mrn 1234 ", "/home/", "Address: a ",
	"insert into t (pwd) values ('", "create table t (a,", "a,pwd\n\"", "id  name  pwd\n", "token=(", "Flat 1, ", "<token>",
	`[["id","pwd"],`, `["a",`, `"pwd":["`, `"pwd":{"0":"a",`, "INSERT (pwd) VALUES ($$", "A<<<", "--from-literal=a=",
	"a,password\n", "name,", "pwd,a\nb," + strings.Repeat("c", 300) + "\n",
}

func TestStreamMemoryIsBounded(t *testing.T) {
	d := mustNew(t, everything)
	for _, unit := range repetitive {
		stream := d.Stream("")
		piece := strings.Repeat(unit, 2048/len(unit))
		for range 3 * scan.MaxValue / len(piece) {
			stream.Write(piece)
		}
		if held := len(stream.buffer) + stream.scanner.Pending(); held > 2*scan.MaxValue+len(piece) {
			t.Errorf("%q: holds %d bytes", unit, held)
		}
	}
}

func FuzzStream(f *testing.F) {
	for i, text := range allTexts() {
		f.Add(text, uint8(i))
	}
	f.Add("a/John_Smith_2(x)", uint8(0))
	options := everything
	options.Patterns = nil
	detectors := []*Detector{mustNew(f, options), mustNew(f, Options{Identity: ordinaryIdentity, Off: []Category{Person, Address}}), mustNew(f, everything)}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		n := int(choice)
		checkSplit(t, detectors[n%3], keys[n%len(keys)], text, func() int { return 1 + n/64 })
	})
}
