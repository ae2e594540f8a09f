// Package ktx2 decodes the largest level of a KTX 2.0 texture in Basis Universal's formats: ETC1S under BasisLZ,
// and UASTC, plain or under Zstandard. Those are what glTF's KHR_texture_basisu allows.
package ktx2

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"

	"github.com/klauspost/compress/zstd"

	"example.com/termrast/framebuffer"
)

var (
	le         = binary.LittleEndian
	errDamaged = errors.New("the KTX2 data is damaged or truncated")
)

// Is reports whether data has the signature of KTX 2.0.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("\xabKTX 20\xbb\r\n\x1a\n")) }

// The colour models, supercompression schemes and channels, as the specifications number them.
const (
	etc1sModel, uastcModel            = 163, 166
	plain, basisLZ, zstandard         = 0, 1, 2
	etc1sGreen, uastcRedAndGreenAlpha = 4, 5
)

type header struct {
	size          image.Point
	model, scheme int
	// greenInAlpha says that a texture of two channels has its second where alpha would be.
	greenInAlpha bool
	// level is the largest, and global is BasisLZ's codebooks.
	level, global []byte
	levels        int
}

// part returns the bytes at an offset, or nil if data is too short.
func part(data []byte, offset, length uint64) []byte {
	if offset > uint64(len(data)) || length > uint64(len(data))-offset {
		return nil
	}
	return data[offset : offset+length]
}

func readHeader(data []byte) (header, error) {
	const firstLevelEnd, firstSample, sampleSize = 104, 28, 16
	if len(data) < firstLevelEnd {
		return header{}, errDamaged
	}
	word := func(at int) int { return int(le.Uint32(data[at:])) }
	h := header{
		size: image.Pt(word(20), max(word(24), 1)), levels: max(word(40), 1), scheme: word(44),
		global: part(data, le.Uint64(data[64:]), le.Uint64(data[72:])), level: part(data, le.Uint64(data[80:]), le.Uint64(data[88:])),
	}
	descriptor := part(data, uint64(word(48)), uint64(word(52)))
	if len(descriptor) < firstSample+sampleSize || h.level == nil {
		return h, errDamaged
	}
	h.model = int(descriptor[12])
	lastChannel := descriptor[firstSample+(len(descriptor)-firstSample-sampleSize)/sampleSize*sampleSize+3] & 15
	switch depth, layers, faces := word(28), word(32), word(36); {
	case depth > 1 || layers > 1 || faces > 1:
		return h, errors.New("it is a KTX2 array, volume or cube map, not a picture")
	case h.model == etc1sModel && h.scheme == basisLZ:
		h.greenInAlpha = lastChannel == etc1sGreen
	case h.model == uastcModel && (h.scheme == plain || h.scheme == zstandard):
		h.greenInAlpha = lastChannel == uastcRedAndGreenAlpha
	default:
		return h, fmt.Errorf("it is KTX2 in colour model %d and scheme %d; only ETC1S and UASTC are read", h.model, h.scheme)
	}
	return h, nil
}

// DecodeConfig returns the size of the texture.
func DecodeConfig(data []byte) (image.Config, error) {
	h, err := readHeader(data)
	return image.Config{Width: h.size.X, Height: h.size.Y}, err
}

// Decode returns the texture. It allocates by the size in the header, which the caller should check first.
func Decode(data []byte) (*image.NRGBA, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	c := canvas{blocks: h.size.Add(image.Pt(3, 3)).Div(4)}
	c.pixels = framebuffer.New(4*c.blocks.X, 4*c.blocks.Y)
	if h.model == etc1sModel {
		err = decodeETC1S(c, h)
	} else {
		err = h.decodeUASTC(c)
	}
	if err != nil {
		return nil, err
	}
	for i, words := 0, c.pixels.Words(); h.greenInAlpha && i < len(words); i++ {
		words[i] = 0xffff0000 | words[i]>>24<<8 | words[i]&0xff
	}
	return (*image.NRGBA)(&c.pixels.Sub(image.Rectangle{Max: h.size}).Packed().RGBA), nil
}

func (h header) decodeUASTC(c canvas) error {
	data, size := h.level, blockBytes*c.blocks.X*c.blocks.Y
	if h.scheme == zstandard {
		decoder, err := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer decoder.Close()
		data, err = decoder.DecodeAll(data, make([]byte, 0, size))
		if err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
	}
	if len(data) < size {
		return errDamaged
	}
	decodeUASTC(c, data)
	return nil
}

// canvas is the texture, padded to whole blocks of 4×4 texels. Its alpha is not premultiplied.
type canvas struct {
	pixels *framebuffer.Buffer
	blocks image.Point
}

// row returns one of the four rows of the block at (x, y).
func (c canvas) row(x, y, row int) *[4]uint32 { return (*[4]uint32)(c.pixels.Row(4*y + row)[4*x:]) }
