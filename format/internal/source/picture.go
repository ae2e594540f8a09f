package source

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // registers the format, as do the imports below
	_ "image/jpeg"
	_ "image/png"
	"path"
	"strings"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// A large picture needs a byte for every maxPixelsPerByte pixels, which is
// more than a blank one-bit PNG achieves. Decoders allocate on the header's word.
const (
	smallPicture     = 4096 * 4096
	maxPixelsPerByte = 10_000
)

// picture is an encoded picture whose header is within the limits.
type picture struct {
	data   []byte
	pixels int64
	isTGA  bool
}

func openPicture(name string, data []byte) (picture, error) {
	p := picture{data: data}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		// TGA has no signature, so only its name lets a file pass for one.
		if p.isTGA = strings.EqualFold(path.Ext(name), ".tga"); !p.isTGA {
			return p, errors.New("not a PNG, JPEG, GIF, WebP, BMP, TIFF or TGA picture")
		}
		config, err = tgaConfig(data)
	}
	if err != nil {
		return p, err
	}
	width, height := config.Width, config.Height
	p.pixels = int64(width) * int64(height)
	switch {
	case width <= 0 || height <= 0:
		return p, errors.New("it has no pixels")
	case max(width, height) > MaxTexturePixels || p.pixels > MaxTexturePixels:
		return p, fmt.Errorf("%d×%d is past the limit of %d pixels for a texture", width, height, MaxTexturePixels)
	case p.pixels > smallPicture && p.pixels > maxPixelsPerByte*int64(len(data)):
		return p, fmt.Errorf("it claims %d×%d pixels in only %d bytes", width, height, len(data))
	}
	return p, nil
}

func (p picture) decode() (pixels *image.NRGBA, err error) {
	defer func() { // on this goroutine, a decoder's panic would end the program with the terminal unrestored
		if cause := recover(); cause != nil {
			pixels, err = nil, fmt.Errorf("damaged picture: %v", cause)
		}
	}()
	if p.isTGA {
		return decodeTGA(p.data)
	}
	decoded, _, err := image.Decode(bytes.NewReader(p.data))
	if err != nil {
		return nil, err
	}
	if decoded.Bounds().Empty() {
		return nil, errors.New("it has no pixels")
	}
	return toNRGBA(decoded), nil
}

func toNRGBA(from image.Image) *image.NRGBA {
	if same, ok := from.(*image.NRGBA); ok {
		return same
	}
	frame := image.Rectangle{Max: from.Bounds().Size()}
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
