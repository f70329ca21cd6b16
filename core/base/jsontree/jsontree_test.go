package jsontree

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func parse(t testing.TB, text string) *Doc {
	t.Helper()
	doc, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return doc
}

func TestParseRefusesWhatReadersDisagreeOn(t *testing.T) {
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, `"k%d":0,`, i)
	}
	for text, cause := range map[string]string{
		`{"a":1,"a":2}`:                   "duplicate key at byte 7",
		`{"a":1,"\u0061":2}`:              "duplicate key",
		`{` + wide.String() + `"k3":1}`:   "duplicate key",
		`{` + wide.String() + `"k30":1}`:  "duplicate key",
		"{\"a\":\"\xff\"}":                "invalid UTF-8 at byte 6",
		`{"\x41":1}`:                      "invalid escape",
		`{"a":1}{"a":2}`:                  "text after",
		`{"a":1,}`:                        "missing key",
		`[1,]`:                            "not a JSON value",
		`[01]`:                            "missing comma",
		`{"a":"b\"}`:                      "unclosed string",
		``:                                "unexpected end",
		strings.Repeat("[", MaxDepth+100): "nested more than 256",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Parse(%.40q) = %v, want %q", text, err, cause)
		}
	}
}

func TestTooManyValuesAreRefused(t *testing.T) {
	_, err := Parse([]byte("[" + strings.Repeat("0,", MaxValues) + "0]"))
	if err == nil || !strings.Contains(err.Error(), "JSON values") {
		t.Fatalf("got %v", err)
	}
}

func TestEditsLeaveEverythingElseAsSent(t *testing.T) {
	doc := parse(t, `{ "z": 1.0e+2, "user" : "u", "a": ["x", "\u00e9" , 3], "n": {"k":"v"} }`)
	root := doc.Root()
	root.Remove(root.Get("user"))
	root.Get("n").Get("k").Replace(`"inner"`)
	root.Get("n").Replace("null")
	root.Put("store", "false")
	want := `{ "z": 1.0e+2, "a": ["x", "\u00e9" , 3], "n": null ,"store":false}`
	if got := string(doc.Bytes()); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestAnySubsetOfChildrenCanBeRemoved(t *testing.T) {
	for subset := range 16 {
		doc := parse(t, `{"list":[ 0, [1] ,2,3 ],"object":{ "0":0 , "1":{"x":1},"2":2,"3":3 }}`)
		list, object := doc.Root().Get("list"), doc.Root().Get("object")
		kept := 0
		for i, element := range list.Elements() {
			if subset>>i&1 == 0 {
				kept++
				continue
			}
			list.Remove(element)
			object.Remove(object.Get(fmt.Sprint(i)))
		}
		var got struct {
			List   []json.RawMessage
			Object map[string]json.RawMessage
		}
		if err := json.Unmarshal(doc.Bytes(), &got); err != nil || len(got.List) != kept || len(got.Object) != kept {
			t.Errorf("subset %04b gave %s (%v)", subset, doc.Bytes(), err)
		}
	}
}

func TestEscapesDecodeTheSameInAnyPieces(t *testing.T) {
	parts := []string{`a`, `é`, `\n`, `\\`, `\"`, `\/`, `\u00e9`, `\ud83d\ude00`, `\ud83d`, `\ude00`, `u`, `\q`, `\u12`}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var inside string
		for range random.IntN(8) {
			inside += parts[random.IntN(len(parts))]
		}
		cut := Decodable(inside[:random.IntN(len(inside)+1)])
		head, whole := Unescape(inside[:cut]), Unescape(inside)
		if head+Unescape(inside[cut:]) != whole {
			t.Fatalf("%s decodes differently when cut at %d", inside, cut)
		}
		if cursor := NewCursor(inside); cursor.Raw(len(head)) != cut || cursor.Raw(len(whole)) != len(inside) {
			t.Fatalf("%s: the cursor misses offset %d", inside, cut)
		}
	}
}

func TestHalfAnEmojiSurvives(t *testing.T) {
	if got := Escape(Unescape(`a\ud83d`)); got != `a\ud83d` {
		t.Fatalf("got %s", got)
	}
}

// FuzzParse holds Parse to encoding/json: both read the same strings, or Parse
// refuses for a reason of its own.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null,"x\n\u00e9\\"],"b":{"c":""}}`, `"\ud83d\ude00"`, `[[],{}]`, `{"a":1,"a":2}`, `"\x"`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := Parse(data)
		if err != nil {
			cause, _ := errors.AsType[*SyntaxError](err)
			if json.Valid(data) && utf8.Valid(data) && cause.Cause != "duplicate key" && !strings.Contains(cause.Cause, "nested") {
				t.Fatalf("refused valid JSON: %v", err)
			}
			return
		}
		valid := true
		for inside := range doc.Root().Strings() {
			var want string
			if valid = valid && ValidString(inside); !valid {
				break
			}
			if err := json.Unmarshal([]byte(`"`+inside+`"`), &want); err != nil {
				t.Fatalf("%q passed as a string", inside)
			}
			got := Unescape(inside)
			if utf8.ValidString(got) && got != want || Unescape(Escape(got)) != got {
				t.Fatalf("%q reads as %q, want %q", inside, got, want)
			}
		}
		if valid != json.Valid(data) {
			t.Fatalf("valid = %v, and encoding/json disagrees", valid)
		}
		root := doc.Root()
		for key, value := range root.Members() {
			if len(key.Raw())%2 == 0 {
				root.Remove(value)
			} else {
				value.Replace(Quote(key.Text()))
			}
		}
		if valid && !json.Valid(doc.Bytes()) {
			t.Fatalf("edits broke it: %s", doc.Bytes())
		}
	})
}

func TestGetFindsMembersOfAnObjectOfAnyWidth(t *testing.T) {
	for _, width := range []int{1, wideObject - 1, wideObject, wideObject + 1, 3 * wideObject} {
		var members []string
		for i := range width {
			members = append(members, fmt.Sprintf(`"\u006b%d":%d`, i, i))
		}
		doc := parse(t, "{"+strings.Join(members, ",")+"}")
		for range 2 {
			for i := range width + 1 {
				if got := doc.Root().Get(fmt.Sprint("k", i)); got.IsSet() != (i < width) || got.IsSet() && got.Int() != i {
					t.Fatalf("member %d of %d is %q", i, width, got.Raw())
				}
			}
		}
		last, twin := fmt.Sprint("k", width-1), doc.Clone()
		if doc.Root().Remove(doc.Root().Get(last)); doc.Root().Get(last).IsSet() || !twin.Root().Get(last).IsSet() {
			t.Errorf("of %d members, the last is not removed from one document alone", width)
		}
	}
}
