package volume

// A section is a polygon for each cell that the plane cuts. The plane crosses each face of the cell in a segment,
// and the segments make a fan about their mean. Values on nodes are interpolated along the cut edges.

import (
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Section returns the faces that a plane cuts through the volumes that a pose shows, with their fields, or nil if it shows none.
// They lie just on the side that the plane keeps, so that it does not clip them.
func Section(pose *scene.Pose, plane geom.Plane) *scene.Scene {
	var cut *scene.Scene
	for _, in := range pose.Instances {
		if in.Hidden || in.Mesh.Volume == nil || in.Mesh.Kind != scene.Triangles || in.Mesh.Volume.CellCount() == 0 {
			continue
		}
		if cut == nil {
			cut = new(scene.Scene)
			plane.Offset -= 1e-5 * pose.Bounds().Size().Len() * plane.Normal.Len()
		}
		w, n := in.World, plane.Normal
		local := geom.Plane{Normal: geom.V(n.Dot(w.Column(0)), n.Dot(w.Column(1)), n.Dot(w.Column(2))), Offset: -plane.Height(w.Column(3))}
		cut.Nodes = append(cut.Nodes, scene.Node{Parent: scene.Root, Transform: w, Meshes: []*scene.Mesh{slice(in.Mesh.Volume, local)}})
	}
	return cut
}

// crossing is the point at t on the edge from node a to node b.
type crossing struct {
	a, b uint32
	t    float32
}

// cellCut is the segments in which the plane cuts one cell, as pairs of crossings.
type cellCut struct {
	cell      uint32
	crossings []crossing
}

func slice(v *scene.Volume, plane geom.Plane) *scene.Mesh {
	cuts := cutCells(v, plane)
	m := new(scene.Mesh)
	coordinate := func(axis geom.Axis) []float64 {
		return interpolate(cuts, false, func(node uint32) float64 { return v.Position(node).Wide().Dot(axis.Vec()) })
	}
	x, y, z := coordinate(geom.X), coordinate(geom.Y), coordinate(geom.Z)
	for i := range x {
		m.Positions = append(m.Positions, geom.V(x[i], y[i], z[i]).Narrow())
	}
	m.Normals = slices.Repeat([]geom.Vec3f{plane.Normal.Unit().Narrow()}, len(m.Positions))
	var cells []uint32
	first := uint32(0)
	for _, cut := range cuts {
		middle := first + uint32(len(cut.crossings))
		for a, b := first, first+1; a < middle; a, b = a+2, b+2 {
			p := m.Positions
			if p[a].Sub(p[middle]).Cross(p[b].Sub(p[middle])).Dot(m.Normals[0]) < 0 {
				m.Indices = append(m.Indices, middle, b, a)
			} else {
				m.Indices = append(m.Indices, middle, a, b)
			}
			m.Diagonals, cells = append(m.Diagonals, 0b101), append(cells, cut.cell)
		}
		first = middle + 1
	}
	m.Fields = make([]scene.Field, len(v.Fields))
	parallel.Each(len(v.Fields), func(i int) {
		f := &v.Fields[i]
		if f.On == scene.OnFaces {
			m.Fields[i] = f.Select(cells)
			return
		}
		width := max(f.Components, 1)
		values := make(scene.Array[float64], width*len(m.Positions))
		for k := range width {
			for j, value := range interpolate(cuts, f.Classes, func(node uint32) float64 { return f.Component(int(node), k) }) {
				values[j*width+k] = value
			}
		}
		m.Fields[i] = scene.Field{Name: f.Name, Components: f.Components, Classes: f.Classes, Values: values}
	})
	m.DropBroken()
	return m
}

func cutCells(v *scene.Volume, plane geom.Plane) []cellCut {
	height := func(node uint32) float64 { return plane.Height(v.Position(node).Wide()) }
	above := make([]bool, v.NodeCount())
	parallel.Spans(len(above), parallel.Grain, func(from, to int) {
		for node := from; node < to; node++ {
			above[node] = height(uint32(node)) > 0
		}
	})
	return slices.Concat(parallel.Map(v.CellCount(), func(from, to int) (cuts []cellCut) {
		r := faceReader{Volume: v}
		var all []crossing
		for cell := from; cell < to; cell++ {
			shape, nodes := v.Cell(cell, &r.cell)
			if shape != scene.Polyhedron && !slices.ContainsFunc(nodes, func(node uint32) bool { return above[node] != above[nodes[0]] }) {
				continue
			}
			first := len(all)
			for _, face := range r.faces(cell) {
				for i, a := range face {
					if b := face[(i+1)%len(face)]; above[a] != above[b] {
						low, high := min(a, b), max(a, b) // so that neighbours agree exactly
						all = append(all, crossing{low, high, float32(height(low) / (height(low) - height(high)))})
					}
				}
			}
			if len(all) > first {
				cuts = append(cuts, cellCut{uint32(cell), all[first:]})
			}
		}
		return cuts
	})...)
}

// interpolate returns a value at each crossing, and after each cell's their mean. Classes come from the nearest node instead.
func interpolate(cuts []cellCut, classes bool, at func(node uint32) float64) (values []float64) {
	for _, cut := range cuts {
		var sum, value float64
		for _, c := range cut.crossings {
			t := float64(c.t)
			if classes {
				t = float64(int(t + 0.5))
			}
			value = at(c.a)*(1-t) + at(c.b)*t
			values, sum = append(values, value), sum+value
		}
		if !classes {
			value = sum / float64(len(cut.crossings))
		}
		values = append(values, value)
	}
	return values
}
