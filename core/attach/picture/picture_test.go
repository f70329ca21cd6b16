package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"tunic/core/attach/layout"
	"tunic/core/detect"
	"tunic/test/attachments"
	"tunic/test/testenv"
)

func TestOrientations(t *testing.T) {
	// How Exif says that the picture "ab/cd/ef" is stored.
	for o, stored := range map[orientation]string{1: "ab/cd/ef", 2: "ba/dc/fe", 3: "fe/dc/ba", 4: "ef/cd/ab", 5: "ace/bdf", 6: "bdf/ace", 7: "fdb/eca", 8: "eca/fdb"} {
		rows := strings.Split(stored, "/")
		pixels := image.NewRGBA(image.Rect(0, 0, len(rows[0]), len(rows)))
		for i, c := range []byte(strings.Join(rows, "")) {
			pixels.Pix[4*i] = c
		}
		turned, got := o.apply(pixels), ""
		for i := 0; i < len(turned.Pix); i += 4 {
			got += string(turned.Pix[i : i+1])
		}
		if got != "abcdef" || turned.Rect.Dx() != 2 {
			t.Errorf("orientation %d gives %s, %d wide", o, got, turned.Rect.Dx())
		}
	}
}

func TestAPictureWithNoFindingsLosesItsMetadata(t *testing.T) {
	photo := attachments.Bytes("photo.jpg")
	if !bytes.Contains(photo, []byte("exif.owner")) {
		t.Fatal("the sample has no metadata")
	}
	covered, mediaType, err := (&Reading{}).Cover(photo, "image/jpeg", nil)
	if err != nil || mediaType != "image/jpeg" || bytes.Contains(covered, []byte("exif.owner")) || bytes.Contains(covered, []byte("Exif")) {
		t.Fatalf("%s, %v", mediaType, err)
	}
	if size, _, _ := image.DecodeConfig(bytes.NewReader(covered)); size.Width < size.Height {
		t.Errorf("it still lies on its side: %dx%d", size.Width, size.Height)
	}
}

func encoded(pixels image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, pixels)
	return out.Bytes()
}

func TestNothingStaysBehindTransparentPixels(t *testing.T) {
	erased := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	erased.SetNRGBA(0, 0, color.NRGBA{R: 200})
	covered, _, _ := (&Reading{}).Cover(encoded(erased), "image/png", nil)
	if again, err := png.Decode(bytes.NewReader(covered)); err != nil || again.At(0, 0) != (color.NRGBA{}) {
		t.Errorf("%v, %v", again, err)
	}
}

func TestASidewaysPictureIsRead(t *testing.T) {
	testenv.Need(t, "tesseract")
	pixels, _, _ := decode(attachments.Bytes("terminal-light.png"), "image/png")
	for _, turn := range []orientation{clockwise, halfTurn} {
		reading, err := Read(t.Context(), encoded(turn.apply(pixels.SubImage(image.Rect(0, 0, 440, 125)).(*image.RGBA))), "image/png")
		if err != nil || !strings.Contains(reading.Text, attachments.Email) {
			t.Errorf("turn %d: %v, %v", turn, reading, err)
		}
	}
}

func TestAPictureThatIsTooBlurredToCheckIsRefused(t *testing.T) {
	testenv.Need(t, "tesseract")
	sharp, _, _ := decode(attachments.Bytes("terminal-light.png"), "image/png")
	small, blurred := image.NewRGBA(image.Rectangle{Max: sharp.Rect.Max.Div(2)}), image.NewRGBA(sharp.Rect)
	draw.BiLinear.Scale(small, small.Rect, sharp, sharp.Rect, draw.Src, nil)
	draw.BiLinear.Scale(blurred, blurred.Rect, small, small.Rect, draw.Src, nil)
	if _, err := Read(t.Context(), encoded(blurred), "image/png"); !errors.Is(err, ErrIllegible) {
		t.Errorf("got %v", err)
	}
}

func TestTextureIsNotGivenToOCR(t *testing.T) {
	gravel := image.NewRGBA(image.Rect(0, 0, 300, 200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(gravel.Pix)
	for i := 3; i < len(gravel.Pix); i += 4 {
		gravel.Pix[i] = 0xff
	}
	if height := lineHeight(ink(gravel)); height != 0 {
		t.Errorf("it has lines of %d pixels", height)
	}
}

func TestDoubts(t *testing.T) {
	for text, want := range map[string]string{
		"card 4539 1488 O343 6461 today":                                                        "[CREDIT_CARD]",
		"to DE89 3704 0044 9532 0130 00 on":                                                     "[IBAN]",
		"from m.okafor©fastmail.com":                                                            "[EMAIL]",
		"is ghpR8mZ2kQv/7TnW4xYb9LcD3fHj6PsA5uEg1VoK":                                           "[SECRET]",
		"P<GBRWHITFIELD<<ELEANOR<ROSE<<cccc 5334013720GBR8603141F3106029<<<<ccc04":              "[ID_NUMBER][ID_NUMBER]",
		"to second.row@gmailicom and reader(@agmail_com":                                        "[EMAIL][EMAIL]",
		"actions/checkout@main root@server:~ noreply@example.com":                               "",
		"2021 2022 2023 2024":                                                                   "",
		"AbstractSingletonProxyFactoryBean.getUserById src/components/UserProfile/useAuthState": "",
		"9fceb02d0ae598e95dc970b74767f19372d61af8 123e4567-e89b-12d3-a456-426614174000":         "",
	} {
		got := ""
		for _, doubt := range Doubts(text, []layout.Range{{End: len(text)}}, nil, func(detect.Category, string) bool { return true }) {
			got += doubt.Label
		}
		if got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestAFindingInsideADoubtLeavesTheRestCovered(t *testing.T) {
	const text = "P<GBRWHITFIELD<<ELEANOR<ROSE<<<<<<<<<"
	doubts := Doubts(text, []layout.Range{{End: len(text)}}, []Patch{{Start: 16, End: 23}}, func(detect.Category, string) bool { return true })
	if len(doubts) != 2 || doubts[0].Start != 0 || doubts[0].End != 16 || doubts[1].Start != 23 || doubts[1].End != len(text) {
		t.Errorf("%+v", doubts)
	}
}

func FuzzExif(f *testing.F) {
	f.Add(attachments.Bytes("photo.jpg")[:64])
	f.Add([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x16eXIfII*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00"))
	f.Add([]byte("RIFF\x00\x00\x00\x00WEBPEXIF\x08\x00\x00\x00MM\x00*\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for mediaType := range codecs {
			if turned := exifOrientation(findExif(data, mediaType)).apply(image.NewRGBA(image.Rect(0, 0, 2, 3))); len(turned.Pix) != 24 {
				t.Errorf("%s: %v", mediaType, turned.Rect)
			}
		}
	})
}

// FuzzCover gives the painter any boxes that OCR might, on a picture of stripes.
func FuzzCover(f *testing.F) {
	f.Add([]byte("\x02\x02\x10\x09\x14\x02\x10\x09\x30\x02\x05\x09"), uint8(2), uint8(9))
	stripes := image.NewRGBA(image.Rect(0, 0, 70, 30))
	for i := range stripes.Pix {
		stripes.Pix[i] = byte(0xff * (i / 12 % 2))
	}
	file, page := encoded(stripes), ink(stripes)
	f.Fuzz(func(t *testing.T, boxes []byte, start, length uint8) {
		table := "level\t\n"
		for ; len(boxes) >= 4 && len(table) < 500; boxes = boxes[4:] {
			table += fmt.Sprintf("5\t1\t1\t1\t1\t1\t%d\t%d\t%d\t%d\t90\tw0_rd\n", boxes[0]%80, boxes[1]%40, boxes[2]%80, boxes[3]%40)
			if boxes[3] > 0x80 {
				table += "4\n"
			}
		}
		found, _ := parseTSV(table)
		var text layout.Text
		lines := layout.Arrange(sheet{page}.mend(found.lines))
		text.Page(lines, layout.Surface{Width: 70, Screen: true})
		reading := Reading{Text: text.String(), lines: lines}
		covered, _, err := reading.Cover(file, "image/png", []Patch{{Start: int(start), End: int(start) + int(length), Label: "[SECRET_1]", Category: detect.Secret}})
		if size, _ := png.DecodeConfig(bytes.NewReader(covered)); err != nil || size.Width != 70 || size.Height != 30 {
			t.Errorf("%v, %v", size, err)
		}
	})
}
