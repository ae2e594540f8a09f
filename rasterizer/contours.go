package rasterizer

import (
	"math"

	"example.com/termrast/internal/kernel"
	"example.com/termrast/rasterizer/internal/wireframe"
)

// Contours are where three families of evenly spaced planes, one across each of the mesh's own axes, cut its
// surface. They are found triangle by triangle as a frame is drawn, as in marching triangles, so they need no
// preparation. The planes cut the undeformed mesh, so the contours follow a skin as well as a transform.

// roundSpacing returns the nearest number that has three significant bits, so that contours stay
// in place as the scale varies a little, and meshes that share their coordinates share their planes.
func roundSpacing(spacing float64) float64 {
	const last = 1 << 50 // the second of the 52 bits that follow the leading one
	return math.Float64frombits((math.Float64bits(spacing) + last/2) &^ (last - 1))
}

// planeOffset moves the planes off round coordinates, where flat faces would lie in them. It is a share of their spacing.
const planeOffset = 0.013

// contourPlanes returns the planes across each of an instance's axes. They are nearer along an axis that the instance stretches.
func contourPlanes(f *frame, in *instance, spacing float64) (planes [3]kernel.Slicing) {
	for axis, origin := range [3]float32{in.mesh.origin.X, in.mesh.origin.Y, in.mesh.origin.Z} {
		step := roundSpacing(spacing * (in.size / f.scale / in.source.World.Column(axis).Len()))
		start := float64(origin)/step + planeOffset
		planes[axis] = kernel.Slicing{Scale: float32(1 / step), Offset: float32(start - 2*math.Trunc(start/2))}
	}
	return planes
}

// cutBy reports whether any of the planes across an axis may cut the cluster.
func (v *clusterRef) cutBy(planes *[3]kernel.Slicing, axis int) bool {
	s, center, half := planes[axis], v.group.boxes.Center[axis][v.index], v.group.boxes.Half[axis][v.index]
	return math.Floor(float64((center+half)*s.Scale+s.Offset)) > float64((center-half)*s.Scale+s.Offset) || v.instance.source.Deformed
}

// drawContours draws contours over those of the cluster's triangles whose cell is under a size, or over all if faces is nil.
func (p *wirePen) drawContours(planes *[3]kernel.Slicing, faces []wireframe.Face, under wireframe.Length, frontOnly bool) {
	v := p.cluster
	xs, ys, zs := v.group.coordinates(&v.cluster)
	canvas, candidates := p.tile.wires, -1
	for axis, coordinates := range [3][]float32{xs, ys, zs} {
		if !v.cutBy(planes, axis) {
			continue
		}
		if v.instance.source.Deformed {
			coordinates = p.restCoordinates(axis)
		}
		if candidates < 0 {
			candidates = p.listCandidates(frontOnly)
		}
		if candidates == 0 {
			return
		}
		field := &canvas.field
		kernel.Slabs(field, coordinates, &planes[axis], int(v.vertexCount))
		for _, packed := range canvas.cut[:kernel.Straddling(&canvas.cut, &canvas.candidates, field, candidates)] {
			a, b, c := field.Slab[corner(packed, 0)], field.Slab[corner(packed, 1)], field.Slab[corner(packed, 2)]
			var face wireframe.Face
			if faces != nil {
				face = faces[numberOf(packed)]
			}
			if face.Cell >= under {
				continue
			}
			// A sliver that crosses more planes than a picture has pixels is mostly outside it.
			first, last := min(a, b, c)+1, max(a, b, c)
			for plane := first; plane <= last && uint32(last-first) < 1<<12; plane++ {
				// A flat face has no form to show, so it takes every other plane, faintly.
				if !face.Flat {
					p.drawLevel(packed, &field.Value, float32(plane), plainWire)
				} else if plane&1 == 0 {
					p.drawLevel(packed, &field.Value, float32(plane), flatWire)
				}
			}
		}
	}
}

// listCandidates lists the cluster's triangles on which a contour may show in the tile, and returns how many there are.
func (p *wirePen) listCandidates(frontOnly bool) int {
	p.prepare()
	v, c, back := p.cluster, p.tile.wires, float32(0)
	if v.clip {
		return copy(c.candidates[:], v.indices())
	}
	if frontOnly {
		back = float32(v.instance.facing.Back)
	}
	// The kernel reads whole vectors, so it is given what follows the cluster too.
	indices := v.group.indices(&v.cluster)
	return kernel.CullForWires(&c.candidates, indices, &c.vertices, back, len(v.indices()))
}

// restCoordinates returns one coordinate of the cluster's vertices before they were deformed.
func (p *wirePen) restCoordinates(axis int) []float32 {
	v, rest := p.cluster, p.tile.wires.field.Value[:]
	for i := range v.vertexCount {
		at := &v.instance.mesh.source.Positions[v.vertex(uint8(i))]
		rest[i] = [3]float32{at.X, at.Y, at.Z}[axis]
	}
	return rest
}

// drawSectionLine draws where the section's plane cuts the cluster.
func (p *wirePen) drawSectionLine() {
	p.prepare()
	v, heights := p.cluster, &p.tile.wires.field.Value
	for i := range v.vertexCount {
		heights[i] = v.instance.view.Section.At(v.position(uint8(i)))
	}
	for _, packed := range v.indices() {
		p.drawLevel(packed, heights, 0, sectionWire)
	}
}

// drawLevel draws the line, if any, along which a value that is given at the vertices has a level in a triangle.
func (p *wirePen) drawLevel(packed uint32, values *[kernel.MaxVertices]float32, level float32, style wireStyle) {
	a, b, c := corner(packed, 0), corner(packed, 1), corner(packed, 2)
	switch belowA, belowB, belowC := values[a] < level, values[b] < level, values[c] < level; {
	case belowA == belowB && belowA == belowC:
		return
	case belowA == belowB:
		a, c = c, a
	case belowA == belowC:
		a, b = b, a
	}
	// The line parts a from b and c.
	rise := level - values[a]
	p.draw(edgePoint{a, b, rise / (values[b] - values[a])}, edgePoint{a, c, rise / (values[c] - values[a])}, style, false)
}
