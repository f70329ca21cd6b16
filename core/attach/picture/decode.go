// Package picture reads the words in a picture with an installed tesseract,
// and paints labels over some of them.
package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/webp"
)

// The limits on one picture. A phone's camera has up to 50 megapixels.
const (
	MaxPixels = 64_000_000
	MaxSide   = 30_000
)

// generousSize is a file that every provider takes: 5 MB, once in base64.
const generousSize = 3_700_000

var errDamaged = errors.New("it is damaged, or of a variant that cannot be decoded")

type codec struct {
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
}

var codecs = map[string]codec{
	"image/png":  {png.DecodeConfig, png.Decode},
	"image/jpeg": {jpeg.DecodeConfig, jpeg.Decode},
	"image/gif":  {gif.DecodeConfig, gif.Decode},
	"image/webp": {webp.DecodeConfig, webp.Decode},
}

// Decodes reports whether a media type is that of a picture that can be read.
func Decodes(mediaType string) bool {
	_, known := codecs[mediaType]
	return known
}

// decode returns the picture, or an animation's first frame, as a viewer shows it.
func decode(data []byte, mediaType string) (pixels *image.RGBA, lossy bool, err error) {
	codec := codecs[mediaType]
	config, err := codec.config(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, false, errDamaged
	case config.Width > MaxSide || config.Height > MaxSide:
		return nil, false, fmt.Errorf("a side of it is longer than the limit of %d pixels", MaxSide)
	case config.Width*config.Height > MaxPixels:
		return nil, false, fmt.Errorf("it is larger than the limit of %d megapixels", MaxPixels/1_000_000)
	}
	decoded, err := codec.decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds().Empty() {
		return nil, false, errDamaged
	}
	_, lossy = decoded.(*image.YCbCr)
	pixels, ready := decoded.(*image.RGBA)
	if !ready {
		// Alpha is premultiplied, so nothing stays behind a transparent pixel.
		pixels = image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
		draw.Draw(pixels, pixels.Rect, decoded, decoded.Bounds().Min, draw.Src)
	}
	return exifOrientation(findExif(data, mediaType)).apply(pixels), lossy || mediaType == "image/jpeg", nil
}

// encode writes pixels and nothing else. The result outgrows the original only
// while providers still take it.
func encode(pixels *image.RGBA, lossy bool, originalSize int) (data []byte, mediaType string, err error) {
	var out bytes.Buffer
	room := max(originalSize, generousSize)
	if !lossy {
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		if err := encoder.Encode(&out, pixels); err != nil || out.Len() <= room {
			return out.Bytes(), "image/png", err
		}
		flatten(pixels, 0xff)
	}
	for quality := 90; ; quality -= 15 {
		out.Reset()
		if err := jpeg.Encode(&out, pixels, &jpeg.Options{Quality: quality}); err != nil || out.Len() <= room || quality <= 45 {
			return out.Bytes(), "image/jpeg", err
		}
	}
}

// flatten lays the picture on a grey.
func flatten(pixels *image.RGBA, grey int) {
	for p := pixels.Pix; len(p) >= 4; p = p[4:] {
		if p[3] != 0xff {
			through := byte(grey * int(0xff-p[3]) / 0xff)
			p[0], p[1], p[2], p[3] = p[0]+through, p[1]+through, p[2]+through, 0xff
		}
	}
}

// findExif returns a file's Exif data, from its TIFF header on, or nil.
func findExif(data []byte, mediaType string) []byte {
	const prefix = "Exif\x00\x00"
	switch mediaType {
	case "image/jpeg":
		const startOfScan, app1 = 0xda, 0xe1
		for at := 2; at+4 <= len(data) && data[at] == 0xff && data[at+1] != startOfScan; {
			if exif, found := bytes.CutPrefix(data[at+4:], []byte(prefix)); found && data[at+1] == app1 {
				return exif
			}
			at += 2 + int(binary.BigEndian.Uint16(data[at+2:]))
		}
	case "image/png":
		for at := 8; at+8 <= len(data); at += 12 + int(binary.BigEndian.Uint32(data[at:])) {
			if string(data[at+4:at+8]) == "eXIf" {
				return data[at+8:]
			}
		}
	case "image/webp":
		for at := 12; at+8 <= len(data); at += 8 + (int(binary.LittleEndian.Uint32(data[at+4:]))+1)&^1 {
			if string(data[at:at+4]) == "EXIF" {
				return bytes.TrimPrefix(data[at+8:], []byte(prefix))
			}
		}
	}
	return nil
}

// orientation is Exif's number for the way to turn a picture upright.
type orientation int

const (
	upright       orientation = 1
	halfTurn      orientation = 3
	clockwise     orientation = 6
	anticlockwise orientation = 8
)

func exifOrientation(tiff []byte) orientation {
	const tag, entrySize = 0x0112, 12
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := int(order.Uint32(tiff[4:]))
	if directory+2 > len(tiff) {
		return upright
	}
	entries := tiff[directory+2:]
	for count := order.Uint16(tiff[directory:]); count > 0 && len(entries) >= entrySize; count-- {
		if order.Uint16(entries) == tag {
			return orientation(order.Uint16(entries[8:]))
		}
		entries = entries[entrySize:]
	}
	return upright
}

func (o orientation) apply(from *image.RGBA) *image.RGBA {
	if o < 2 || o > 8 {
		return from
	}
	width, height := from.Rect.Dx(), from.Rect.Dy()
	swap := o >= 5
	if swap {
		width, height = height, width
	}
	mirrorX := o == 2 || o == 3 || o == 6 || o == 7
	mirrorY := o == 3 || o == 4 || o == 7 || o == 8
	to := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			fromX, fromY := x, y
			if mirrorX {
				fromX = width - 1 - x
			}
			if mirrorY {
				fromY = height - 1 - y
			}
			if swap {
				fromX, fromY = fromY, fromX
			}
			*(*[4]byte)(to.Pix[to.PixOffset(x, y):]) = [4]byte(from.Pix[from.PixOffset(fromX, fromY):])
		}
	}
	return to
}
