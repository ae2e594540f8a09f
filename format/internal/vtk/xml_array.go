package vtk

// A binary array is a header of sizes and then its bytes, raw or in base64. Uncompressed, the header is one size.
// Compressed, it is the number of blocks, the size of one and of the last, and the packed size of each.

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

var errShort = errors.New("it is truncated or damaged")

// values decodes a DataArray. One that is read as indices may come in 32 bits, whatever its type.
func (f *xmlFile) values(array *element, asIndices bool) (scene.Values, error) {
	values, err := f.decode(array, asIndices)
	if err != nil {
		return nil, fmt.Errorf("array %s: %w", source.Quote(array.attribute("Name")), err)
	}
	return values, f.src.Context().Err()
}

func (f *xmlFile) decode(array *element, asIndices bool) (scene.Values, error) {
	t := typeNamed(array.attribute("type"))
	if t == 0 {
		return nil, fmt.Errorf("its type %s is not read", source.Quote(array.attribute("type")))
	}
	in := payload{data: f.text(array)}
	switch array.attribute("format") {
	case "appended":
		in = payload{data: f.appended[min(array.count("offset"), len(f.appended)):], isRaw: f.isRaw}
	case "binary":
		if bytes.IndexByte(in.data, '\n') >= 0 {
			in.data = bytes.Join(bytes.Fields(in.data), nil)
		}
	default:
		s := text.Scanner{Data: in.data}
		values := parseNumbers(&s, t, math.MaxInt32)
		if s.NextWord() {
			return nil, fmt.Errorf("found %s where a number should be", source.Quote(s.Word()))
		}
		return values, nil
	}
	in.word = cmp.Or(typeNamed(f.root.attribute("header_type")), numeric.Uint32)
	in.bigEndian = f.root.attribute("byte_order") == "BigEndian"
	if asIndices && t == numeric.Int32 {
		t = numeric.Uint32 // the negative ones are then too large
	}
	if compressor := f.root.attribute("compressor"); compressor != "" {
		return f.decompress(&in, compressor, t, asIndices)
	}
	data, err := f.uncompressed(&in)
	return t.Values(data, in.bigEndian), err
}

func (f *xmlFile) uncompressed(in *payload) ([]byte, error) {
	size := in.header(1)
	if size == nil {
		return nil, errShort
	}
	// Arrays may overlap, so each counts.
	if err := f.src.Unpack(int64(size[0] / 16)); err != nil {
		return nil, err
	}
	data, err := in.body(1, size[0])
	return slices.Clone(data), err
}

func (f *xmlFile) decompress(in *payload, compressor string, t numeric.Type, asIndices bool) (scene.Values, error) {
	counts := in.header(1)
	if counts == nil || counts[0] > len(in.data) {
		return nil, errShort
	}
	blocks := counts[0]
	if blocks == 0 {
		return t.Values(nil, false), nil
	}
	header := in.header(3 + blocks)
	if header == nil {
		return nil, errShort
	}
	blockSize, lastSize, starts := header[1], cmp.Or(header[2], header[1]), make([]int, blocks+1)
	for i, size := range header[3:] {
		starts[i+1] = min(starts[i]+size, 1<<48)
	}
	packed, err := in.body(len(header), starts[blocks])
	if err != nil {
		return nil, err
	}
	size := int64(min(float64(blocks-1)*float64(blockSize)+float64(lastSize), 1<<60))
	if err := f.src.Unpack(size); err != nil {
		return nil, err
	}
	const blocksAtATime = 32
	var (
		data          []byte
		narrowed      scene.Array[uint32]
		errs          = make([]error, blocks)
		decompressors = sync.Pool{New: func() any { return &decompressor{name: compressor} }}
	)
	if asIndices && t == numeric.Int64 && blockSize%8 == 0 && !in.bigEndian {
		narrowed = make([]uint32, size/8)
	} else {
		data = make([]byte, size)
	}
	parallel.Spans(blocks, blocksAtATime, func(from, to int) {
		d := decompressors.Get().(*decompressor)
		defer decompressors.Put(d)
		for i := from; i < to && f.src.Context().Err() == nil; i++ {
			at, length, block := i*blockSize, blockSize, packed[starts[i]:starts[i+1]]
			if i == blocks-1 {
				length = lastSize
			}
			if narrowed == nil {
				errs[i] = d.fill(data[at:][:length], block)
				continue
			}
			d.wide = grow.Reuse(d.wide, length)
			errs[i] = d.fill(d.wide, block)
			toIndices(narrowed[at/8:], t.Values(d.wide, false).(scene.Array[int64]))
		}
	})
	if narrowed != nil {
		return narrowed, cmp.Or(errs...)
	}
	return t.Values(data, in.bigEndian), cmp.Or(errs...)
}

type decompressor struct {
	name string
	zlib io.ReadCloser
	// wide holds a block of indices until they are narrowed.
	wide []byte
}

func (d *decompressor) fill(out, packed []byte) (err error) {
	var stream io.Reader
	switch in := bytes.NewReader(packed); {
	case d.name == "vtkLZ4DataCompressor":
		if n, err := lz4.UncompressBlock(packed, out); err != nil || n != len(out) {
			return errShort
		}
		return nil
	case d.name == "vtkLZMADataCompressor":
		stream, err = xz.NewReader(in)
	case d.name != "vtkZLibDataCompressor":
		return fmt.Errorf("its compressor %s is not read", source.Quote(d.name))
	case d.zlib == nil:
		d.zlib, err = zlib.NewReader(in)
		stream = d.zlib
	default:
		stream, err = d.zlib, d.zlib.(zlib.Resetter).Reset(in, nil)
	}
	if err == nil {
		_, err = io.ReadFull(stream, out)
	}
	if err == nil { // the checksum comes at the end
		_, err = io.CopyN(io.Discard, stream, 1)
		if errors.Is(err, io.EOF) {
			err = nil
		}
	}
	if err != nil {
		d.zlib = nil
		return errShort
	}
	return nil
}

// payload is an array's bytes, and whatever follows them in the file.
type payload struct {
	data             []byte
	isRaw, bigEndian bool
	word             numeric.Type
}

// header returns the first n sizes, or nil if there are too few.
func (p *payload) header(n int) (sizes []int) {
	data, err := p.decode(p.data, n*p.word.Size())
	if err != nil {
		return nil
	}
	values := p.word.Values(slices.Clone(data), p.bigEndian)
	for i := range n {
		sizes = append(sizes, int(max(0, min(values.At(i), 1<<48))))
	}
	return sizes
}

// body returns the size bytes that follow a header of so many sizes.
func (p *payload) body(words, size int) ([]byte, error) {
	skip := words * p.word.Size()
	// In base64, writers encode the header either by itself, which shows in its padding, or with the bytes.
	if length := base64.StdEncoding.EncodedLen(skip); !p.isRaw && p.data[length-1] == '=' {
		return p.decode(p.data[length:], size)
	}
	data, err := p.decode(p.data, skip+size)
	return data[min(skip, len(data)):], err
}

// decode returns the first n bytes that data stands for.
func (p *payload) decode(data []byte, n int) ([]byte, error) {
	groups := (n + 2) / 3
	switch {
	case p.isRaw && n <= len(data):
		return data[:n], nil
	case p.isRaw || 4*groups > len(data):
		return nil, errShort
	}
	out := make([]byte, 3*groups)
	if cmp.Or(parallel.Map(groups, func(from, to int) error {
		grow.Commit(out[3*from : 3*to])
		_, err := base64.StdEncoding.Decode(out[3*from:3*to], data[4*from:4*to])
		return err
	})...) != nil {
		return nil, errShort
	}
	return out[:n], nil
}
