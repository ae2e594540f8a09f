package obj

import (
	"bytes"
	"fmt"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// shortestVertex is the length of "v 0 0 0\n", which bounds how many a file can hold.
const shortestVertex = 8

// model is what the blocks merged so far add up to.
type model struct {
	src       *source.Source
	origin    assemble.Origin
	positions []geom.Vec3f
	colors    assemble.Colors
	uvs       []scene.UV
	normals   []geom.Vec3f

	batches         [batchCount]batch
	library         library
	objects, groups numbering[partName]
	// state, shading and smoothing apply to the elements that follow. The state goes into states when one does.
	state     state
	states    []state
	shading   batchID
	smoothing int32
	polypaint polypaint

	// highest is the highest vertex index met, which may come before its vertex.
	highest      vertexIndex
	mostVertices int64
	warned       [unknown + 1]bool
	// vertices and keys are the scratch memory of add.
	vertices []uint32
	keys     []attributes
}

func newModel(src *source.Source) *model {
	return &model{
		src: src, shading: creased, library: newLibrary(src), mostVertices: src.Size() / shortestVertex,
		objects: newNumbering[partName](), groups: newNumbering[partName](), states: []state{{}},
	}
}

func (p *parser) Merge() error {
	m := p.model
	before := [3]int32{int32(len(m.positions)), int32(len(m.uvs)), int32(len(m.normals))}
	for _, c := range p.colors {
		m.colors.Pad(len(m.positions) + c.vertex)
		m.colors.Add(c.rgb, 1)
	}
	m.positions = m.origin.Narrow(m.positions, p.positions)
	m.uvs, m.normals = assemble.Append(m.uvs, p.uvs), assemble.Append(m.normals, p.normals)

	corners := p.corners
	for i := range p.statements {
		s := &p.statements[i]
		p.Pos = s.at
		if s.keyword > points {
			p.apply(s.keyword, int(before[position]+s.seen[position]))
			continue
		}
		own := corners[:s.count*s.corners]
		if !s.resolved {
			seen := [3]int32{before[0] + s.seen[0], before[1] + s.seen[1], before[2] + s.seen[2]}
			if err := p.resolve(own, &seen); err != nil {
				return err
			}
		}
		m.add(s, own)
		corners = corners[len(own):]
	}
	if p.highest.index > m.highest.index {
		m.highest = p.highest
	}
	return p.reserve()
}

// reserve makes room for the rest of the file, and checks the limits.
func (p *parser) reserve() error {
	m, f, primitives := p.model, assemble.ForecastAfter(p.Src, p.Block), 0
	for i := range m.batches {
		m.batches[i].reserve(f)
		primitives += m.batches[i].faces.Len() + len(m.batches[i].indices)/2
	}
	m.positions, m.colors.List = assemble.Reserve(m.positions, len(p.positions), f), assemble.Reserve(m.colors.List, len(p.colors), f)
	m.uvs, m.normals = assemble.Reserve(m.uvs, len(p.uvs), f), assemble.Reserve(m.normals, len(p.normals), f)
	return assemble.CheckLimits(primitives, max(len(m.positions), len(m.uvs), len(m.normals)))
}

// resolve makes all the numbers of the corners count from 1.
func (p *parser) resolve(corners []corner, seen *[3]int32) error {
	m := p.model
	for i := range corners {
		c := &corners[i]
		written := c[position]
		for list, number := range c {
			if number < 0 {
				c[list] = max(seen[list]+number+1, 0)
			}
		}
		index := int(c[position])
		if index == 0 || int64(index) > m.mostVertices {
			return p.Errorf("%w", outOfRange(int(written), int(seen[position])))
		}
		if index > m.highest.index {
			m.highest = vertexIndex{index, p.Offset()}
		}
	}
	return nil
}

func outOfRange(index, vertices int) error {
	if index == 0 {
		return fmt.Errorf("vertex index %d is out of range: OBJ counts from 1", index)
	}
	return assemble.OutOfRange(index, vertices)
}

// add takes the elements of a statement, whose corners are resolved.
func (m *model) add(s *statement, corners []corner) {
	id, k := m.shading, s.keyword
	switch {
	case k == polyline:
		id = lineBatch
	case k == points:
		id = pointBatch
	case len(corners) > 0 && corners[0][normal] != 0:
		id = ownNormals
	}
	l := &m.batches[id]
	vertices, keys := grow.Reuse(m.vertices, len(corners)), grow.Reuse(m.keys, len(corners))
	for i := range corners {
		c := &corners[i]
		vertices[i], keys[i] = uint32(c[position]-1), attributes{c[uv], c[normal]}
		if id == grouped {
			keys[i].normal = m.smoothing
		}
	}
	for first := 0; id == ownNormals && first < len(corners); first += s.corners {
		if m.hasFaceNormal(corners[first:][:s.corners]) {
			for i := range s.corners {
				keys[first+i].normal = faceNormal
			}
		}
	}
	l.vertices.Replace(vertices, keys)
	m.vertices, m.keys = vertices, keys
	if m.states[len(m.states)-1] != m.state {
		m.states = append(m.states, m.state)
	}
	l.add(s, vertices, len(m.states)-1)
}

// apply carries out the statement whose arguments the cursor stands before, and which follows this many vertices.
func (p *parser) apply(k keyword, vertices int) {
	m := p.model
	switch k {
	case useMaterial:
		m.state.material = m.library.use(readName(&p.Scanner))
	case objectName:
		m.state.object = 0
		if name := readName(&p.Scanner); len(name) > 0 {
			m.state.object = m.objects.number(partName{string(name), vertices})
		}
	case groupName:
		m.state.group = m.groups.number(partName{name: string(readName(&p.Scanner))})
	case vertexPaint:
		m.polypaint.add(p.Word(), vertices)
	case materialLibrary:
		m.library.include(readName(&p.Scanner))
	case smoothingGroup:
		word := p.Word()
		group, isNumber := text.ParseInt(word)
		m.shading, m.smoothing = grouped, int32(group)
		if isNumber && group == 0 || bytes.EqualFold(word, []byte("off")) {
			m.shading = flat
		}
	case freeForm:
		if !m.warned[k] {
			m.src.Warnf("%v", p.Errorf("free-form curves and surfaces are not shown; export them as polygons"))
		}
	case unknown:
		if !m.warned[k] {
			m.src.Warnf("%v", p.Errorf("left out lines that are not OBJ, the first beginning with %s", source.Quote(p.Word())))
		}
	}
	m.warned[k] = true
}

func (m *model) scene() (*scene.Scene, error) {
	if m.highest.index > len(m.positions) {
		return nil, text.ErrorAt(m.src, m.highest.offset, "%w", outOfRange(m.highest.index, len(m.positions)))
	}
	m.polypaint.apply(&m.colors, len(m.positions))
	all := &scene.Mesh{Kind: scene.Points, Positions: m.positions, Colors: m.colors.Complete(len(m.positions))}
	assemble.Paint(all, nil)
	if m.highest.index == 0 { // bare vertices are a point cloud
		if len(m.normals) == len(m.positions) {
			all.Normals = m.normals
		}
		assemble.Shade(all)
		model := m.origin.Scene(all)
		if len(m.objects.keys) == 2 {
			model.Nodes[0].Name = m.objects.keys[1].name
		}
		return model, nil
	}
	m.library.plain = all.Material
	nodes, err := m.nodes(all)
	return &scene.Scene{Nodes: nodes, Up: m.origin.Up(source.Meshes(&scene.Scene{Nodes: nodes})...)}, err
}
