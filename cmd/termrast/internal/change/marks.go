package change

import (
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/scene"
)

const (
	// markSide is the side of a mark, as a share of the model's diagonal: about five pixels in a terminal of 80 by 24.
	markSide = 1.0 / 14
	// mostMarks is the most that help. More would hide the model.
	mostMarks = 24
)

// marks returns a wire cube about each lone change that is too small to see, or nil. Size is the model's diagonal.
func marks(meshes []*scene.Mesh, size float64) *scene.Mesh {
	side := markSide * size
	spots := slices.DeleteFunc(clusters(meshes, side), func(box geom.Box) bool { return box.Size().Len() > 0.7*side })
	if len(spots) == 0 || len(spots) > mostMarks {
		return nil
	}
	m := &scene.Mesh{Kind: scene.Lines}
	for _, spot := range spots {
		first := uint32(len(m.Positions))
		half := geom.V(side, side, side).Scale(0.5)
		for i, corner := range (geom.Box{Min: spot.Center().Sub(half), Max: spot.Center().Add(half)}).Corners() {
			m.Positions = append(m.Positions, corner.Narrow())
			for axis := 1; axis < 8; axis *= 2 {
				if i&axis == 0 {
					m.Indices = append(m.Indices, first+uint32(i), first+uint32(i|axis))
				}
			}
		}
	}
	return m
}

// clusters returns boxes that hold all primitives and are further apart than gap.
func clusters(meshes []*scene.Mesh, gap float64) (boxes []geom.Box) {
	for _, m := range meshes {
		faces := bvh.Faces{Positions: m.Positions, Indices: m.Indices, Sides: m.Kind.Corners()}
		for face := range uint32(faces.Count()) {
			a, b, c := faces.Corners(face)
			if last := len(boxes) - 1; last >= 0 && boxes[last].Contains(a) && boxes[last].Contains(b) && boxes[last].Contains(c) {
				continue
			}
			box := geom.Box{Min: a, Max: a}.With(b).With(c)
			for i := 0; i < len(boxes); i++ {
				// Two boxes are within gap of each other if their union is no larger than both and the gap.
				union := box.Union(boxes[i])
				if spare := union.Size().Sub(box.Size()).Sub(boxes[i].Size()); max(spare.X, spare.Y, spare.Z) <= gap {
					box, boxes = union, slices.Delete(boxes, i, i+1)
					i = -1
				}
			}
			boxes = append(boxes, box)
		}
	}
	return boxes
}
