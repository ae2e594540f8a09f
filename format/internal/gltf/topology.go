package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// The modes of a primitive.
const (
	points integer = iota
	lines
	lineLoop
	lineStrip
	triangles
	triangleStrip
	triangleFan
)

// connect sets the mesh's kind and indices from the order in which the mode visits its vertices. A nil order visits each once.
func (r *reader) connect(m *scene.Mesh, mode integer, order []uint32) error {
	visits := len(order)
	if order == nil {
		visits = len(m.Positions)
	}
	// A mesh costs its later users as much as if it shared nothing.
	vertices := min(2*visits, len(m.Positions))
	if mode == points {
		vertices = visits
	}
	if err := cmp.Or(r.spend(visits, 4), r.spend(vertices, vertexBytes(m))); err != nil {
		return err
	}
	switch {
	case order != nil && int(slices.Max(order)) >= len(m.Positions):
		return assemble.OutOfRange(slices.Max(order), len(m.Positions))
	case mode == points:
		m.Kind = scene.Points
		if order != nil {
			*m = *m.Select(order)
		}
		return nil
	case order == nil:
		order = mesh.Sequence(visits)
	case 2*visits < len(m.Positions):
		// Exporters often give thousands of small primitives one large list of vertices.
		renumbered, used := mesh.Compact(order)
		*m, order = *m.Select(used), renumbered
	}
	if mode != lines && mode != triangles {
		if err := r.spend(visits, 3*4); err != nil {
			return err
		}
	}
	switch mode {
	case lines:
		m.Kind, m.Indices = scene.Lines, slices.Clip(order[:visits-visits%2])
	case lineLoop, lineStrip:
		m.Kind, m.Indices = scene.Lines, segments(order, mode == lineLoop)
	case triangles:
		m.Indices = slices.Clip(order[:visits-visits%3])
	case triangleStrip, triangleFan:
		m.Indices = unfold(order, mode == triangleFan)
	default:
		return fmt.Errorf("unknown mode %d", mode)
	}
	return nil
}

// vertexBytes is what one vertex weighs for those who pose and draw it.
func vertexBytes(m *scene.Mesh) int { return 12 * (1 + len(m.Influences) + len(m.Targets)) }

func segments(order []uint32, closed bool) []uint32 {
	indices := make([]uint32, 0, 2*len(order))
	for i := range len(order) - 1 {
		indices = append(indices, order[i], order[i+1])
	}
	if closed && len(order) > 2 {
		indices = append(indices, order[len(order)-1], order[0])
	}
	return indices
}

// unfold lists the triangles of a strip or fan, all wound as the first.
func unfold(order []uint32, fan bool) []uint32 {
	indices := make([]uint32, 0, 3*len(order))
	for i := range len(order) - 2 {
		if fan {
			indices = append(indices, order[i+1], order[i+2], order[0])
		} else {
			indices = append(indices, order[i], order[i+1+i%2], order[i+2-i%2])
		}
	}
	return indices
}
