package rasterizer

import (
	"math"

	"example.com/termrast/rasterizer/internal/kernel"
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

// drawContours draws contours over those of the cluster's triangles whose cell is under a size, or over all if faces is nil.
func (p *wirePen) drawContours(spacing float64, faces []wireframe.Face, under wireframe.Length, frontOnly bool) {
	v := p.cluster
	in, count := v.instance, int(v.cluster().vertexCount)
	xs, ys, zs := v.group.coordinates(v.cluster())
	origin := [3]float32{in.mesh.origin.X, in.mesh.origin.Y, in.mesh.origin.Z}
	var triangles []uint32
	for axis, coordinates := range [3][]float32{xs, ys, zs} {
		step := roundSpacing(spacing * p.tile.wires.axisScales[axis])
		start := float64(origin[axis])/step + planeOffset
		slicing := kernel.Slicing{Scale: float32(1 / step), Offset: float32(start - 2*math.Trunc(start/2))}
		slab := func(x float32) float64 { return math.Floor(float64(x*slicing.Scale + slicing.Offset)) }
		center, half := v.group.boxes.Center[axis][v.index], v.group.boxes.Half[axis][v.index]
		if in.source.Deformed {
			coordinates = p.restCoordinates(axis)
		} else if slab(center-half) == slab(center+half) {
			continue
		}
		if triangles == nil {
			triangles = p.candidates(frontOnly)
		}
		if len(triangles) == 0 {
			return
		}
		field := &p.tile.wires.field
		kernel.Slabs(field, coordinates, &slicing, count)
		for _, packed := range triangles {
			a, b, c := field.Slab[corner(packed, 0)], field.Slab[corner(packed, 1)], field.Slab[corner(packed, 2)]
			if (a^b)|(a^c) == 0 {
				continue
			}
			var face wireframe.Face
			if faces != nil {
				face = faces[packed>>24]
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

// candidates returns the cluster's triangles on which a contour may show in the tile.
func (p *wirePen) candidates(frontOnly bool) []uint32 {
	p.prepare()
	v, c, back := p.cluster, p.tile.wires, float32(0)
	if v.clip {
		return v.indices()
	}
	if frontOnly {
		back = float32(v.instance.facing.Back)
	}
	// The kernel reads whole vectors, so it is given what follows the cluster too.
	indices := v.group.indices[v.cluster().firstPrimitive:]
	return c.candidates[:kernel.CullForWires(&c.candidates, indices, &c.vertices, back, len(v.indices()))]
}

// restCoordinates returns one coordinate of the cluster's vertices before they were deformed.
func (p *wirePen) restCoordinates(axis int) []float32 {
	v, rest := p.cluster, p.tile.wires.field.Value[:]
	for i := range v.cluster().vertexCount {
		at := &v.instance.mesh.source.Positions[v.vertex(uint8(i))]
		rest[i] = [3]float32{at.X, at.Y, at.Z}[axis]
	}
	return rest
}

// drawSectionLine draws where the section's plane cuts the cluster.
func (p *wirePen) drawSectionLine() {
	p.prepare()
	v, heights := p.cluster, &p.tile.wires.field.Value
	for i := range v.cluster().vertexCount {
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
