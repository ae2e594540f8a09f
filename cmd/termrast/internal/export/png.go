// Package export turns models into picture files: stills, loops and labelled sheets.
package export

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"

	"github.com/klauspost/compress/flate"

	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/palette"
	"example.com/termrast/internal/parallel"
)

const (
	// bandPixels is the size of the bands that are compressed side by side.
	bandPixels = 1 << 18
	// pngLevel is the least that packs an empty row well.
	pngLevel = 7
)

// signature is the text by which termrast knows its own PNG and GIF files.
const signature = "Software\x00termrast"

// PNG returns a picture that is not empty as a PNG file. Unlike image/png it
// keeps to one filter and compresses on all CPUs.
func PNG(picture *framebuffer.Buffer) []byte {
	const trueColor, withAlpha = 2, 6
	width, height := picture.Width(), picture.Height()
	channels, colorType := 4, byte(withAlpha)
	if picture.Opaque() {
		channels, colorType = 3, trueColor
	}
	rows := max(bandPixels/width, 1)
	bands := make([]band, (height+rows-1)/rows)
	parallel.Spans(height, rows, func(from, to int) { bands[from/rows].compress(picture, channels, from, to) })

	header := binary.BigEndian.AppendUint64(nil, uint64(width)<<32|uint64(height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", header, []byte{8, colorType, 0, 0, 0})
	file = appendChunk(file, "tEXt", []byte(signature))
	stream, sum := [][]byte{{0x78, 0x5e}}, adler32.Checksum(nil) // zlib's header, the bands, and their checksum
	for i := range bands {
		stream, sum = append(stream, bands[i].packed.Bytes()), joinAdler(sum, bands[i].sum, bands[i].size)
	}
	file = appendChunk(file, "IDAT", append(stream, binary.BigEndian.AppendUint32(nil, sum))...)
	return appendChunk(file, "IEND")
}

func appendChunk(file []byte, name string, parts ...[]byte) []byte {
	start := len(file)
	file = append(append(file, 0, 0, 0, 0), name...)
	for _, part := range parts {
		file = append(file, part...)
	}
	binary.BigEndian.PutUint32(file[start:], uint32(len(file)-start-8))
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start+4:]))
}

// band is some rows as deflate blocks that end on a byte, so that bands join into one stream.
type band struct {
	packed bytes.Buffer
	// sum and size describe the rows before compression.
	sum  uint32
	size int
}

// compress cannot fail: the level is valid and it writes to memory.
func (b *band) compress(picture *framebuffer.Buffer, channels, from, to int) {
	const filterSub = 1
	width, words := picture.Width(), picture.Words()
	packer, _ := flate.NewWriter(&b.packed, pngLevel)
	sum, line := adler32.New(), make([]byte, 1+4*width+1)
	line[0] = filterSub
	for y := from; y < to; y++ {
		clear(line[1:])
		left := uint32(4-channels) * 0xff << 24 // without alpha, no difference in it may spill into the next pixel
		for x, pixel := range words[y*width:][:width] {
			if pixel != left {
				binary.LittleEndian.PutUint32(line[1+channels*x:], subtractBytes(straight(pixel), straight(left)))
				left = pixel
			}
		}
		_, _ = packer.Write(line[:1+channels*width])
		sum.Write(line[:1+channels*width])
	}
	if to == picture.Height() {
		_ = packer.Close()
	} else {
		_ = packer.Flush()
	}
	b.sum, b.size = sum.Sum32(), (to-from)*(1+channels*width)
}

// straight spares opaque pixels the division.
func straight(pixel uint32) uint32 {
	if pixel>>24 == 0xff {
		return pixel
	}
	return palette.Straight(pixel)
}

// subtractBytes subtracts each byte of b from that of a, with no borrow between them.
func subtractBytes(a, b uint32) uint32 {
	const high = 0x8080_8080
	return ((a | high) - b&^high) ^ (a^^b)&high
}

// joinAdler returns the Adler-32 checksum of two runs of bytes from that of each and the second's length.
func joinAdler(first, second uint32, length int) uint32 {
	const prime = 65521
	bytesBefore := uint64(first&0xffff) + prime - 1
	low := (bytesBefore + uint64(second&0xffff)) % prime
	high := (uint64(first>>16) + uint64(second>>16) + bytesBefore*uint64(length)) % prime
	return uint32(high<<16 | low)
}
