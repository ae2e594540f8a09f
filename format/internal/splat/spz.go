package splat

// SPZ (github.com/nianticlabs/spz) stores each attribute of all splats together, in bytes. Up to version 3 a header
// and those sections form one gzip stream. From version 4 the header is plain, and each section is a Zstandard stream.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// IsSPZ reports whether data that has been through gunzip begins an SPZ file.
func IsSPZ(head []byte) bool {
	return bytes.HasPrefix(head, []byte("NGSP")) && len(head) > 7 && head[7] == 0
}

// ReadSPZ reads an SPZ file that has been through gunzip.
func ReadSPZ(src *source.Source) (*scene.Scene, error) {
	m, up, err := decodeSPZ(src, io.NewSectionReader(src, 0, src.Size()))
	return Scene(m, up), err
}

// DecodeSPZ decodes an SPZ file of any version that lies inside another.
func DecodeSPZ(src *source.Source, data *io.SectionReader) (*scene.Mesh, error) {
	if packed, err := gzip.NewReader(io.NewSectionReader(data, 0, data.Size())); err == nil {
		var plain bytes.Buffer
		for err == nil {
			var n int64
			n, err = io.CopyN(&plain, packed, 1<<20)
			err = cmp.Or(src.Unpack(n), src.Context().Err(), err)
		}
		if !errors.Is(err, io.EOF) {
			return nil, err
		}
		data = source.InMemory(plain.Bytes())
	}
	m, _, err := decodeSPZ(src, data)
	return m, err
}

type spzHeader struct {
	Magic                                [4]byte
	Version, Count                       uint32
	Degree, FractionBits, Flags, Streams uint8
}

// The sections, in the file's order.
const (
	spzPositions = iota
	spzAlphas
	spzColors
	spzScales
	spzRotations
	spzHarmonics
	spzSections
)

const (
	spzLatest, spzMaxDegree = 4, 4
	// spzHeaderSize is that of the early versions, and spzLongHeaderSize that of version 4.
	spzHeaderSize, spzLongHeaderSize = 16, 32
)

type spzFile struct {
	spzHeader
	// sizes holds the bytes that one splat takes in each section.
	sizes    [spzSections]int
	sections [spzSections]*io.SectionReader
	// extensions holds the records of vendors' extensions.
	extensions *io.SectionReader
}

var errSPZTruncated = errors.New("the SPZ data is truncated")

func decodeSPZ(src *source.Source, data *io.SectionReader) (*scene.Mesh, geom.Axis, error) {
	var f spzFile
	switch err := binary.Read(data, binary.LittleEndian, &f.spzHeader); {
	case err != nil:
		return nil, 0, errSPZTruncated
	case string(f.Magic[:]) != "NGSP":
		return nil, 0, errors.New("not an SPZ file: it does not begin with NGSP")
	case f.Version < 1 || f.Version > spzLatest:
		return nil, 0, fmt.Errorf("SPZ version %d is not read, only versions 1 to %d", f.Version, spzLatest)
	case f.Degree > spzMaxDegree:
		return nil, 0, fmt.Errorf("the header gives harmonics of degree %d, and SPZ has at most %d", f.Degree, spzMaxDegree)
	}
	f.sizes = [spzSections]int{9, 1, 3, 3, 4, 3 * Coefficients(int(f.Degree))}
	if f.Version < 2 {
		f.sizes[spzPositions] = 6
	}
	if f.Version < 3 {
		f.sizes[spzRotations] = 3
	}
	locate := f.locatePlain
	if f.Version >= 4 {
		locate = f.unpackStreams
	}
	if err := locate(src, data); err != nil {
		return nil, 0, err
	}
	m, err := New(src, int(f.Count), int(f.Degree))
	if err != nil {
		return nil, 0, err
	}
	return m, f.up(), Fill(src, m, f.openBlock)
}

func (f *spzFile) length(section int) int64 { return int64(f.Count) * int64(f.sizes[section]) }

func (f *spzFile) locatePlain(_ *source.Source, data *io.SectionReader) error {
	offset := int64(spzHeaderSize)
	for k := range f.sections {
		f.sections[k] = io.NewSectionReader(data, offset, f.length(k))
		offset += f.length(k)
	}
	if offset > data.Size() {
		return fmt.Errorf("%w: %d splats take %d bytes, and it has %d", errSPZTruncated, f.Count, offset, data.Size())
	}
	f.extensions = io.NewSectionReader(data, offset, data.Size()-offset)
	return nil
}

// unpackStreams decompresses the sections of version 4. An empty one has no stream.
func (f *spzFile) unpackStreams(src *source.Source, data *io.SectionReader) error {
	var tableAt uint32
	table := make([]struct{ Packed, Unpacked int64 }, f.Streams)
	if binary.Read(data, binary.LittleEndian, &tableAt) != nil ||
		binary.Read(io.NewSectionReader(data, int64(tableAt), data.Size()), binary.LittleEndian, table) != nil {
		return errSPZTruncated
	}
	f.extensions = io.NewSectionReader(data, spzLongHeaderSize, max(int64(tableAt)-spzLongHeaderSize, 0))
	offset := int64(tableAt) + int64(binary.Size(table))
	for k := range f.sections {
		f.sections[k] = io.NewSectionReader(data, offset, 0)
		switch {
		case f.length(k) == 0:
			continue
		case k >= len(table) || table[k].Unpacked != f.length(k):
			return fmt.Errorf("the table of streams does not suit %d splats of degree %d", f.Count, f.Degree)
		case table[k].Packed < 0 || table[k].Packed > data.Size()-offset:
			return errSPZTruncated
		}
		if err := src.Unpack(f.length(k)); err != nil {
			return err
		}
		f.sections[k] = io.NewSectionReader(data, offset, table[k].Packed)
		offset += table[k].Packed
	}
	var errs [spzSections]error
	parallel.Each(spzSections, func(i int) {
		k := spzSections - 1 - i // the longest first
		plain := make([]byte, f.length(k))
		stream, err := zstd.NewReader(f.sections[k], zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<27))
		if err == nil {
			defer stream.Close()
			_, err = io.ReadFull(stream, plain)
		}
		if err != nil {
			errs[k] = fmt.Errorf("stream %d is damaged: %w", k, err)
		}
		f.sections[k] = source.InMemory(plain)
	})
	return cmp.Or(errs[:]...)
}

// up returns the up axis of the coordinate system that Adobe's extension names, or else y.
func (f *spzFile) up() geom.Axis {
	const hasExtensions, coordinateSystem, mostRecords = 2, 0xadbe0003, 1024
	var record struct{ Type, Length, First uint32 }
	for at, i := int64(0), 0; f.Flags&hasExtensions != 0 && i < mostRecords; at, i = at+8+int64(record.Length), i+1 {
		if binary.Read(io.NewSectionReader(f.extensions, at, 12), binary.LittleEndian, &record) != nil {
			break
		}
		// Counted from 0, systems have bit 1 set if an axis points up and not down, and bit 3 if that axis is z.
		if system := record.First - 1; record.Type == coordinateSystem && system < 16 {
			return [2][2]geom.Axis{{geom.NegY, geom.Y}, {geom.NegZ, geom.Z}}[system>>3][system>>1&1]
		}
	}
	return geom.Y
}

// spzScale maps a byte to the scale that it stands for.
var spzScale = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(math.Exp(float64(i)/16 - 10))
	}
	return table
}()

func (f *spzFile) openBlock(from, to int, buffer *[]byte) (Decoder, error) {
	const colorScale = 0.15
	var parts [spzSections][]byte
	*buffer = (*buffer)[:0]
	for k, size := range f.sizes {
		used, length := len(*buffer), (to-from)*size
		*buffer = slices.Grow(*buffer, length)[:used+length]
		parts[k] = (*buffer)[used:]
		if _, err := io.ReadFull(io.NewSectionReader(f.sections[k], int64(from)*int64(size), int64(length)), parts[k]); err != nil {
			return nil, err
		}
	}
	unit := float32(math.Ldexp(1, -int(f.FractionBits)))
	return func(i int, g *scene.Gaussian) geom.Vec3f {
		part := func(k int) []byte { return parts[k][(i-from)*f.sizes[k]:][:f.sizes[k]] }
		scales := part(spzScales)
		g.Scale = geom.Vec3f{X: spzScale[scales[0]], Y: spzScale[scales[1]], Z: spzScale[scales[2]]}
		g.Rotation, g.Opacity = spzRotation(part(spzRotations)), float32(part(spzAlphas)[0])/255
		for k, b := range part(spzColors) {
			g.Color[k] = Color(float64(signedByte(b)) * (0.5 / colorScale))
		}
		for k, b := range part(spzHarmonics)[:min(f.sizes[spzHarmonics], len(g.Harmonics))] {
			g.Harmonics[k] = float32(int(b)-128) * (1.0 / 128)
		}
		p := part(spzPositions)
		if f.Version < 2 {
			return geom.Vec3f{X: halfFloat(p), Y: halfFloat(p[2:]), Z: halfFloat(p[4:])}
		}
		return geom.Vec3f{X: int24(p), Y: int24(p[3:]), Z: int24(p[6:])}.Scale(unit)
	}, nil
}

func int24(b []byte) float32 { return float32(int32(b[0]) | int32(b[1])<<8 | int32(int8(b[2]))<<16) }

func halfFloat(b []byte) float32 {
	const exponent = 0x7c00
	bits := uint32(binary.LittleEndian.Uint16(b))
	if bits&exponent == exponent {
		return float32(math.NaN())
	}
	return math.Float32frombits(bits>>15<<31|bits&0x7fff<<13) * 0x1p112
}

// spzRotation decodes x, y and z in a byte each, or the smallest three components in ten bits each.
func spzRotation(b []byte) [4]float32 {
	if len(b) == 3 {
		x, y, z := signedByte(b[0]), signedByte(b[1]), signedByte(b[2])
		return [4]float32{x, y, z, float32(math.Sqrt(float64(max(1-x*x-y*y-z*z, 0))))}
	}
	word := binary.LittleEndian.Uint32(b)
	at := func(shift int) float32 { return float32(word>>shift&511) / 511 * (1 - float32(word>>shift&512>>8)) }
	return SmallestThree(int(word>>30), at(20), at(10), at(0))
}
