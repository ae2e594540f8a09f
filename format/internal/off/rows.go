package off

import (
	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
)

// rowColor is the colour of a row that has one.
type rowColor struct {
	row int
	rgb geom.Vec3
}

// coordinates returns how many values a vertex has before its colour.
func (h header) coordinates() int {
	count := 3
	if h.hasW {
		count++
	}
	if h.hasNormals {
		count += 3
	}
	return count
}

// skipVertex and skipFace pass a wrapped row. A colour has no fixed length, so it ends with its line.
func (h header) skipVertex(u *text.Unwrapper) bool {
	count := h.coordinates()
	if h.hasUVs {
		count += 2
	}
	if !h.hasColors {
		return u.Skip(count)
	}
	whole := u.Skip(count + 3)
	u.EndLine()
	return whole
}

func skipFace(u *text.Unwrapper) bool {
	whole := u.SkipList()
	u.EndLine()
	return whole
}

// vertexParser reads x y z [w] [normal] [colour] [s t] from each line.
type vertexParser struct {
	text.Cursor
	model     *model
	positions []geom.Vec3
	normals   []geom.Vec3f
	colors    []rowColor
}

func (p *vertexParser) Parse(block source.Block) error {
	p.Start(block)
	p.positions, p.normals, p.colors = p.positions[:0], p.normals[:0], p.colors[:0]
	h := &p.model.header
	needed := h.coordinates()
	for more := p.NextWord(); more; more = p.NextLine() {
		var v [13]float64
		n := p.Floats(v[:])
		if n < needed {
			return p.Expected("a coordinate")
		}
		if h.hasUVs {
			n -= 2
		}
		if n >= needed+3 && h.hasColors {
			p.colors = append(p.colors, rowColor{len(p.positions), vector(v[needed:])})
		}
		if h.hasNormals {
			p.normals = append(p.normals, vector(v[needed-3:]).Narrow())
		}
		position := vector(v[:])
		if h.hasW {
			position = position.Scale(1 / v[3])
		}
		p.positions = append(p.positions, position)
		p.Rest()
	}
	return nil
}

func vector(v []float64) geom.Vec3 { return geom.V(v[0], v[1], v[2]) }

func (p *vertexParser) Merge() error {
	m := p.model
	for _, c := range p.colors {
		m.colors.Pad(len(m.mesh.Positions) + c.row)
		m.colors.Add(c.rgb, 1)
	}
	m.mesh.Positions, m.mesh.Normals = m.origin.Narrow(m.mesh.Positions, p.positions), assemble.Append(m.mesh.Normals, p.normals)
	return nil
}

// faceParser reads a count, that many indices and perhaps a colour from each line.
type faceParser struct {
	text.Cursor
	model   *model
	lengths []int
	corners []uint32
	colors  []rowColor
}

func (p *faceParser) Parse(block source.Block) error {
	p.Start(block)
	p.lengths, p.corners, p.colors = p.lengths[:0], p.corners[:0], p.colors[:0]
	for more := p.NextWord(); more; more = p.NextLine() {
		if err := p.face(); err != nil {
			return err
		}
	}
	return nil
}

func (p *faceParser) face() error {
	length, ok := p.Count()
	if !ok {
		return p.Expected("a face's number of corners")
	}
	for range length {
		index, ok := p.Int()
		if !ok {
			return p.Expected("a vertex index")
		}
		if index < 0 || index >= p.model.vertices {
			return p.Errorf("%w", assemble.OutOfRange(index, p.model.vertices))
		}
		p.corners = append(p.corners, uint32(index))
	}
	var rgb [3]float64
	if p.More() && p.Floats(rgb[:]) == 3 { // one number is a place in Geomview's own colour map
		p.colors = append(p.colors, rowColor{len(p.lengths), vector(rgb[:])})
	}
	p.lengths = append(p.lengths, length)
	p.Rest()
	return nil
}

func (p *faceParser) Merge() error {
	m, corners, colors := p.model, p.corners, p.colors
	for row, length := range p.lengths {
		before := m.faces.Len()
		if length == 2 {
			m.edges = append(m.edges, corners[:2]...)
		} else {
			m.faces.Add(corners[:length])
		}
		corners = corners[length:]
		if len(colors) > 0 && colors[0].row == row {
			if length > 2 {
				m.faceColors.Pad(before)
				m.faceColors.Add(colors[0].rgb, length-2)
			} else if length == 2 {
				m.edgeColors.Pad(len(m.edges)/2 - 1)
				m.edgeColors.Add(colors[0].rgb, 1)
			}
			colors = colors[1:]
		}
	}
	return assemble.CheckLimits(m.faces.Len()+len(m.edges)/2, 0)
}
