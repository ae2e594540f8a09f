package source

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
)

// tgaHeader is the start of a Truevision TGA file.
type tgaHeader struct {
	IDLength, HasPalette, Type  uint8
	PaletteFirst, PaletteLength uint16
	PaletteBits                 uint8
	X, Y, Width, Height         uint16
	Bits, Descriptor            uint8
}

const (
	tgaIndexed, tgaColor, tgaGrey = 1, 2, 3 // Type
	tgaRunLength                  = 8       // added to Type
	tgaRightToLeft, tgaTopDown    = 16, 32  // in Descriptor
)

func readTGAHeader(data []byte) (h tgaHeader, rest []byte, err error) {
	size, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil || size+int(h.IDLength) > len(data) {
		return h, nil, io.ErrUnexpectedEOF
	}
	isColor := func(bits uint8) bool { return bits == 15 || bits == 16 || bits == 24 || bits == 32 }
	kind, narrow := h.Type&^tgaRunLength, h.Bits == 8 || h.Bits == 16
	if kind == tgaColor && isColor(h.Bits) || kind == tgaGrey && narrow || kind == tgaIndexed && narrow && isColor(h.PaletteBits) {
		return h, data[size+int(h.IDLength):], nil
	}
	return h, nil, errors.New("not a TGA picture")
}

func tgaConfig(data []byte) (image.Config, error) {
	h, _, err := readTGAHeader(data)
	return image.Config{Width: int(h.Width), Height: int(h.Height)}, err
}

func decodeTGA(data []byte) (*image.NRGBA, error) {
	h, data, err := readTGAHeader(data)
	if err != nil {
		return nil, err
	}
	var palette []byte
	if h.HasPalette != 0 {
		size := int(h.PaletteLength) * bytesFor(h.PaletteBits)
		if size > len(data) {
			return nil, io.ErrUnexpectedEOF
		}
		palette, data = data[:size], data[size:]
	}
	width, height, size := int(h.Width), int(h.Height), bytesFor(h.Bits)
	if h.Type&tgaRunLength != 0 {
		data = expandRuns(data, size, width*height*size)
	}
	if len(data) < width*height*size {
		return nil, io.ErrUnexpectedEOF
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	var anyAlpha uint8
	for i := range width * height {
		x, y := i%width, i/width
		if h.Descriptor&tgaRightToLeft != 0 {
			x = width - 1 - x
		}
		if h.Descriptor&tgaTopDown == 0 {
			y = height - 1 - y
		}
		c := h.color(data[i*size:][:size], palette)
		anyAlpha |= c.A
		picture.SetNRGBA(x, y, c)
	}
	// Many writers leave the fourth byte zero and mean opaque.
	for i := 3; anyAlpha == 0 && i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	return picture, nil
}

func bytesFor(bits uint8) int { return (int(bits) + 7) / 8 }

// expandRuns unpacks pixels of size bytes until it has want bytes or data ends.
func expandRuns(data []byte, size, want int) (pixels []byte) {
	for len(pixels) < want && len(data) > size {
		count, isRun := int(data[0]&127)+1, data[0] > 127
		data = data[1:]
		length, repeats := min(count*size, len(data)), 1
		if isRun {
			length, repeats = size, count
		}
		for range repeats {
			pixels = append(pixels, data[:length]...)
		}
		data = data[length:]
	}
	return pixels
}

func (h *tgaHeader) color(pixel, palette []byte) color.NRGBA {
	switch h.Type &^ tgaRunLength {
	case tgaGrey:
		c := color.NRGBA{pixel[0], pixel[0], pixel[0], 255}
		if len(pixel) == 2 {
			c.A = pixel[1]
		}
		return c
	case tgaIndexed:
		index, size := int(pixel[0])-int(h.PaletteFirst), bytesFor(h.PaletteBits)
		if len(pixel) == 2 {
			index += int(pixel[1]) << 8
		}
		if index < 0 || (index+1)*size > len(palette) {
			return color.NRGBA{A: 255}
		}
		pixel = palette[index*size:][:size]
	}
	switch len(pixel) {
	case 2:
		return Color555(binary.LittleEndian.Uint16(pixel))
	case 3:
		return color.NRGBA{pixel[2], pixel[1], pixel[0], 255}
	}
	return color.NRGBA{pixel[2], pixel[1], pixel[0], pixel[3]}
}
