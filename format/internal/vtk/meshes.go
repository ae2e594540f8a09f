package vtk

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/volume"
	"example.com/termrast/scene"
)

// meshes returns what is drawn of a classified dataset. Points that are in no cell show only if there are no cells.
func (d *dataset) meshes(src *source.Source, isBlock bool) (meshes []*scene.Mesh, err error) {
	byKind := d.flatCells(src)
	byKind[scene.Triangles] = volume.Boundary(&d.Volume, byKind[scene.Triangles])
	if isBlock {
		d.alignFaces(byKind[scene.Triangles])
	}
	if d.CellCount() == 0 {
		byKind[scene.Points].Corners = mesh.Sequence(len(d.Positions))
	}
	isSolid := d.Grid[0] > 0 || slices.ContainsFunc(d.Shapes, func(s scene.CellShape) bool { return s != scene.NoCell })
	nodeColors, cellColors := d.takeColors(scene.OnVertices), d.takeColors(scene.OnFaces)
	var normals *scene.Field
	if !isSolid {
		normals = d.takeField(d.normals, scene.OnVertices)
	}
	for kind, faces := range byKind {
		if len(faces.Corners) == 0 {
			continue
		}
		m, nodes, cells, err := d.geometry(src, scene.Kind(kind), faces)
		if err != nil {
			return nil, err
		}
		for i := range d.Fields {
			m.Fields = append(m.Fields, d.Fields[i].Select([...][]uint32{scene.OnVertices: nodes, scene.OnFaces: cells}[d.Fields[i].On]))
		}
		m.Fields = slices.DeleteFunc(m.Fields, func(f scene.Field) bool { return f.Values.Len() == 0 })
		for i := 0; normals != nil && normals.Components == 3 && i < len(nodes); i++ {
			m.Normals = append(m.Normals, vectorAt(normals, nodes[i]).Narrow())
		}
		m.Colors = colorsAt(nodeColors, nodes)
		if m.Kind == scene.Points && m.Colors == nil {
			m.Colors = colorsAt(cellColors, cells)
		}
		if m.Kind == scene.Points {
			cells = nil
		}
		assemble.Paint(m, colorsAt(cellColors, cells))
		meshes = append(meshes, m)
	}
	if isSolid && len(meshes) > 0 {
		meshes[0].Volume = &d.Volume
	}
	return meshes, nil
}

// alignFaces starts each face at its least corner. A patch that lies on another block's faces then has
// the same triangles at the same depths, so that one of the two shows and not a speckle of both.
func (d *dataset) alignFaces(faces volume.Polygons) {
	for i := range faces.Cells {
		face := faces.Face(i)
		first := slices.Index(face, slices.MinFunc(face, func(a, b uint32) int {
			p, q := d.Position(a), d.Position(b)
			return cmp.Or(cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y), cmp.Compare(p.Z, q.Z))
		}))
		slices.Reverse(face[:first])
		slices.Reverse(face[first:])
		slices.Reverse(face)
	}
}

// geometry returns a mesh with no attributes, and the node and the cell that each of its vertices and primitives comes from.
func (d *dataset) geometry(src *source.Source, kind scene.Kind, faces volume.Polygons) (m *scene.Mesh, nodes, cells []uint32, err error) {
	m, nodes, cells = &scene.Mesh{Kind: kind}, faces.Corners, faces.Cells
	if kind != scene.Points {
		faces.Corners, nodes = mesh.Compact(faces.Corners)
		m.Indices = faces.Corners
	}
	m.Positions = make([]geom.Vec3f, len(nodes))
	for i, node := range nodes {
		m.Positions[i] = d.Position(node)
	}
	if kind != scene.Triangles {
		return m, nodes, cells, nil
	}
	var triangles assemble.Faces
	count := len(faces.Corners) - 2*len(faces.Cells)
	if err := assemble.CheckLimits(count, 0); err != nil {
		return nil, nil, nil, err
	}
	triangles.Grow(count)
	cells = make([]uint32, 0, count)
	for i, cell := range faces.Cells {
		triangles.Add(faces.Face(i))
		cells = assemble.Pad(cells, triangles.Len(), cell)
	}
	return m, nodes, cells, triangles.Triangulate(src, m)
}

// takeColors removes and returns the field that holds colours: one that the file marks so, or bytes that are named so.
func (d *dataset) takeColors(on scene.Domain) *scene.Field {
	for _, f := range d.Fields {
		_, isBytes := f.Values.(scene.Array[uint8])
		name := strings.ToLower(f.Name)
		named := strings.Contains(name, "rgb") || strings.Contains(name, "colo")
		if f.On == on && (f.Components == 3 || f.Components == 4) && isBytes && (named || f.Name == d.colors) {
			return d.takeField(f.Name, on)
		}
	}
	return nil
}

func vectorAt(f *scene.Field, item uint32) geom.Vec3 {
	return geom.V(f.Component(int(item), 0), f.Component(int(item), 1), f.Component(int(item), 2))
}

func colorsAt(f *scene.Field, items []uint32) (colors []color.NRGBA) {
	for i := 0; f != nil && i < len(items); i++ {
		c := vectorAt(f, items[i])
		colors = append(colors, color.NRGBA{uint8(c.X), uint8(c.Y), uint8(c.Z), 255})
	}
	return colors
}
