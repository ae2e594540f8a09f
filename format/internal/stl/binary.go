package stl

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// A binary file is 80 free bytes, a count, and that many facets: a normal, three corners and two spare bytes.
const (
	titleSize  = 80
	headerSize = titleSize + 4
	facetSize  = 50
)

// IsBinary reports whether src has just the length that a binary STL header
// gives it. There is no surer sign: many such files begin with "solid".
func IsBinary(src *source.Source) bool {
	head := src.Head(headerSize)
	return len(head) == headerSize && headerSize+facetSize*claimed(head) == src.Size()
}

// MayBeBinary reports whether src has a binary STL file's first facet, whatever its count says.
func MayBeBinary(src *source.Source) bool { return isFacetAt(src, 0) }

func claimed(head []byte) int64 { return int64(binary.LittleEndian.Uint32(head[titleSize:])) }

func readBinary(src *source.Source) (*scene.Scene, error) {
	head := src.Head(headerSize)
	count, err := countFacets(src, head)
	if err != nil {
		return nil, err
	}
	if err := assemble.CheckLimits(count, 0); err != nil {
		return nil, err
	}
	solid := binarySolid{count: count}
	solid.commit = solid.welder.Reserve(count)
	left := count
	cut := func(data []byte, _ bool) (int, bool) {
		facets := min(len(data)/facetSize, left, mesh.MaxRecent/3)
		left -= facets
		return facets * facetSize, left == 0
	}
	if _, err := src.Stream(headerSize, cut, func() source.Parser { return &binaryParser{solid: &solid} }); err != nil {
		return nil, err
	}
	m := shaded(&solid.welder)
	assemble.Paint(m, facetColors(head[:titleSize], solid.spares, count))
	return scene.New(m), nil
}

// countFacets trusts the header, unless it is 0 or more facets plainly follow: writers that stream cannot go back to it.
func countFacets(src *source.Source, head []byte) (int, error) {
	if len(head) < headerSize {
		return 0, fmt.Errorf("byte %d: the file is truncated: it ends inside the header", len(head))
	}
	count, present := claimed(head), (src.Size()-headerSize)/facetSize
	spare := src.Size() - headerSize - count*facetSize
	switch {
	case count > present:
		return 0, fmt.Errorf("byte %d: the file is truncated: it ends after %d of the %d triangles that its header claims",
			src.Size(), present, count)
	case count < present && (spare%facetSize == 0 && count == 0 || isFacetAt(src, count)):
		src.Warnf("the header counts %d triangles, but the file holds %d", count, present)
		return int(present), nil
	}
	return int(count), nil
}

// isFacetAt reports whether facet i has a normal of length 0 or 1 and corners that differ.
func isFacetAt(src *source.Source, i int64) bool {
	var facet [facetSize]byte
	if n, _ := src.ReadAt(facet[:], headerSize+i*facetSize); n < facetSize {
		return false
	}
	length, a, b := vectorAt(facet[:]).Len(), vectorAt(facet[12:]), vectorAt(facet[24:])
	return (length == 0 || math.Abs(length-1) < 0.01) && a != b && a.Finite() && b.Finite()
}

func vectorAt(b []byte) geom.Vec3f {
	_ = b[11]
	return geom.Vec3f{
		X: math.Float32frombits(binary.LittleEndian.Uint32(b)),
		Y: math.Float32frombits(binary.LittleEndian.Uint32(b[4:])),
		Z: math.Float32frombits(binary.LittleEndian.Uint32(b[8:])),
	}
}

type binarySolid struct {
	welder mesh.Welder
	// commit is called by the parsers, which have more time to spare than the merger.
	commit func(from, to int)
	// spares is nil while all are zero. merged is how many of the count of facets have been seen.
	spares        []uint16
	merged, count int
}

type binaryParser struct {
	solid     *binarySolid
	batch     mesh.WeldBatch
	spares    []uint16
	hasSpares bool
}

func (p *binaryParser) Parse(block source.Block) error {
	p.spares = grow.Reuse(p.spares, len(block.Data)/facetSize)
	first := int((block.Offset - headerSize) / facetSize)
	p.solid.commit(first, first+len(p.spares))
	p.batch.Set(packCorners(block.Data, p.spares))
	p.hasSpares = slices.ContainsFunc(p.spares, func(spare uint16) bool { return spare != 0 })
	return nil
}

// packCorners sets the spares of the facets in data, and returns their corners, which it moves to the front of that memory.
func packCorners(data []byte, spares []uint16) []geom.Vec3f {
	type half = [16]byte
	facets, triangles := grow.As[[facetSize]byte](data)[:len(spares)], grow.As[[36]byte](data)[:len(spares)]
	for i := range spares {
		facet, packed := &facets[i], &triangles[i]
		spares[i] = binary.LittleEndian.Uint16(facet[48:])
		*(*half)(packed[:]) = half(facet[12:])
		*(*half)(packed[16:]) = half(facet[28:])
		*(*[4]byte)(packed[32:]) = [4]byte(facet[44:])
	}
	return grow.As[geom.Vec3f](data[:36*len(spares)])
}

func (p *binaryParser) Merge() error {
	s := p.solid
	s.welder.AddBatch(&p.batch)
	if p.hasSpares {
		s.spares = grow.Reuse(s.spares, s.count)
		copy(s.spares[s.merged:], p.spares)
	}
	s.merged += len(p.spares)
	return nil
}
