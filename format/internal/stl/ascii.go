package stl

import (
	"bytes"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

func readASCII(src *source.Source) (*scene.Scene, error) {
	var solid asciiSolid
	newParser := func() source.Parser { return &asciiParser{Cursor: text.Cursor{Src: src}, solid: &solid} }
	if _, err := src.Stream(0, wholeLoops, newParser); err != nil {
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

// asciiParser searches for single letters, and so skips most of the text: no
// keyword but vertex has a v, and only solid and endsolid have an s.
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
	tail, vertex, name, comment := 0, -1, -1, -1
	for {
		vertex, name, comment = p.find('v', vertex), p.find('s', name), p.find('#', comment)
		p.Pos = min(vertex, name, comment)
		switch p.Pos {
		case len(p.Data):
			return p.checkEnd(tail)
		case comment:
			p.EndLine()
		case name:
			p.skipName()
		default:
			if err := p.loop(); err != nil {
				return err
			}
			tail = p.Pos
		}
	}
}

// lowerCase folds a block that has a vertex, solid or loop in upper case.
func lowerCase(data []byte) {
	if bytes.IndexByte(data, 'V') < 0 && bytes.IndexByte(data, 'S') < 0 && bytes.IndexByte(data, 'L') < 0 {
		return
	}
	for i, c := range data {
		if c-'A' < 26 {
			c |= 0x20
		}
		data[i] = c
	}
}

// find returns the next place of c, or the end of the block. The last answer holds until it is passed.
func (p *asciiParser) find(c byte, last int) int {
	if last >= p.Pos {
		return last
	}
	if i := bytes.IndexByte(p.Data[p.Pos:], c); i >= 0 {
		return p.Pos + i
	}
	return len(p.Data)
}

// skipName skips from an s to the end of its line, or to the next facet in a file that is all one line.
func (p *asciiParser) skipName() {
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
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(p.Data[from:], []byte(word)) })
	}
	p.Pos = len(bytes.TrimRight(p.Data, " \t\r\n"))
	switch {
	case has("endsolid", "end solid"):
	case has("endfacet", "end facet") && !has("normal"):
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
	if p.Block.Offset == 0 {
		s.welder.Grow(int(float64(len(p.narrow)/3) * (1 + 1.02*float64(assemble.ForecastAfter(p.Src, p.Block)))))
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
	p.narrow = (&scene.Mesh{Positions: p.narrow}).Select(indices).Positions
	return err
}
