package source

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/gif" // registers the format, as do the imports below
	_ "image/jpeg"
	_ "image/png"
	"path"
	"strings"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"example.com/termrast/format/internal/ktx2"
)

// picture is an encoded picture whose header has been read.
type picture struct {
	data []byte
	size image.Point
	// decoder is nil for the formats that package image knows.
	decoder func([]byte) (*image.NRGBA, error)
}

func openPicture(name string, data []byte) (picture, error) {
	p := picture{data: data}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case !errors.Is(err, image.ErrFormat):
	case ktx2.Is(data):
		p.decoder = ktx2.Decode
		config, err = ktx2.DecodeConfig(data)
	case bytes.HasPrefix(data, []byte("II+\x00")) || bytes.HasPrefix(data, []byte("MM\x00+")):
		err = errors.New("BigTIFF is not read; save it as TIFF or PNG")
	case strings.EqualFold(path.Ext(name), ".tga"): // it has no signature, so only its name lets a file pass for one
		p.decoder = decodeTGA
		config, err = tgaConfig(data)
	default:
		err = errors.New("not a PNG, JPEG, GIF, WebP, KTX2, BMP, TIFF or TGA picture")
	}
	if err != nil {
		return p, err
	}
	p.size = image.Pt(config.Width, config.Height)
	if min(p.size.X, p.size.Y) <= 0 {
		return p, errors.New("it has no pixels")
	}
	return p, nil
}

func (p picture) decode() (pixels *image.NRGBA, err error) {
	defer func() { // on this goroutine, a decoder's panic would end the program with the terminal unrestored
		if cause := recover(); cause != nil {
			pixels, err = nil, fmt.Errorf("damaged picture: %v", cause)
		}
	}()
	if p.decoder != nil {
		return p.decoder(p.data)
	}
	decoded, format, err := image.Decode(bytes.NewReader(p.data))
	if err != nil {
		return nil, err
	}
	if decoded.Bounds().Empty() {
		return nil, errors.New("it has no pixels")
	}
	if format == "webp" {
		switch lossy := decoded.(type) {
		case *image.YCbCr:
			return fromVP8(&image.NYCbCrA{YCbCr: *lossy}), nil
		case *image.NYCbCrA:
			return fromVP8(lossy), nil
		}
	}
	return toNRGBA(decoded), nil
}

// fromVP8 converts lossy WebP, whose luma runs from 16 to 235 (BT.601), where image/color
// assumes JPEG's full range. It keeps the colour of transparent pixels, which filtering mixes in.
func fromVP8(from *image.NYCbCrA) *image.NRGBA {
	to := image.NewNRGBA(from.Rect)
	clip := func(v int) uint8 { return uint8(min(max((v+128)>>8, 0), 255)) }
	for y := range from.Rect.Dy() {
		for x := range from.Rect.Dx() {
			chroma, pixel := from.COffset(x, y), to.Pix[to.PixOffset(x, y):][:4]
			luma, blue, red := 298*(int(from.Y[from.YOffset(x, y)])-16), int(from.Cb[chroma])-128, int(from.Cr[chroma])-128
			pixel[0], pixel[1], pixel[2], pixel[3] = clip(luma+409*red), clip(luma-100*blue-208*red), clip(luma+516*blue), 255
			if from.A != nil {
				pixel[3] = from.A[from.AOffset(x, y)]
			}
		}
	}
	return to
}

func fromPalette(from *image.Paletted) *image.NRGBA {
	var palette [256][4]uint8
	for i, entry := range from.Palette[:min(len(from.Palette), len(palette))] {
		c := color.NRGBAModel.Convert(entry).(color.NRGBA) // which leaves a PNG's NRGBA entries as they are
		palette[i] = [4]uint8{c.R, c.G, c.B, c.A}
	}
	to := image.NewNRGBA(image.Rectangle{Max: from.Rect.Size()})
	for y := range to.Rect.Dy() {
		row := to.Pix[y*to.Stride:]
		for x, index := range from.Pix[y*from.Stride:][:to.Rect.Dx()] {
			*(*[4]uint8)(row[4*x:]) = palette[index]
		}
	}
	return to
}

func toNRGBA(from image.Image) *image.NRGBA {
	if same, ok := from.(*image.NRGBA); ok {
		return same
	}
	frame := image.Rectangle{Max: from.Bounds().Size()}
	// image/draw premultiplies, which loses the colour under alpha 0. An opaque material shows that colour.
	switch from := from.(type) {
	case *image.Paletted:
		return fromPalette(from)
	case *image.NRGBA64:
		to := image.NewNRGBA(frame)
		for y := range frame.Dy() {
			wide, row := from.Pix[y*from.Stride:], to.Pix[y*to.Stride:][:to.Stride]
			for i := range row {
				row[i] = wide[2*i] // the high byte
			}
		}
		return to
	}
	if solid, ok := from.(interface{ Opaque() bool }); !ok || !solid.Opaque() {
		to := image.NewNRGBA(frame)
		draw.Draw(to, frame, from, from.Bounds().Min, draw.Src)
		return to
	}
	// Opaque pixels are the same premultiplied, and image/draw is quick only into RGBA.
	to, ok := from.(*image.RGBA)
	if !ok {
		to = image.NewRGBA(frame)
		draw.Draw(to, frame, from, from.Bounds().Min, draw.Src)
	}
	return (*image.NRGBA)(to)
}
