package stl

import (
	"bytes"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

func readASCII(src *source.Source) (*scene.Scene, error) {
	solid := asciiSolid{names: []string{""}} // for facets before any solid
	newParser := func() source.Parser { return &asciiParser{Cursor: text.Cursor{Src: src}, solid: &solid} }
	if _, err := src.Stream(0, wholeLoops, newParser); err != nil {
		return nil, err
	}
	return solid.scene(src), nil
}

// scene gives each solid a node. They are shaded together, as CFD meshes divide one surface into many.
func (s *asciiSolid) scene(src *source.Source) *scene.Scene {
	m := shaded(&s.welder)
	s.runs.Extend(len(s.names)-1, s.triangles)
	if len(s.runs) == 0 || !assemble.KeepsParts(src, len(s.runs)) {
		return s.origin.Scene(m)
	}
	model := &scene.Scene{}
	for _, part := range s.runs.Split(m) {
		model.Nodes = append(model.Nodes, s.origin.Node(s.names[part.Group], part.Mesh))
	}
	return model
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
	welder    mesh.Welder
	triangles int
	// runs holds indices into names.
	runs  assemble.Runs
	names []string
}

// solidStart is a solid's name, and how many triangles of its block come before it.
type solidStart struct {
	name      string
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
	starts []solidStart
	// written is the block in its own letter case, and backup the memory for that.
	written, backup []byte
}

func (p *asciiParser) Parse(block source.Block) error {
	p.Start(block)
	p.lowerCase()
	p.positions, p.loops, p.starts = p.positions[:0], p.loops[:0], p.starts[:0]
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
			p.name()
		default:
			if err := p.loop(); err != nil {
				return err
			}
			tail = p.Pos
		}
	}
}

// lowerCase folds a block that has a vertex, solid or loop in upper case.
func (p *asciiParser) lowerCase() {
	data := p.Data
	p.written = data
	if bytes.IndexByte(data, 'V') < 0 && bytes.IndexByte(data, 'S') < 0 && bytes.IndexByte(data, 'L') < 0 {
		return
	}
	p.backup = append(p.backup[:0], data...)
	p.written = p.backup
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

// name passes from an s to the end of its line, or to the next facet in a file that
// is all one line. If a solid starts there, it keeps the name.
func (p *asciiParser) name() {
	start, end := -1, -1
	for previous := []byte(nil); ; {
		before := p.Pos
		word := p.Word()
		isSolid := string(word) == "solid" && !bytes.HasSuffix(bytes.TrimRight(p.Data[:p.Pos-len(word)], " \t"), []byte("end"))
		switch {
		case isSolid && (start < 0 || end >= 0):
			start, end = p.Pos, -1
		case start >= 0 && end < 0 && (len(word) == 0 || string(word) == "facet" || string(word) == "endsolid"):
			end = before
		}
		if len(word) == 0 || string(previous) == "outer" && string(word) == "loop" {
			break
		}
		previous = word
	}
	if start >= 0 {
		name := bytes.Trim(p.written[start:max(start, end)], " \t\"")
		p.starts = append(p.starts, solidStart{string(name), len(p.positions) - 2*len(p.loops)})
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
	for _, start := range p.starts {
		s.runs.Extend(len(s.names)-1, s.triangles+start.triangles)
		s.names = append(s.names, start.name)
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
	corners := mesh.Sequence(len(p.narrow))
	var faces assemble.Faces
	for _, n := range p.loops {
		faces.Add(corners[:n])
		corners = corners[n:]
	}
	m := &scene.Mesh{Positions: p.narrow}
	err := faces.Triangulate(p.Src, m)
	p.narrow = m.Select(m.Indices).Positions
	return err
}
