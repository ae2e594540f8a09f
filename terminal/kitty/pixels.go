package kitty

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/klauspost/compress/zlib"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
)

// pixels turns pictures into the protocol's data.
type pixels struct {
	straight framebuffer.Buffer
	packed   bytes.Buffer
	deflater *zlib.Writer
}

// pack returns a part of the picture as RGB or RGBA, its bits a pixel, and whether it is
// compressed, which it is if that saves an eighth. The data is valid until the next call.
func (p *pixels) pack(picture *framebuffer.Buffer, part image.Rectangle) (data []byte, depth int, compressed bool) {
	opaque := p.straighten(picture, part)
	data, depth = p.straight.Pix, 32
	if opaque {
		data, depth = dropAlpha(data), 24
	}
	p.packed.Reset()
	// No call here can fail: the level is valid, and so is any write to a bytes.Buffer.
	if p.deflater == nil {
		p.deflater, _ = zlib.NewWriterLevel(&p.packed, zlib.BestSpeed)
	}
	p.deflater.Reset(&p.packed)
	_, _ = p.deflater.Write(data)
	_ = p.deflater.Close()
	if p.packed.Len() < len(data)-len(data)/8 {
		return p.packed.Bytes(), depth, true
	}
	return data, depth, false
}

// straighten copies the part without premultiplication, and says whether it is opaque.
func (p *pixels) straighten(picture *framebuffer.Buffer, part image.Rectangle) (opaque bool) {
	width := part.Dx()
	p.straight.Resize(width, part.Dy())
	out, all := p.straight.Words(), ^uint32(0)
	for y := range part.Dy() {
		row := out[y*width:][:width]
		copy(row, picture.Words()[(part.Min.Y+y)*picture.Width()+part.Min.X:])
		for x, pixel := range row {
			all &= pixel
			if pixel != 0 && pixel>>24 != 255 {
				row[x] = palette.Straight(pixel)
			}
		}
	}
	return all>>24 == 255
}

// dropAlpha turns RGBA into RGB in place.
func dropAlpha(data []byte) []byte {
	n := len(data) / 4
	for i := range n {
		binary.LittleEndian.PutUint32(data[3*i:], binary.LittleEndian.Uint32(data[4*i:]))
	}
	return data[:3*n]
}
