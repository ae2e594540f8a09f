package ply

import (
	"errors"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// triple is the places of three properties. The first is −1 if the element lacks any of them.
type triple [3]int

// wantTriple finds the first of several sets of three names.
func (e *element) wantTriple(sets ...[3]string) triple {
	for _, names := range sets {
		if min(e.find(false, names[0]), e.find(false, names[1]), e.find(false, names[2])) >= 0 {
			return triple{e.want(false, names[0]), e.want(false, names[1]), e.want(false, names[2])}
		}
	}
	return triple{-1}
}

func (t triple) found() bool { return t[0] >= 0 }

// vectors returns the three columns as vectors in the memory of list, or none if they were not found.
func vectors[T float32 | float64](list []geom.Vector[T], from *table, t triple) []geom.Vector[T] {
	if !t.found() {
		return nil
	}
	list, _ = extend(list[:0], from.rows)
	x, y, z := from.columns[t[0]].values[:len(list)], from.columns[t[1]].values[:len(list)], from.columns[t[2]].values[:len(list)]
	for i := range list {
		list[i] = geom.Vector[T]{X: T(x[i]), Y: T(y[i]), Z: T(z[i])}
	}
	return list
}

// wantColor finds a colour's properties, and starts colors on the scale that their type suggests.
func (e *element) wantColor(colors *assemble.Colors) triple {
	t := e.wantTriple([3]string{"red", "green", "blue"},
		[3]string{"diffuse_red", "diffuse_green", "diffuse_blue"}, [3]string{"r", "g", "b"})
	if !t.found() || e.properties[t[0]].kind.IsFloat() {
		return t
	}
	colors.Full = 255
	for _, channel := range t { // some writers declare a signed type, and use all its bits
		switch p := &e.properties[channel]; p.kind {
		case numeric.Int8:
			p.kind, p.wrap = numeric.Uint8, 1<<8
		case numeric.Int16:
			p.kind, p.wrap = numeric.Uint16, 1<<16
		}
	}
	return t
}

type vertexReader struct {
	model                   *model
	position, normal, color triple
	u, v                    int
	splats                  bool

	positions, colors []geom.Vec3
	normals           []geom.Vec3f
}

func (m *model) planVertices(e *element) (func() consumer, error) {
	r := vertexReader{
		model:    m,
		position: e.wantTriple([3]string{"x", "y", "z"}, [3]string{"x", "y", "y"}),
		normal:   e.wantTriple([3]string{"nx", "ny", "nz"}, [3]string{"normal_x", "normal_y", "normal_z"}),
		color:    e.wantColor(&m.colors),
		u:        e.find(false, "texture_u", "texture_s", "s", "u"),
		v:        e.find(false, "texture_v", "texture_t", "t", "v"),
	}
	// With w beside them and no texture, u and v are a velocity.
	if min(r.u, r.v) >= 0 && (m.hasTexture() || e.find(false, "w") < 0) {
		e.properties[r.u].wanted, e.properties[r.v].wanted = true, true
	} else {
		r.u = -1
	}
	if !r.position.found() {
		return nil, errors.New("the header gives its vertices no x, y and z")
	}
	m.isFlat = e.find(false, "z") < 0
	if err := assemble.CheckLimits(0, e.count); err != nil {
		return nil, err
	}
	if splats := m.findSplats(e, r.color); splats != nil && !m.isFlat {
		return splats.plan(e)
	}
	if !r.color.found() {
		r.color, r.splats = e.wantTriple([3]string{"f_dc_0", "f_dc_1", "f_dc_2"}), true
	}
	m.isSplats = e.find(false, "f_dc_0") >= 0 || min(e.find(false, "opacity"), e.find(false, "scale_0"), e.find(false, "rot_0")) >= 0
	m.vertexFields = e.wantFields(m.isSplats)
	m.vertices.Positions = make([]geom.Vec3f, 0, e.count)
	if r.normal.found() {
		m.vertices.Normals = make([]geom.Vec3f, 0, e.count)
	}
	if r.color.found() {
		m.colors.List = grow.By(m.colors.List, e.count)
	}
	return func() consumer { return new(r) }, nil
}

func (r *vertexReader) prepare(t *table) error {
	r.positions, r.normals, r.colors = vectors(r.positions, t, r.position), vectors(r.normals, t, r.normal), vectors(r.colors, t, r.color)
	for i := 0; r.model.isFlat && i < len(r.positions); i++ {
		r.positions[i].Z = 0
	}
	for i := 0; r.splats && i < len(r.colors); i++ {
		c := r.colors[i].Scale(scene.HarmonicDC).Add(geom.V(0.5, 0.5, 0.5))
		r.colors[i] = geom.V(min(c.X, 1), min(c.Y, 1), min(c.Z, 1))
	}
	return nil
}

func (r *vertexReader) merge(t *table) error {
	m := r.model
	all := &m.vertices
	all.Positions, all.Normals = m.origin.Narrow(all.Positions, r.positions), append(all.Normals, r.normals...)
	for _, rgb := range r.colors {
		m.colors.Add(rgb, 1)
	}
	m.vertexFields.add(t, nil)
	if r.u >= 0 {
		all.UVs[0] = grow.By(all.UVs[0], m.vertexCount-len(all.UVs[0]))
		for i, u := range t.columns[r.u].values {
			all.UVs[0] = append(all.UVs[0], uvOf(u, t.columns[r.v].values[i]))
		}
	}
	return nil
}

func uvOf(u, v float64) scene.UV { return scene.UV{U: float32(u), V: float32(1 - v)} }
