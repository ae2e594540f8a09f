package vtk

import (
	"slices"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// merge joins the pieces of one dataset, which must be classified lists of cells. A field is kept if all pieces have it.
// A point that several pieces have becomes one, so that the faces between them are inside.
func merge(pieces []*dataset) *dataset {
	pieces = slices.DeleteFunc(pieces, func(p *dataset) bool { return p.NodeCount() == 0 })
	if len(pieces) == 1 {
		return pieces[0]
	}
	all := newDataset()
	if len(pieces) == 0 {
		return all
	}
	all.transform, all.colors, all.normals = pieces[0].transform, pieces[0].colors, pieces[0].normals
	starts := make([]uint32, len(pieces)+1)
	for i, p := range pieces {
		if p.transform != all.transform && all.transform.Det() != 0 {
			p.Positions = mesh.Transformed(p.Positions, all.transform.Inverse().Mul(p.transform))
		}
		all.Positions = append(all.Positions, p.Positions...)
		starts[i+1] = uint32(len(all.Positions))
	}
	_, firsts := mesh.Triangles{Positions: all.Positions}.Welded()
	for i, p := range pieces {
		for cell := range p.Shapes {
			p.eachNode(cell, func(node *uint32) {
				*node += starts[i]
				if firsts != nil && firsts[*node] < starts[i] {
					*node = firsts[*node]
				}
			})
		}
		for _, end := range p.Offsets[1:] {
			all.Offsets = append(all.Offsets, uint32(len(all.Nodes))+end)
		}
		all.Nodes, all.types, all.Shapes = append(all.Nodes, p.Nodes...), append(all.types, p.types...), append(all.Shapes, p.Shapes...)
	}
	for _, f := range slices.Clone(pieces[0].Fields) {
		var parts []scene.Values
		for _, p := range pieces {
			if same := p.takeField(f.Name, f.On); same != nil && same.Components == f.Components {
				parts = append(parts, same.Values)
			}
		}
		if len(parts) == len(pieces) {
			f.Values = numeric.Concat(parts)
			all.Fields = append(all.Fields, f)
		}
	}
	return all
}
