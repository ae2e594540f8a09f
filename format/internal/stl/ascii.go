package stl

import (
	"bytes"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func readASCII(src *source.Source) (*scene.Scene, error) {
	var solid asciiSolid
	if _, err := src.Stream(0, wholeLoops, func() source.Parser { return &asciiParser{Cursor: text.Cursor{Src: src}, solid: &solid} }); err != nil {
		return nil, err
	}
	return solid.origin.Scene(solid.welder.Mesh()), nil
}

// wholeLoops is a [source.Cutter] that cuts before an endloop, so that a block's last facet is whole.
func wholeLoops(data []byte, atEnd bool) (length int, done bool) {
	if atEnd {
		return len(data), true
	}
	const keyword = "endloop"
	for i := len(data) - len(keyword); i > 0; i-- {
		if data[i]|0x20 == 'e' && data[i-1] <= ' ' && bytes.EqualFold(data[i:i+len(keyword)], []byte(keyword)) {
			return i, false
		}
	}
	return 0, false
}

type asciiSolid struct {
	origin    assemble.Origin
	welder    scene.Welder
	triangles int
}

// asciiParser leaps from vertex to vertex. Only names stand in its way: no
// other keyword has a v, and only solid and endsolid have an s.
type asciiParser struct {
	text.Cursor
	solid     *asciiSolid
	positions []geom.Vec3
	// loops holds the number of corners in each.
	loops  []int
	narrow []geom.Vec3f
}

func (p *asciiParser) Parse(block source.Block) error {
	lowerCase(block.Data)
	p.Start(block)
	p.positions, p.loops = p.positions[:0], p.loops[:0]
	tail, nextName := 0, p.find('s')
	for {
		next := p.find('v')
		switch {
		case nextName < next:
			p.skipName(nextName)
			nextName = p.find('s')
		case next == len(p.Data):
			return p.checkEnd(tail)
		default:
			p.Pos = next
			if err := p.loop(); err != nil {
				return err
			}
			if tail = p.Pos; nextName < p.Pos {
				nextName = p.find('s')
			}
		}
	}
}

// lowerCase folds the letters that the parser looks for, if a block has any in upper case.
func lowerCase(data []byte) {
	if bytes.IndexByte(data, 'V') < 0 && bytes.IndexByte(data, 'S') < 0 && bytes.IndexByte(data, 'X') < 0 && bytes.IndexByte(data, 'L') < 0 {
		return
	}
	for i, c := range data {
		if c-'A' < 26 {
			data[i] = c | 0x20
		}
	}
}

// find returns the next place of c, or the end of the block.
func (p *asciiParser) find(c byte) int {
	if i := bytes.IndexByte(p.Data[p.Pos:], c); i >= 0 {
		return p.Pos + i
	}
	return len(p.Data)
}

// skipName skips from an s to the end of its line, or to the next facet in a file that is all one line.
func (p *asciiParser) skipName(from int) {
	p.Pos = from
	for previous, word := []byte(nil), p.Word(); len(word) > 0; previous, word = word, p.Word() {
		if string(previous) == "outer" && string(word) == "loop" {
			return
		}
	}
}

// loop reads a run of vertices.
func (p *asciiParser) loop() error {
	corners := 0
	for ; bytes.HasPrefix(p.Data[p.Pos:], []byte("vertex")); corners++ {
		p.Pos += len("vertex")
		var xyz [3]float64
		for n := p.Floats(xyz[:]); n < 3; n += p.Floats(xyz[n:]) {
			if p.More() || !p.NextWord() {
				return p.Expected("a coordinate")
			}
		}
		p.positions = append(p.positions, geom.V(xyz[0], xyz[1], xyz[2]))
		p.NextWord()
	}
	switch {
	case corners < 3:
		return p.Expected("a vertex")
	case p.Pos < len(p.Data) && p.Data[p.Pos] != 'e':
		return p.Expected("endloop")
	}
	p.loops = append(p.loops, corners)
	return nil
}

// checkEnd looks at what follows the file's last vertex.
func (p *asciiParser) checkEnd(from int) error {
	if !p.Block.Last {
		return nil
	}
	tail := bytes.ToLower(bytes.Join(bytes.Fields(p.Data[from:]), nil))
	p.Pos = len(bytes.TrimRight(p.Data, " \t\r\n"))
	switch {
	case bytes.Contains(tail, []byte("endsolid")):
	case bytes.Contains(tail, []byte("endfacet")) && !bytes.Contains(tail, []byte("normal")):
		p.Src.Warnf("the file ends without endsolid, so it may be truncated")
	case p.Block.Offset == 0 && !IsASCII(p.Data):
		return p.Errorf("this is text, but not STL: it has no solid and no facet")
	default:
		return p.Errorf("the file is truncated: it ends before endfacet")
	}
	return nil
}

func (p *asciiParser) Merge() error {
	s := p.solid
	p.narrow = s.origin.Narrow(p.narrow[:0], p.positions)
	if len(p.narrow) != 3*len(p.loops) {
		if err := p.triangulate(); err != nil {
			return err
		}
	}
	s.welder.Add(p.narrow...)
	s.triangles += len(p.narrow) / 3
	return assemble.CheckLimits(s.triangles, 0)
}

// triangulate serves the few writers whose loops have more than three corners.
func (p *asciiParser) triangulate() error {
	corners := make([]uint32, len(p.narrow))
	for i := range corners {
		corners[i] = uint32(i)
	}
	var faces assemble.Faces
	for _, n := range p.loops {
		faces.Add(corners[:n])
		corners = corners[n:]
	}
	indices, err := faces.Indices(p.Src, p.narrow)
	p.narrow = assemble.Select(&scene.Mesh{Positions: p.narrow}, indices).Positions
	return err
}
