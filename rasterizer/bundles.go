package rasterizer

// A bundle is a cluster of parallel slivers, such as the wall of a pipe. Seen aslant it fills little of its rectangle, which
// nearly always has a sample that is not hidden, so occlusion culling keeps it. Its projected vertices are therefore bounded by
// a band, and the samples that it could still gain there are listed. If they are few, each sliver is tested against just those.

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/kernel"
)

// isBundle reports whether a cluster is of parallel slivers that run along most of its box, as a pipe is. It looks at a few.
func (g *group) isBundle(c *cluster, size geom.Vec3) bool {
	var axis geom.Vec3
	for i := range sampledTriangles {
		a, b := g.sampleEdges(c, i)
		along := a.Add(alongside(b, a))
		if i == 0 {
			axis = along.Unit()
		}
		length := max(math.Abs(a.Dot(axis)), math.Abs(b.Dot(axis)))
		if !(1.5*length*length > size.Dot(size) && 16*max(a.Cross(axis).Len(), b.Cross(axis).Len()) < length) {
			return false
		}
	}
	return true
}

func (v *clusterRef) isBundle() bool { return v.group.bundles>>(v.index%kernel.MaxBoxes)&1 != 0 }

// unhidden returns the triangles of the cluster in hand, or of a bundle those that may gain a sample.
func (t *tile) unhidden(v *clusterRef) []uint32 {
	const tooSmall = 8
	indices, p, w := v.indices(), &t.pending, &t.walk
	if !v.isBundle() || v.clip || v.bounds.area() < tooSmall {
		return indices
	}
	w.setBand(v.bounds)
	t.narrowBand(indices[sampledTriangle(0, len(indices))], int(v.vertexCount))
	switch rays := kernel.ListRays(&w.rays, w.opaque, &w.band); {
	case rays == 0:
		return nil
	case rays <= kernel.MaxRays:
		n := copy(p.kept[:], indices)
		return p.hit[:kernel.CullByRays(&p.hit, &p.kept, &t.vertices, &w.rays, &p.facing, rays, n)]
	}
	return indices
}

// narrowBand fits the band to the cluster in hand, along one of its slivers.
func (t *tile) narrowBand(sliver uint32, vertices int) {
	edgeTo := func(k int) (x, y, depth float32) {
		v, from, to := &t.vertices, corner(sliver, 0), corner(sliver, k)
		return float32(v.X[to] - v.X[from]), float32(v.Y[to] - v.Y[from]), v.Depth[to] - v.Depth[from]
	}
	// At least one of two edges is long. Turned the same way, they sum to about its direction.
	x, y, depth := edgeTo(1)
	otherX, otherY, otherDepth := edgeTo(2)
	sign := math.Float32frombits(math.Float32bits(float32(x*otherX)+float32(y*otherY))&(1<<31) | math.Float32bits(1))
	x, y, depth = x+sign*otherX, y+sign*otherY, depth+sign*otherDepth

	const one, steepest, far = 1 << kernel.BandBits, 64, 1 << 29
	band, s, rise := &t.walk.band, &t.walk.slopes, depth/(float32(x*x)+float32(y*y)+1)
	band.Slant = int32(min(max(x/(y+0.5), -steepest), steepest) * one)
	*s = kernel.Slopes{Column: float32(band.Slant) / one, DepthX: rise * x, DepthY: rise * y}
	from, to, nearest := kernel.BoundBand(&t.vertices, s, vertices)
	// Both sides round up to a column, with a sixteenth to spare.
	fixed := func(x float32) int32 {
		return int32(min(max(x*(one/kernel.Subpixels), -far), far)) + band.Top*band.Slant + one
	}
	band.From, band.To = fixed(from)-one/16, fixed(to)+one/16
	band.Depth, band.DepthX, band.DepthY = nearest+float32(1e-5*max(band.Depth, nearest, -nearest)), s.DepthX*kernel.Subpixels, s.DepthY*kernel.Subpixels
}
